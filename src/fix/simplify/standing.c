/* What is known of each value while a round changes the graph around it. */
#include "base/limits.h"
#include "fix/simplify/simplifier.h"
#include "format/payload.h"
#include "shapes/values/element.h"

struct standing {
    const struct fact *fact;
    uint32_t n_readers;
};

void standings_start(struct simplifier *s, const struct inference *inference)
{
    const struct model *model = inference->model;

    s->n_standings = model->n_values;
    s->standings = NEW_ARRAY(s->arena, struct standing, s->n_standings);
    for (uint32_t g = 0; g < model->n_graphs; g++) {
        for (uint32_t i = 0; i < model->graphs[g]->n_values; i++) {
            const struct value *value = model->graphs[g]->values[i];
            const struct fact *fact = inference_fact(inference, value);

            s->standings[value->id] = (struct standing){fact->is_tainted ? &fact_unknown : fact,
                                                        value->n_uses + value->is_returned};
        }
    }
}

static struct standing *standing_of(struct simplifier *s, const struct value *value)
{
    if (value->id >= s->n_standings) {
        size_t count = value->id + value->id / 4 + 16;
        struct standing *more = NEW_ARRAY(s->arena, struct standing, count);

        s->standings = memcpy(more, s->standings, s->n_standings * sizeof *more);
        s->n_standings = count;
    }
    return &s->standings[value->id];
}

static const struct fact *fact_of_stored(struct arena *arena, const struct tensor *tensor)
{
    struct fact *fact = NEW(arena, struct fact);
    struct dim *dims = NEW_ARRAY(arena, struct dim, tensor->rank);

    for (int i = 0; i < tensor->rank; i++)
        dims[i] = dim_const(tensor->dims[i]);
    *fact = fact_of_tensor_type(tensor->dtype);
    fact->rank = tensor->rank;
    fact->dims = dims;
    fact->contents = contents_of_tensor(arena, tensor);
    return fact;
}

const struct fact *fact_of(struct simplifier *s, const struct value *value)
{
    struct standing *standing = value ? standing_of(s, value) : NULL;

    if (standing && !standing->fact && value_tensor(value))
        standing->fact = fact_of_stored(s->arena, value_tensor(value));
    return standing && standing->fact ? standing->fact : &fact_unknown;
}

uint32_t readers_of(struct simplifier *s, const struct value *value)
{
    return value ? standing_of(s, value)->n_readers : 0;
}

const struct node *producer_in(const struct simplifier *s, const struct graph *graph,
                               const struct value *value)
{
    const struct node *node = value && !value->is_ambiguous ? edit_producer(s->edit, value) : NULL;

    return node && node->graph == graph && !node->in_cycle && node->op->signature &&
                   !node->is_misfit && node->op->signature->domain == DOMAIN_ONNX
               ? node
               : NULL;
}

bool holds_only(struct simplifier *s, const struct value *value, double number)
{
    enum { MOST_READ = 1 << 14 };
    const struct tensor *tensor = stored_tensor(s, value);

    if (!tensor) {
        struct spread spread = fact_spread(s->pool, fact_of(s, value));

        return dim_same(spread.least, spread.greatest) && dim_is_const(spread.least) &&
               (double)spread.least.constant == number;
    }
    if (tensor->count > MOST_READ || !dtype_is_tracked(tensor->dtype))
        return false;

    /* Nearly every tensor gives itself away at once. */
    struct payload_reader *reader = payload_open(s->arena, tensor);
    uint64_t bytes[16];
    int64_t left = tensor->count;
    for (size_t size; (size = payload_next(reader, bytes, sizeof bytes));)
        for (size_t i = 0; left > 0 && i < size * 8 / dtype_table[tensor->dtype].bits; i++, left--)
            if (element_real(tensor->dtype, bytes, i) != number)
                return false;
    return true;
}

struct int_list ints_of(struct simplifier *s, const struct node *node, uint32_t slot,
                        const char *name)
{
    const struct attr *attr = node_attr(node, name);
    const struct tensor *tensor = stored_tensor(s, node_input(node, slot));
    const int64_t *items = tensor ? payload_ints(s->arena, tensor, LIMIT_TRACKED_ELEMENTS) : NULL;

    if (attr && attr->type == ATTR_INTS && attr->count <= LIMIT_TRACKED_ELEMENTS)
        return (struct int_list){attr->ints, (int)attr->count};
    if (items)
        return (struct int_list){items, (int)tensor->count};
    return (struct int_list){.count = attr || node_input(node, slot) ? -1 : 0};
}

bool permutation_of(struct simplifier *s, const struct node *transpose, int64_t *axes)
{
    const struct attr *perm = node_attr(transpose, "perm");
    int rank = fact_of(s, transpose->inputs[0])->rank;

    if (rank < 0 || fact_of(s, transpose->outputs[0])->rank != rank ||
        (perm && perm->count != (uint32_t)rank))
        return false;
    for (int i = 0; i < rank; i++) {
        axes[i] = perm ? perm->ints[i] : rank - 1 - i;
        if (axes[i] < 0 || axes[i] >= rank)
            return false;
    }
    return true;
}

static void count_reader(struct simplifier *s, const struct value *value, int change)
{
    if (value && (change > 0 || readers_of(s, value)))
        standing_of(s, value)->n_readers += (uint32_t)change;
}

void replace_value(struct simplifier *s, const struct value *old, const struct value *value)
{
    struct standing was = *standing_of(s, old);

    if (fact_of(s, value) == &fact_unknown)
        standing_of(s, value)->fact = was.fact;
    standing_of(s, value)->n_readers += was.n_readers;
    edit_replace(s->edit, old, value);
}

void replace_node(struct simplifier *s, const struct node *node, struct values values)
{
    for (uint32_t i = 0; i < node->n_inputs; i++)
        count_reader(s, node->inputs[i], -1);
    for (uint32_t i = 0; i < MIN(node->n_outputs, values.count); i++)
        if (node->outputs[i] && values.items[i])
            replace_value(s, node->outputs[i], values.items[i]);
}

bool bypass_node(struct simplifier *s, const struct node *node, const struct value *value)
{
    if (!value ||
        (node_is(node, "Identity") && edit_needs_identity(s->edit, node->outputs[0], value)))
        return false;
    replace_node(s, node, VALUES(value));
    return true;
}

void set_operand(struct simplifier *s, const struct node *node, uint32_t slot,
                 const struct value *value)
{
    count_reader(s, node_input(edit_now(s->edit, node), slot), -1);
    count_reader(s, value, 1);
    edit_set_input(s->edit, node, slot, value);
}

void set_ints(struct simplifier *s, const struct node *node, uint32_t slot, const int64_t *values,
              int count)
{
    set_operand(s, node, slot, edit_ints(s->edit, node->graph, values, (size_t)count));
}
