/* Places where a constant size meets a dynamic one. */
#include "dims/expr.h"
#include "flow/samples.h"
#include "flow/thawer.h"

bool size_is_capped(const struct dim_pool *pool, struct dim size)
{
    const struct expr *expr = dim_is_symbolic(size) ? expr_at(pool, size.expr) : NULL;

    return expr && expr->kind == KIND_MIN && size_is_dynamic(pool, size) &&
           (dim_is_const(expr->operands[0]) || dim_is_const(expr->operands[1]));
}

static bool is_free(const struct dim_pool *pool, struct dim size)
{
    return size_is_dynamic(pool, size) && !size_is_capped(pool, size);
}

static int label_of(const struct route *route, int axis)
{
    return has_axis(route->moves, axis) ? NO_AXIS : route->to[axis];
}

static bool is_static(const struct fact *fact)
{
    for (int i = 0; i < fact->rank; i++)
        if (!dim_is_const(fact->dims[i]))
            return false;
    return true;
}

/* By label, a dynamic size that it has. False if there is none at all. */
static bool find_wanted(const struct spot *spot, struct dim *wanted)
{
    struct dim_pool *pool = spot->inference->pool;
    struct numbers shape = {0};
    struct route route;
    bool has_any = false;

    for (uint32_t slot = 0; slot < spot->node->n_inputs; slot++) {
        const struct fact *fact = spot_input(spot, slot);

        for (int i = !is_static(fact) && flow_route(spot, slot, 0, &route) ? route.rank : 0; i--;) {
            int label = label_of(&route, i);

            if (label >= 0 && !dim_is_known(wanted[label]) && is_free(pool, fact->dims[i])) {
                wanted[label] = fact->dims[i];
                has_any = true;
            }
        }
    }
    if (node_is(spot->node, "Expand"))
        spot_numbers(spot, 1, NULL, &shape);

    int skipped = MAX(spot_input(spot, 0)->rank - shape.count, 0);
    for (int i = 0; i < shape.count && skipped + i < FLOW_RANK; i++) {
        if (!dim_is_known(wanted[skipped + i]) && is_free(pool, shape.items[i])) {
            wanted[skipped + i] = shape.items[i];
            has_any = true;
        }
    }
    return has_any;
}

static bool resists(struct dim_pool *pool, struct dim size, bool stretches, struct dim wanted)
{
    return dim_is_known(wanted) &&
           (dim_is_const(size) ? size.constant > stretches : size_is_capped(pool, size));
}

size_t find_clashes(const struct spot *spot, clash_handler *handle, void *data)
{
    struct dim wanted[LABEL_COUNT] = {0};
    struct route route;
    size_t count = 0;

    if (spot->node->n_inputs < 2 || !find_wanted(spot, wanted))
        return 0;
    for (uint32_t slot = 0; slot < spot->node->n_inputs; slot++) {
        int rank = flow_route(spot, slot, 0, &route) ? route.rank : 0;

        for (int i = 0; i < rank; i++) {
            int label = label_of(&route, i);

            if (label < 0 || !resists(spot->inference->pool, spot_input(spot, slot)->dims[i],
                                      has_axis(route.stretches, i), wanted[label]))
                continue;
            count++;
            if (handle)
                handle(data, spot, (struct clash){slot, i, wanted[label], label >= INNER_AXIS});
        }
    }
    return count;
}

static bool shape_allows(const struct spot *spot, const struct numbers *shape, size_t symbol)
{
    const struct fact *data = spot_input(spot, 0);

    for (int i = 0; i < shape->count; i++) {
        struct dim entry =
            dim_is(shape->items[i], 0) && i < data->rank ? data->dims[i] : shape->items[i];

        if (dim_is(entry, -1) || !dim_is_known(entry) ||
            dim_depends_on(spot->inference->pool, entry, SYMBOL_DATA) ||
            dim_mentions(spot->inference->pool, entry, symbol))
            return true;
    }
    return shape->count < 0;
}

/* A size from another input may be the same one under a second name. */
static bool has_foreign_entry(const struct spot *spot, const struct numbers *shape)
{
    struct dim_pool *pool = spot->inference->pool;

    for (size_t symbol = input_symbol_count(pool); symbol--;)
        for (int i = 0; i < shape->count; i++)
            if (dim_mentions(pool, shape->items[i], symbol) &&
                !fact_mentions(pool, spot_input(spot, 0), symbol))
                return true;
    return false;
}

struct dim reshape_drops(const struct spot *spot, const struct numbers *shape)
{
    struct dim_pool *pool = spot->inference->pool;
    const struct fact *data = spot_input(spot, 0);
    size_t count = input_symbol_count(pool);

    for (int i = 0; i < data->rank; i++)
        for (size_t symbol = size_is_dynamic(pool, data->dims[i]) ? count : 0; symbol--;)
            if (dim_mentions(pool, data->dims[i], symbol) && !shape_allows(spot, shape, symbol))
                return has_foreign_entry(spot, shape) ? DIM_UNKNOWN : data->dims[i];
    return DIM_UNKNOWN;
}

int output_clash(const struct inference *inference, const struct declaration *output, int axis)
{
    const struct fact *fact = inference_fact(inference, output->value);

    if (!output->type || fact->is_tainted || fact->rank != output->type->rank ||
        fact->rank > FLOW_RANK ||
        !(dim_is_const(fact->dims[axis]) || size_is_capped(inference->pool, fact->dims[axis])))
        return -1;
    return symbol_named(inference, output->type->dims[axis].param);
}

static void count_constant(void *count, const struct spot *spot, struct clash clash)
{
    *(size_t *)count += dim_is_const(spot_input(spot, clash.slot)->dims[clash.axis]);
}

static bool holds_a_number(const struct spot *spot)
{
    struct numbers shape;
    size_t count = 0;

    if (node_is(spot->node, "Reshape")) {
        spot_numbers(spot, 1, "shape", &shape);
        return dim_is_known(reshape_drops(spot, &shape));
    }
    if (node_is(spot->node, "Expand")) {
        const struct fact *data = spot_input(spot, 0);

        spot_numbers(spot, 1, NULL, &shape);
        for (int i = 1; i <= MIN(shape.count, data->rank); i++)
            count += dim_is_const(shape.items[shape.count - i]) &&
                     !dim_is(shape.items[shape.count - i], 1) &&
                     !dim_is_const(data->dims[data->rank - i]);
    }
    /* A cap is common, since tables of positions have one. Cuts tell if a number sets it. */
    find_clashes(spot, count_constant, &count);
    return count;
}

/* Inference records no condition in a branch that the data choose. */
static bool branch_holds_a_number(const struct inference *plain, const struct graph *graph)
{
    for (uint32_t i = 0; graph->owner && i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        if (node->n_inputs > 1 && holds_a_number(&(struct spot){.inference = plain, .node = node}))
            return true;
    }
    return false;
}

bool thaw_is_called_for(const struct inference *plain)
{
    const struct graph *graph = plain->model->graph;

    for (size_t i = 0; i < plain->n_conditions; i++)
        if (holds_a_number(&(struct spot){.inference = plain, .node = plain->conditions[i].node}))
            return true;
    for (uint32_t i = 1; i < plain->model->n_graphs; i++)
        if (branch_holds_a_number(plain, plain->model->graphs[i]))
            return true;
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        for (int axis = inference_fact(plain, graph->outputs[i].value)->rank; axis-- > 0;)
            if (output_clash(plain, &graph->outputs[i], axis) >= 0)
                return true;
    return false;
}
