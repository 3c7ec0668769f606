/* Nodes that have a standard spelling, or that were left as they are in training. */
#include "fix/repairs.h"

bool has_successor(const struct node *node)
{
    return node_is(node, "Scatter") ||
           (node_is(node, "Upsample") &&
            (node->n_inputs == 2 || attr_holds(node_attr(node, "scales"), ATTR_FLOATS)));
}

static enum safety can_succeed(struct lint *lint, const struct finding *finding)
{
    (void)lint;
    return safe_if(has_successor(finding->node));
}

static void upsample_as_resize(struct fixer *fixer, const struct node *node)
{
    struct edit *edit = fixer->edit;
    const struct attr *listed = node_attr(node, "scales");
    const struct value *scales = node_input(node, 1), *roi = NULL;

    if (node->op->opset == 11 || node->op->opset == 12)
        roi = edit_reals(edit, node->graph, "roi", DTYPE_FLOAT, NULL, 0);
    if (node->n_inputs != 2) {
        struct layout layout = {DTYPE_FLOAT, 1, &(int64_t){listed->count}};

        scales = edit_constant(edit, node->graph, "scales",
                               store_bytes(fixer->store, fixer->arena, layout, listed->floats));
    }
    edit_remove_attr(edit, node, "scales");
    if (same_text(node_attr_text(node, "mode", ""), "bilinear"))
        edit_set_text(edit, node, "mode", "linear");
    if (node->op->opset < 11) {
        edit_set_inputs(edit, node, VALUES(node_input(node, 0), scales));
        return;
    }
    edit_set_inputs(edit, node, VALUES(node_input(node, 0), roi, scales));
    edit_set_text(edit, node, "coordinate_transformation_mode", "asymmetric");
    edit_set_text(edit, node, "nearest_mode", "floor");
}

static void succeed(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;
    const char *successor = node_is(node, "Scatter") ? "ScatterElements" : "Resize";

    if (node_is(node, "Upsample"))
        upsample_as_resize(fixer, node);
    edit_set_op(fixer->edit, node, "", successor);
    fixer_log(fixer, "wrote %s as %s", node_label(fixer->arena, node), successor);
}

/* PyTorch's functions of one tensor that are an operator of ONNX, with its default attributes. */
static const char *const aten_operators[][2] = {
    {"abs", "Abs"},     {"acos", "Acos"},   {"acosh", "Acosh"},
    {"asin", "Asin"},   {"asinh", "Asinh"}, {"atan", "Atan"},
    {"atanh", "Atanh"}, {"ceil", "Ceil"},   {"cos", "Cos"},
    {"cosh", "Cosh"},   {"erf", "Erf"},     {"exp", "Exp"},
    {"floor", "Floor"}, {"gelu", "Gelu"},   {"hardswish", "HardSwish"},
    {"isnan", "IsNaN"}, {"log", "Log"},     {"mish", "Mish"},
    {"neg", "Neg"},     {"relu", "Relu"},   {"reciprocal", "Reciprocal"},
    {"round", "Round"}, {"selu", "Selu"},   {"sigmoid", "Sigmoid"},
    {"sign", "Sign"},   {"sin", "Sin"},     {"sinh", "Sinh"},
    {"sqrt", "Sqrt"},   {"tan", "Tan"},     {"tanh", "Tanh"},
};

/* An ATen node names its function in an attribute, and one in the `aten` domain in its op_type. */
static const char *standard_operator(struct lint *lint, const struct node *node)
{
    const char *function = node_attr_text(node, "operator", node->op->type->text);
    uint32_t n_naming =
        (node_attr(node, "operator") ? 1U : 0) + (node_attr(node, "overload_name") ? 1U : 0);
    const struct model *model = lint->model;

    if (node->n_inputs != 1 || node->n_outputs != 1 || node->n_attrs != n_naming ||
        node->graph->function ||
        !(name_is(node->op->type, "ATen") || strstr(node->op->domain->text, "aten")) ||
        !dtype_is_float(lint_fact(lint, node->inputs[0])->dtype))
        return NULL;
    for (size_t i = 0; i < ARRAY_LEN(aten_operators); i++) {
        if (!same_text(function, aten_operators[i][0]))
            continue;

        struct node standard = *node;
        struct node_op op = *node->op;
        op.type = names_intern_text(&lint->model->names, aten_operators[i][1]);
        op.domain = names_intern_text(&lint->model->names, "");
        op.opset = (int32_t)opset_version(model->opsets, model->n_opsets, "");
        standard.op = &op;
        standard.n_attrs = 0;
        if (op_find(DOMAIN_ONNX, standard.op->type->text, standard.op->opset) ||
            opset_that_fits(lint, &standard))
            return aten_operators[i][1];
    }
    return NULL;
}

