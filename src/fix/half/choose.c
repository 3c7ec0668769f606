#include "fix/half/choose.h"

/* A stored operand of this many elements is worth a pair of Casts. */
enum { LARGE_OPERAND = 1024 };

static bool is_float(const struct choice *choice, const struct value *value)
{
    return inference_fact(choice->inference, value)->dtype == DTYPE_FLOAT;
}

static uint32_t bit_of(const struct op_formal *formal)
{
    return formal ? (uint32_t)1 << formal->constraint : 0;
}

bool reads_half(const struct choice *choice, const struct node *node, uint32_t slot)
{
    return choice->narrowed[node->id] &&
           choice->narrowed[node->id] & bit_of(op_input(node->op->signature, slot));
}

bool makes_half(const struct choice *choice, const struct node *node, uint32_t slot)
{
    return choice->narrowed[node->id] &&
           choice->narrowed[node->id] & bit_of(op_output(node->op->signature, slot));
}

static bool takes_half(const struct node *node, const struct op_formal *formal)
{
    return formal && op_constraints(node->op->signature)[formal->constraint].allowed[FORM_TENSOR] >>
                             DTYPE_FLOAT16 &
                         1;
}

static bool are_known_tensors(const struct choice *choice, struct value *const *values,
                              uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct fact *fact = inference_fact(choice->inference, values[i]);

        if (values[i] &&
            (fact->kind != TYPE_TENSOR || !fact->dtype || values[i]->extra->sparse_initializer))
            return false;
    }
    return true;
}

/*
 * ONNX Runtime's optimiser starts to fold such a Transpose, which moves the first axis behind the
 * other batch axes, into its MatMul. In float16 it crashes on finding that the ranks differ.
 */
static bool turns_batch_for_product(const struct choice *choice, const struct node *node)
{
    const struct attr *perm = node_is(node, "Transpose") ? node_attr(node, "perm") : NULL;
    const struct value *result = node_output(node, 0);

    if (!attr_holds(perm, ATTR_INTS) || perm->count < 3 || !result ||
        value_tensor(node_input(node, 0)))
        return false;
    for (uint32_t i = 0; i < perm->count - 2; i++)
        if (perm->ints[i] != i + 1)
            return false;
    for (uint32_t i = 0; i < result->n_uses; i++) {
        const struct use *use = &result->uses[i];

        if (node_is(use->node, "MatMul") &&
            inference_fact(choice->inference, node_input(use->node, !use->slot))->rank !=
                (int)perm->count)
            return true;
    }
    return false;
}

/* Operands such as Resize's region have a type of their own, and gain nothing. */
static uint32_t narrowable(const struct choice *choice, const struct node *node)
{
    bool takes_all = node_has(node, OP_ELEMENTWISE | OP_CAST | OP_NORMALIZATION | OP_ATTENTION);
    uint32_t narrowed = 0;

    if (node->op->status != NODE_OPERATOR || node->is_misfit || choice->plan->reasons[node->id] ||
        node_has_subgraph(node) || node_has(node, OP_RANDOM) || node_is(node, "Range") ||
        !are_known_tensors(choice, node->inputs, node->n_inputs) ||
        !are_known_tensors(choice, node->outputs, node->n_outputs))
        return 0;
    /* A scatter that accumulates has no float16 kernel in ONNX Runtime, which says so only when
     * run. */
    if (starts_with(node->op->type->text, "Scatter") &&
        !same_text(node_attr_text(node, "reduction", "none"), "none"))
        return 0;
    /* Its definition has a float epsilon, so in float16 it fails onnx's checker. */
    if (node_is(node, "MeanVarianceNormalization"))
        return 0;
    /* On the CPU, ONNX Runtime cannot add a float16 mask to scores that it also returns. */
    if (node_is(node, "Attention") && node_output(node, 3))
        return 0;
    if (turns_batch_for_product(choice, node))
        return 0;
    /* A forest's thresholds and weights are attributes, in the type of its input. */
    if (node->op->signature->domain == DOMAIN_ML)
        return 0;
    /* ONNX Runtime spells some float16 operators out, and then loses a SequenceMap's names. */
    if (node->graph->owner && node_is(node->graph->owner, "SequenceMap"))
        return 0;
    /* Scales are often too small for float16. */
    if (node_has(node, OP_QUANTISED) || strstr(node->op->type->text, "Quantize"))
        return 0;
    for (uint32_t i = 0; i < node->n_inputs; i++) {
        const struct op_formal *formal = op_input(node->op->signature, i);

        if (!is_float(choice, node->inputs[i]) || (narrowed && !takes_all))
            continue;
        if (!takes_half(node, formal))
            return 0;
        narrowed |= bit_of(formal);
    }
    if (node_is(node, "Cast") && is_float(choice, node_output(node, 0)))
        narrowed |= bit_of(op_output(node->op->signature, 0));
    /* A result whose type is tied to none of them follows some rule of its own. */
    return is_float(choice, node_output(node, 0)) &&
                   !(narrowed & bit_of(op_output(node->op->signature, 0)))
               ? 0
               : narrowed;
}

