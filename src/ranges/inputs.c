/* The ranges of a model's inputs: as stated, as their type has it, or as their tables allow. */
#include "ranges/step.h"

#include "ranges/follow.h"
#include "weights/channels.h"

struct input_facts {
    bool is_known;
    int64_t rows; /* Of the shortest table that it looks up; 0 for none. */
    /* Of the tables of floats among them, the one with the greatest element. */
    const struct tensor *table;
    double peak;
};

struct table_search {
    struct ranges *ranges;
    struct input_facts *facts;
};

/* A stored tensor, or one that is only dequantised or cast. */
static const struct value *table_behind(const struct value *value)
{
    const struct node *node = value ? value->producer : NULL;

    if (node && (node_is(node, "DequantizeLinear") || node_has(node, OP_CAST)))
        value = node_input(node, 0);
    return value_tensor(value) ? value : NULL;
}

static const struct value *table_of(const struct reading *reading)
{
    const struct node *node = reading->node;
    const struct frame *frame = reading->frame;
    const struct value *table = NULL;

    if (node_is(node, "Gather") || name_is(node->op->type, "GatherBlockQuantized"))
        table = reading->slot == 1 && !attr_as_int(frame_attr(frame, node, "axis"), 0) &&
                        !attr_as_int(frame_attr(frame, node, "gather_axis"), 0)
                    ? node_input(node, 0)
                    : NULL;
    else if (node->op->signature && name_is(node->op->type, "EmbedLayerNormalization"))
        table = reading->slot < 2 ? node_input(node, reading->slot ? 4 : 2) : NULL;
    for (; table && frame->call && table->extra->input && !table->graph->owner;
         frame = frame->caller)
        table = node_input(frame->call, (uint32_t)(table->extra->input - table->graph->inputs));
    return table_behind(table);
}

static enum verdict find_tables(struct reading *reading, void *data)
{
    const struct table_search *search = data;
    const struct node *node = reading->node;
    struct input_facts *facts = search->facts;

    if (!node || node->graph->owner)
        return FOLLOW_STOP;
    if (reading->slot == 0 && node_has(node, OP_KEEPS | OP_CAST))
        return dtype_is_integer(
                   inference_fact(search->ranges->inference, node_output(node, 0))->dtype)
                   ? FOLLOW_ON
                   : FOLLOW_STOP;

    const struct tensor *table = value_tensor(table_of(reading));
    if (!table || table->rank < 1 || table->count < 1)
        return FOLLOW_STOP;
    facts->rows = facts->rows ? MIN(facts->rows, table->dims[0]) : table->dims[0];
    if (search->ranges->weights && dtype_is_float(table->dtype)) {
        struct tensor_stats stats = weights_stats(search->ranges->weights, table);

        if (MAX(-stats.lowest, stats.highest) > facts->peak) {
            facts->peak = MAX(-stats.lowest, stats.highest);
            facts->table = table;
        }
    }
    return FOLLOW_STOP;
}

static const struct input_facts *facts_of(struct ranges *ranges, const struct value *input)
{
    const struct graph *graph = input->graph;

    if (!ranges->inputs)
        ranges->inputs = NEW_ARRAY(ranges->arena, struct input_facts, graph->n_inputs);

    struct input_facts *facts = &ranges->inputs[input->extra->input - graph->inputs];
    struct reading start = {.frame = calls_frames(ranges->calls, graph), .value = input};
    if (!facts->is_known && dtype_is_integer(inference_fact(ranges->inference, input)->dtype))
        follow_readers(ranges->calls, &start, find_tables, &(struct table_search){ranges, facts});
    facts->is_known = true;
    return facts;
}

bool ranges_valid_indices(struct ranges *ranges, const struct value *input, struct extent *valid)
{
    int64_t rows = facts_of(ranges, input)->rows;

    *valid = (struct extent){0, (double)rows - 1};
    return rows > 0;
}

static bool input_extent(struct ranges *ranges, const struct value *input, struct extent *extent)
{
    enum dtype dtype = inference_fact(ranges->inference, input)->dtype;

    for (size_t i = ranges->stated->n_inputs; i--;) {
        if (!name_is(input->name, ranges->stated->inputs[i].name))
            continue;
        *extent = extent_clamp(ranges->stated->inputs[i].extent, extent_of_type(dtype));
        if (!dtype_is_float(dtype))
            *extent = (struct extent){MIN(ceil(extent->lo), floor(extent->hi)), floor(extent->hi)};
        return true;
    }
    if (ranges_valid_indices(ranges, input, extent)) {
        *extent = extent_clamp(*extent, extent_of_type(dtype));
        return true;
    }
    /* A mask or an image uses its whole type. */
    *extent = extent_of_type(dtype);
    return dtype == DTYPE_BOOL || dtype == DTYPE_UINT8;
}

int64_t ranges_sampled_row(struct ranges *ranges, const struct value *input)
{
    /* Without a request, a second look at a table pays only if its values are large. */
    const double worthwhile_peak = 8;
    const struct input_facts *facts = facts_of(ranges, input);
    struct extent valid;
    int64_t best = -1;

    if (!facts->table || (!ranges->is_thorough && facts->peak < worthwhile_peak) ||
        !input_extent(ranges, input, &valid))
        return -1;

    const struct channel_sums *sums =
        weights_channels(ranges->weights, facts->table, facts->table->dims[0],
                         facts->table->count / facts->table->dims[0], 0);
    for (int64_t row = 0; sums && row < facts->rows; row++)
        if (extent_holds(valid, (double)row) &&
            (best < 0 || sums[row].above - sums[row].below > sums[best].above - sums[best].below))
            best = row;
    return best;
}

static void sample_input(struct step *step, struct extent extent)
{
    size_t count = sample_room(step->fact);
    float *elements = extent_peak(extent) < 1e30 && !facts_of(step->ranges, step->value)->rows
                          ? sample_new(step, count)
                          : NULL;

    for (size_t i = 0; elements && i < count; i++)
        elements[i] = (float)(i % 2 ? extent.lo : extent.hi);
    step->out.sample = (struct sample){elements, elements ? (uint32_t)count : 0, false};
}

void step_model_input(struct step *step)
{
    struct range *out = &step->out;
    struct extent extent;
    bool has_range = input_extent(step->ranges, step->value, &extent);
    struct extent nearest_zero = extent_clamp(extent_at(0), extent);

    range_set(out, extent);
    out->source = step->value;
    out->extents[FOR_BLANK] = nearest_zero;
    if (!has_range)
        return;
    out->extents[FOR_NEAREST_ZERO] = nearest_zero;
    out->extents[FOR_LOWEST] = isfinite(extent.lo) ? extent_at(extent.lo) : nearest_zero;
    out->extents[FOR_HIGHEST] = isfinite(extent.hi) ? extent_at(extent.hi) : nearest_zero;
    range_offer_each(out, out->extents[FOR_LOWEST]);
    range_offer_each(out, out->extents[FOR_HIGHEST]);
    range_offer(out, nearest_zero);
    out->is_free = true;
    sample_input(step, extent);
}
