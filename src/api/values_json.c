#include "api/values_json.h"

enum { MOST_ELEMENTS = 16, MOST_OPEN = 20 };

void json_add_precision(cJSON *result, const struct model *model, const struct precision_plan *plan)
{
    cJSON *object = json_add_object(result, "fp16"),
          *kept = json_add_array(object, "keep_in_float");
    int64_t n_unnamed = 0;

    for (uint32_t i = 0; i < model->n_graphs; i++) {
        for (uint32_t j = 0; j < model->graphs[i]->n_nodes; j++) {
            const struct node *node = model->graphs[i]->nodes[j];

            if (plan->reasons[node->id] && node_name(node)->length)
                json_add_text(kept, NULL, node_name(node)->text);
            n_unnamed += plan->reasons[node->id] && !node_name(node)->length;
        }
    }
    if (n_unnamed)
        json_add_int(object, "unnamed", n_unnamed);
    json_add_int(object, "proved", (int64_t)plan->n_proved);
    json_add_int(object, "observed", (int64_t)plan->n_observed);
    json_add_int(object, "open", (int64_t)plan->n_open);

    cJSON *open = json_add_array(object, "first_open");
    for (size_t i = 0; i < MIN(plan->n_open, MOST_OPEN); i++)
        json_add_text(open, NULL, plan->open[i]->name->text);
}

static void add_extent(cJSON *object, const char *key, struct extent extent)
{
    cJSON *ends = json_add_array(object, key);

    json_add_real(ends, NULL, extent.lo + 0.0);
    json_add_real(ends, NULL, extent.hi + 0.0);
}

static bool add_elements(cJSON *object, struct dim_printer *printer, struct arena *arena,
                         const struct fact *fact)
{
    size_t count;
    const struct dim *dims = fact_elements(fact, &count);
    const double *reals = dims ? NULL : fact_reals(arena, fact, &count);

    if ((!dims && !reals) || count > MOST_ELEMENTS)
        return false;

    cJSON *elements = json_add_array(object, "elements");
    for (size_t i = 0; i < count; i++) {
        if (dims)
            json_add_dim(elements, NULL, printer, dims[i]);
        else
            json_add_real(elements, NULL, reals[i]);
    }
    return true;
}

/* The least and the greatest value that some element is sure to get to. */
static struct extent reached_extent(struct ranges *ranges, const struct value *value)
{
    struct extent reached = EXTENT_EMPTY;

    FOR_FRAMES (frame, ranges_calls(ranges), value->graph) {
        const struct range *range = range_at(ranges, VIEW_WHOLE, (struct site){frame, value});

        for (int kind = 0; kind < EXTENT_KINDS; kind++)
            if (kind != FOR_BLANK)
                reached = extent_hull(
                    reached, (struct extent){range->extents[kind].hi, range->extents[kind].lo});
    }
    return reached;
}

void json_add_values(cJSON *object, struct dim_printer *printer, struct ranges *ranges,
                     const struct value *value)
{
    const struct inference *inference = ranges_inference(ranges);
    const struct fact *fact = inference_fact(inference, value);

    if (add_elements(object, printer, inference->arena, fact))
        return;

    struct extent all = range_enclosure(ranges, VIEW_WHOLE, value),
                  type = extent_of_type(fact->dtype);
    struct extent reached = reached_extent(ranges, value);
    if (all.lo > type.lo || all.hi < type.hi)
        add_extent(object, "range", all);
    if (reached.lo < reached.hi && (reached.lo > all.lo || reached.hi < all.hi))
        add_extent(object, "reached", reached);
}
