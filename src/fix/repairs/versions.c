/* Opset imports and the IR version. */
#include "fix/repairs.h"
#include "model/fit.h"
#include "model/moved.h"
#include "model/needs.h"
#include "targets/facts.h"

/* Versions from which a node that is well formed both before and after means something else. */
static const struct {
    char op_type[20];
    uint8_t since;
} new_meanings[] = {
    {"DFT", 20},    {"GridSample", 20}, {"GroupNormalization", 21},
    {"OneHot", 11}, {"Resize", 11},     {"RoiAlign", 16},
    {"Scan", 9},
};

static bool crosses(const struct node *node, int64_t opset, int since)
{
    return node->op->opset < since && opset >= since;
}

/* Before opset 13 these normalise over all the axes from `axis` on, and it is 1 by default. */
static bool normalises_last_axis(struct lint *lint, const struct node *node)
{
    int64_t axis = node_attr_int(node, "axis", 1);
    int rank = lint_fact(lint, node_input(node, 0))->rank;

    return axis == -1 || (rank > 0 && axis == rank - 1);
}

static bool changes_meaning(struct lint *lint, const struct node *node, int64_t opset)
{
    for (size_t i = 0; i < ARRAY_LEN(new_meanings); i++)
        if (crosses(node, opset, new_meanings[i].since) && node_is(node, new_meanings[i].op_type))
            return true;
    if (node_has(node, OP_SOFTMAX) || node_is(node, "Hardmax"))
        return crosses(node, opset, 13) && !normalises_last_axis(lint, node);
    if (node_is(node, "Dropout") || node_is(node, "BatchNormalization"))
        return node_output(node, 1) || crosses(node, opset, 7);
    return crosses(node, opset, 7);
}

/* Other repairs move attributes to inputs, and replace what was withdrawn. */
static bool fits_at(struct lint *lint, const struct node *node, int64_t opset, bool may_be_mended)
{
    struct node moved = *node;
    struct node_op op = *node->op;
    struct moved_operand operand;

    op.signature =
        op_find(op_domain_from_name(node->op->domain->text), node->op->type->text, opset);
    op.opset = (int32_t)opset;
    op.status = NODE_OPERATOR;
    moved.op = &op;
    moved.is_misfit = true; /* Or no attribute would count as moved. */
    if (!moved.op->signature || moved.op->signature->is_runtime_only)
        return false;
    if (moved.op->signature->is_deprecated)
        return may_be_mended && has_successor(&moved);
    if (!may_be_mended || !node_has_late_attributes(&moved))
        return node_fits(&moved, moved.op->signature);
    for (uint32_t i = 0; i < node->n_attrs; i++)
        if (moved_to_input(&moved, &node->attrs[i], &operand) &&
            (!node->attrs[i].count || (!operand.dtype && !lint_fact(lint, node->inputs[0])->dtype)))
            return false;
    return true;
}

static bool is_default(const struct node *node)
{
    return op_domain_from_name(node->op->domain->text) == DOMAIN_ONNX;
}

/* Whether the import can be raised with no change to what the nodes that fit it compute. */
static bool can_raise(struct lint *lint, int64_t opset)
{
    const struct model *model = lint->model;

    for (uint32_t i = 0; i < model->n_graphs; i++) {
        for (uint32_t k = 0; k < model->graphs[i]->n_nodes; k++) {
            const struct node *node = model->graphs[i]->nodes[k];

            if (is_default(node) && node->op->status == NODE_OPERATOR && !node->is_misfit &&
                node->op->signature != op_find(DOMAIN_ONNX, node->op->type->text, opset) &&
                (changes_meaning(lint, node, opset) || !fits_at(lint, node, opset, true)))
                return false;
        }
    }
    return !model->n_functions;
}

static void *new_verdicts(struct lint *lint)
{
    return NEW_ARRAY(lint->arena, int8_t, op_newest_opset(DOMAIN_ONNX) + 1);
}

bool can_raise_opset(struct lint *lint, const struct node *node, int64_t opset)
{
    int8_t *verdicts = lint_shared(lint, new_verdicts);

    if (!is_default(node) || node->op->opset < 1 || opset > op_newest_opset(DOMAIN_ONNX))
        return false;
    if (!verdicts[opset])
        verdicts[opset] = can_raise(lint, opset) ? 1 : -1;
    return verdicts[opset] > 0;
}

int64_t opset_that_fits(struct lint *lint, const struct node *node)
{
    int64_t opset = MAX((int64_t)node->op->opset + 1, 1);

    /* From opset 13 on, Resize fits its signature without the scales that it needs. */
    if (node_is(node, "Resize") && node->n_inputs == 2 && node->op->opset > 10)
        return 0;
    while (opset <= op_newest_opset(DOMAIN_ONNX) && !fits_at(lint, node, opset, false))
        opset++;
    return can_raise_opset(lint, node, opset) ? opset : 0;
}

void raise_opset(struct fixer *fixer, const struct node *node, int64_t opset)
{
    if (opset <= edit_opset(fixer->edit, NULL, ""))
        return;
    edit_set_opset(fixer->edit, NULL, "", opset);
    fixer_log(fixer, "raised the opset to %" PRId64 " for %s; no other node changes its meaning",
              opset, node_label(fixer->arena, node));
}

void raise_opset_for(struct fixer *fixer, const struct finding *finding)
{
    raise_opset(fixer, finding->node, opset_that_fits(fixer->lint, finding->node));
}