static enum safety can_translate(struct lint *lint, const struct finding *finding)
{
    return safe_if(finding->node && standard_operator(lint, finding->node));
}

static bool is_domain_in_use(struct fixer *fixer, const struct name *domain)
{
    for (uint32_t i = 0; i < fixer->model->n_graphs; i++) {
        for (uint32_t k = 0; k < fixer->model->graphs[i]->n_nodes; k++) {
            const struct node *now = edit_now(fixer->edit, fixer->model->graphs[i]->nodes[k]);

            if (now && now->op->domain == domain)
                return true;
        }
    }
    return false;
}

static void translate(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;
    const char *op_type = standard_operator(fixer->lint, node);

    edit_set_op(fixer->edit, node, "", op_type);
    edit_remove_attr(fixer->edit, node, "operator");
    edit_remove_attr(fixer->edit, node, "overload_name");
    if (op_domain_from_name(node->op->domain->text) == DOMAIN_CUSTOM &&
        !is_domain_in_use(fixer, node->op->domain))
        edit_set_opset(fixer->edit, NULL, node->op->domain->text, 0);
    fixer_log(fixer, "wrote %s as %s", node_label(fixer->arena, node), op_type);
}

static bool is_only_first_output_read(const struct node *node)
{
    return !later_output_is_read(node) && node_output(node, 0) && node_input(node, 0);
}

static enum safety can_leave_training(struct lint *lint, const struct finding *finding)
{
    const struct node *node = finding->node;

    (void)lint;
    return unsafe_if(node && (is_only_first_output_read(node) || node_is(node, "Dropout")));
}

static void leave_training(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;
    struct edit *edit = fixer->edit;

    if (node->op->opset < 7)
        edit_set_int(edit, node, "is_test", 1);
    if (!node_is(node, "Dropout")) {
        edit_remove_attr(edit, node, "training_mode");
        edit_set_outputs(edit, node, VALUES(node->outputs[0]));
    } else if (is_only_first_output_read(node) && node->is_live) {
        edit_replace(edit, node->outputs[0], node->inputs[0]);
    } else if (node->n_inputs > 2) {
        edit_set_input(edit, node, 2, NULL);
    }
    fixer_log(fixer, "took %s out of training mode", node_label(fixer->arena, node));
    fixer_assume(fixer, "the model is for inference");
}

/* Min takes integers from opset 12 on. */
static enum safety can_limit_k(struct lint *lint, const struct finding *finding)
{
    const struct node *node = finding->node;

    (void)lint;
    return unsafe_if(node && node_is(node, "TopK") && node->op->opset >= 12 && node_input(node, 1));
}

static void limit_k(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;
    struct edit *edit = fixer->edit;
    int64_t axis = node_attr_int(node, "axis", -1);

    if (!fixer_claim(fixer, node))
        return;

    const struct value *shape = edit_op(edit, node, "Shape", VALUES(node->inputs[0]));
    const struct value *size =
        edit_op(edit, node, "Gather", VALUES(shape, edit_ints(edit, node->graph, &axis, 1)));
    edit_set_input(edit, node, 1, edit_op(edit, node, "Min", VALUES(node->inputs[1], size)));
    fixer_log(fixer, "limited k of %s to the length of its axis", node_label(fixer->arena, node));
    fixer_assume(fixer, "fewer than k results will do");
}

const struct repair repair_deprecated_op = {can_succeed, succeed, false};
const struct repair repair_framework_op = {can_translate, translate, false};
const struct repair repair_training_mode = {can_leave_training, leave_training, false};
const struct repair repair_topk = {can_limit_k, limit_k, false};