static bool is_made_half(const struct choice *choice, const struct value *value)
{
    return value->producer && makes_half(choice, value->producer, value->slot);
}

static bool has_float_reader(const struct choice *choice, const struct value *value)
{
    for (uint32_t i = 0; value && i < value->n_uses; i++)
        if (!reads_half(choice, value->uses[i].node, value->uses[i].slot))
            return true;
    return false;
}

/* A constant on its way to a node that stays in float must not be rounded on the way. */
static void spare_constants(struct choice *choice, const struct graph *graph)
{
    const struct frame *frame = calls_frames(ranges_calls(choice->ranges), graph);

    for (uint32_t i = graph->n_nodes; i--;) {
        const struct node *node = graph->order[i];
        const struct value *result = node_output(node, 0);

        if (choice->narrowed[node->id] && is_float(choice, result) &&
            has_float_reader(choice, result) &&
            range_at(choice->ranges, VIEW_WHOLE, (struct site){frame, result})->is_fixed)
            choice->narrowed[node->id] = 0;
    }
}

static bool gains(const struct choice *choice, const struct node *node)
{
    for (uint32_t i = 0; i < node->n_inputs; i++) {
        const struct tensor *tensor = value_tensor(node->inputs[i]);

        if (tensor && tensor->count >= LARGE_OPERAND && reads_half(choice, node, i))
            return true;
    }
    return node_has(node, OP_PRODUCT | OP_CONVOLUTION | OP_RECURRENT | OP_ATTENTION);
}

/* The ends of a layer normalisation that is spelled out. What lies between them stays in float. */
struct layer_norm {
    const struct node *mean, *centre, *scale, *shift;
};

static const struct node *producer_of(const struct node *node, uint32_t slot, const char *op_type)
{
    const struct value *value = node ? node_input(node, slot) : NULL;

    return value && value->producer && node_is(value->producer, op_type) ? value->producer : NULL;
}

static const struct node *sole_reader(const struct node *node, const char *op_type)
{
    const struct value *value = node ? node_output(node, 0) : NULL;

    return value && value->n_uses == 1 && node_is(value->uses[0].node, op_type)
               ? value->uses[0].node
               : NULL;
}

static bool find_layer_norm(const struct node *division, struct layer_norm *norm)
{
    if (!node_is(division, "Div") || !producer_of(division, 1, "Sqrt"))
        return false;
    norm->centre = producer_of(division, 0, "Sub");
    norm->mean = producer_of(norm->centre, 1, "ReduceMean");
    norm->scale = sole_reader(division, "Mul");
    norm->shift = sole_reader(norm->scale, "Add");
    return norm->mean && norm->shift && node_input(norm->mean, 0);
}

/*
 * ONNX Runtime fuses a layer normalisation across any Casts in and before it, and then refuses the
 * model unless its operand, scale and bias are of one type.
 */