static enum safety has_later_opset(struct lint *lint, const struct finding *finding)
{
    return safe_if(finding->node && opset_that_fits(lint, finding->node));
}

static bool all_fit(struct lint *lint, const struct function *function, enum op_domain domain,
                    int64_t opset)
{
    for (uint32_t i = 0; i < lint->model->n_graphs; i++) {
        const struct graph *graph = lint->model->graphs[i];

        for (uint32_t k = 0; graph->function == function && k < graph->n_nodes; k++)
            if (op_domain_from_name(graph->nodes[k]->op->domain->text) == domain &&
                !fits_at(lint, graph->nodes[k], opset, false))
                return false;
    }
    return true;
}

/*
 * The version that the nodes were probably written for, or 0. For the default domain it is the
 * newest that fits them and is no newer than the IR version; for the others, the oldest that fits.
 */
static int64_t likely_opset(struct lint *lint, const struct function *function, const char *name)
{
    const struct model *model = lint->model;
    enum op_domain domain = op_domain_from_name(name);
    int64_t found = function ? opset_version(model->opsets, model->n_opsets, name) : 0;

    if (domain == DOMAIN_CUSTOM)
        return found ? found : 1;
    if (found >= 1 && found <= op_newest_opset(domain) && all_fit(lint, function, domain, found))
        return found;
    found = 0;
    for (int64_t opset = 1; opset <= op_newest_opset(domain); opset++)
        if ((!found ||
             (domain == DOMAIN_ONNX && ir_version_of_opset(domain, opset) <= model->ir_version)) &&
            all_fit(lint, function, domain, opset))
            found = opset;
    return found;
}

/* The import that a finding is about: one that a node lacks, or the one at its span. */
struct import {
    const struct function *function;
    const char *domain;
    int64_t version; /* As written. */
};

static struct import import_of(const struct model *model, const struct finding *finding)
{
    if (finding->node)
        return (struct import){finding->node->graph->function, finding->node->op->domain->text, 0};
    for (uint32_t i = 0; i <= model->n_functions; i++) {
        const struct function *function = i ? model->functions[i - 1] : NULL;
        const struct opset_import *opsets = function ? function->opsets : model->opsets;

        for (uint32_t k = 0; k < (function ? function->n_opsets : model->n_opsets); k++)
            if (&opsets[k] == finding->subject.import)
                return (struct import){function, opsets[k].domain->text, opsets[k].version};
    }
    return (struct import){.domain = ""};
}

/* Only in the default domain do operators change their meaning and keep their form. */
static enum safety can_choose_opset(struct lint *lint, const struct finding *finding)
{
    const struct model *model = lint->model;
    struct import import = import_of(model, finding);
    int64_t opset = likely_opset(lint, import.function, import.domain);

    if (!opset)
        return REPAIR_NONE;
    return op_domain_from_name(import.domain) != DOMAIN_ONNX ||
                   (import.function && opset == opset_version(model->opsets, model->n_opsets, ""))
               ? REPAIR_SAFE
               : REPAIR_UNSAFE;
}

static const char *domain_text(const char *domain)
{
    return *domain ? domain : op_domain_name(DOMAIN_ONNX);
}

static void choose_opset(struct fixer *fixer, const struct finding *finding)
{
    struct import import = import_of(fixer->model, finding);
    int64_t opset = likely_opset(fixer->lint, import.function, import.domain);

    edit_set_opset(fixer->edit, import.function, import.domain, opset);
    fixer_log(fixer, "imported %s at opset %" PRId64 "%s%s", domain_text(import.domain), opset,
              import.function ? " in " : "",
              import.function ? scope_label(fixer->arena, import.function->body) : "");
    if (finding->has_unsafe_fix)
        fixer_assume(fixer, "the nodes were written for that opset, which they all fit");
}

static enum safety is_a_guess(struct lint *lint, const struct finding *finding)
{
    (void)lint;
    return unsafe_if(finding->subject.import);
}

/* This also spells the default domain as "". */
static void keep_last_import(struct fixer *fixer, const struct finding *finding)
{
    struct import import = import_of(fixer->model, finding);
    int64_t opset = edit_opset(fixer->edit, import.function, import.domain);

    edit_set_opset(fixer->edit, import.function, import.domain, opset);
    fixer_log(fixer, "imported \"%s\" once, at opset %" PRId64,
              op_domain_from_name(import.domain) == DOMAIN_ONNX ? "" : import.domain, opset);
    if (finding->has_unsafe_fix)
        fixer_assume(fixer, "the last import was meant, as ONNX Runtime takes it");
}

static void set_ir_version(struct fixer *fixer, const struct finding *finding)
{
    const struct model *model = fixer->model;
    int64_t version = model_ir_need(model).version;

    (void)finding;
    if (model->ir_version < 3)
        version = lowest_ir_version(model);
    edit_set_ir_version(fixer->edit, version);
    fixer_log(fixer, "set the IR version to %" PRId64, version);
}

const struct repair repair_op_not_in_opset = {has_later_opset, raise_opset_for, false};
const struct repair repair_opset_import = {can_choose_opset, choose_opset, false};
const struct repair repair_conflicting_opset_import = {is_a_guess, keep_last_import, false};
const struct repair repair_default_domain_name = {NULL, keep_last_import, false};
const struct repair repair_ir_version = {NULL, set_ir_version, false};