static void level_layer_norm(struct choice *choice, const struct node *division)
{
    struct layer_norm norm;

    if (!find_layer_norm(division, &norm))
        return;

    const struct value *operand = node_input(norm.mean, 0);
    const struct node *ends[] = {norm.mean, norm.centre, norm.scale, norm.shift};
    bool was_half = is_made_half(choice, operand), is_half = was_half;
    for (size_t i = 0; i < ARRAY_LEN(ends); i++)
        is_half &= choice->narrowed[ends[i]->id] != 0;
    if (is_half || !is_float(choice, operand))
        return;
    for (size_t i = 0; i < ARRAY_LEN(ends); i++)
        choice->narrowed[ends[i]->id] = 0;
    if (was_half)
        choice->narrowed[operand->producer->id] = 0;
}

/* One may be another's operand, so float spreads both ways. */
static void level_layer_norms(struct choice *choice, const struct graph *graph)
{
    for (uint32_t i = graph->n_nodes; i--;)
        level_layer_norm(choice, graph->order[i]);
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        level_layer_norm(choice, graph->order[i]);
}

static uint32_t region_of(uint32_t *parents, uint32_t id)
{
    while (parents[id] != id)
        id = parents[id] = parents[parents[id]];
    return id;
}

static void join(uint32_t *parents, const struct node *a, const struct node *b)
{
    uint32_t region = region_of(parents, a->id);

    parents[region_of(parents, b->id)] = region;
}

static void join_regions(const struct choice *choice, const struct node *node, uint32_t *parents)
{
    struct layer_norm norm;

    if (find_layer_norm(node, &norm))
        join(parents, norm.centre, norm.scale);
    for (uint32_t i = 0; i < node->n_inputs; i++) {
        const struct value *value = node->inputs[i];

        if (is_float(choice, value) && reads_half(choice, node, i) && is_made_half(choice, value))
            join(parents, value->producer, node);
    }
}

/* A few cheap nodes between two that stay in float would cost more in Casts than they save. */
static void drop_idle_regions(struct choice *choice)
{
    const struct model *model = choice->inference->model;
    uint32_t *parents = NEW_ARRAY(model->arena, uint32_t, model->n_nodes);
    bool *has_gain = NEW_ARRAY(model->arena, bool, model->n_nodes), has_any = false;

    for (uint32_t id = 0; id < model->n_nodes; id++)
        parents[id] = id;
    for (uint32_t i = 0; i < model->n_graphs; i++)
        for (uint32_t j = 0; j < model->graphs[i]->n_nodes; j++)
            join_regions(choice, model->graphs[i]->nodes[j], parents);
    for (uint32_t i = 0; i < model->n_graphs; i++) {
        for (uint32_t j = 0; j < model->graphs[i]->n_nodes; j++) {
            const struct node *node = model->graphs[i]->nodes[j];

            if (choice->narrowed[node->id] && gains(choice, node))
                has_any = has_gain[region_of(parents, node->id)] = true;
        }
    }
    for (uint32_t id = 0; has_any && id < model->n_nodes; id++)
        if (!has_gain[region_of(parents, id)])
            choice->narrowed[id] = 0;
}

struct choice choose_half(struct ranges *ranges)
{
    const struct inference *inference = ranges_inference(ranges);
    const struct model *model = inference->model;
    struct choice choice = {ranges, inference, precision_plan(ranges),
                            NEW_ARRAY(model->arena, uint32_t, model->n_nodes)};

    for (uint32_t i = 0; i < model->n_graphs; i++)
        for (uint32_t j = 0; !model->graphs[i]->function && j < model->graphs[i]->n_nodes; j++)
            choice.narrowed[model->graphs[i]->nodes[j]->id] =
                narrowable(&choice, model->graphs[i]->nodes[j]);
    for (uint32_t i = model->n_graphs; i--;)
        spare_constants(&choice, model->graphs[i]);
    drop_idle_regions(&choice);
    for (uint32_t i = 0; i < model->n_graphs; i++)
        level_layer_norms(&choice, model->graphs[i]);
    return choice;
}
