#include "base/limits.h"
#include "format/payload.h"
#include "lint/rule.h"

enum { INDEX_CHUNK = 512 };

static const char *shape_of(struct arena *arena, const struct tensor *tensor)
{
    return text_of_ints(arena, tensor->dims, (size_t)tensor->rank);
}

/* The number of elements in the dense tensor, held at INT64_MAX; 0 if its shape is invalid. */
static int64_t dense_count(const struct sparse_tensor *sparse)
{
    int64_t count = sparse->rank > 0;

    for (int i = 0; i < sparse->rank; i++) {
        if (sparse->dims[i] <= 0)
            return 0;
        if (!checked_mul(count, sparse->dims[i], &count))
            count = INT64_MAX;
    }
    return count;
}

static const char *layout_fault(struct arena *arena, const struct sparse_tensor *sparse)
{
    const struct tensor *values = sparse->values, *indices = sparse->indices;

    if (!values)
        return "has no values";
    if (values->rank != 1)
        return arena_printf(arena, "has values of shape %s, expected rank 1",
                            shape_of(arena, values));
    if (!dense_count(sparse))
        return arena_printf(arena, "has the shape %s, expected one or more positive dimensions",
                            text_of_ints(arena, sparse->dims, (size_t)sparse->rank));
    if (!indices)
        return values->count > 0 ? "has values but no indices" : NULL;
    if (indices->dtype && indices->dtype != DTYPE_INT64)
        return arena_printf(arena, "has %s indices, expected int64", dtype_name(indices->dtype));
    if (indices->rank < 1 || indices->rank > 2 || indices->dims[0] != values->dims[0] ||
        (indices->rank == 2 && indices->dims[1] != sparse->rank))
        return arena_printf(
            arena, "has indices of shape %s, expected [%" PRId64 "] or [%" PRId64 ",%d]",
            shape_of(arena, indices), values->dims[0], values->dims[0], sparse->rank);
    return NULL;
}

/* Indices are positions in the flattened tensor, or rows of coordinates. */
struct index_walk {
    struct arena *arena;
    const int64_t *limits;
    int width, axis;
    int64_t row, previous[LIMIT_RANK];
    int order; /* Of this row so far against the previous one. */
};

static const char *take_coordinate(struct index_walk *walk, int64_t value)
{
    int axis = walk->axis++;

    if (value < 0 || value >= walk->limits[axis])
        return arena_printf(
            walk->arena, "has the index %" PRId64 " for value %" PRId64 ", expected 0 to %" PRId64,
            value, walk->row, walk->limits[axis] - 1);
    if (!walk->order)
        walk->order = (value > walk->previous[axis]) - (value < walk->previous[axis]);
    walk->previous[axis] = value;
    if (walk->axis < walk->width)
        return NULL;
    if (walk->order <= 0)
        return arena_printf(walk->arena,
                            "has an index for value %" PRId64 " that %s, expected ascending order",
                            walk->row, walk->order ? "goes back" : "repeats the one before");
    walk->axis = walk->order = 0;
    walk->row++;
    return NULL;
}

static const char *index_fault(struct arena *arena, const struct sparse_tensor *sparse)
{
    int64_t dense = dense_count(sparse), chunk[INDEX_CHUNK];
    bool is_flat = sparse->indices->rank == 1;
    struct index_walk walk = {.arena = arena,
                              .limits = is_flat ? &dense : sparse->dims,
                              .width = is_flat ? 1 : sparse->rank,
                              .previous = {-1}};
    struct payload_reader *reader = payload_open(arena, sparse->indices);
    const char *fault = NULL;

    for (size_t size; !fault && (size = payload_next(reader, chunk, sizeof chunk));)
        for (size_t i = 0; !fault && i < size / sizeof *chunk; i++)
            fault = take_coordinate(&walk, chunk[i]);
    return fault;
}

static void check_sparse(struct lint *lint, const struct sparse_tensor *sparse)
{
    const struct tensor *indices = sparse->indices,
                        *part = sparse->values ? sparse->values : indices;
    const struct node *node = part ? part->node : NULL;
    const struct name *name = sparse->values ? sparse->values->name : NULL;
    const char *fault = layout_fault(lint->arena, sparse);

    if (!fault && indices && indices->is_readable &&
        (payload_is_small(indices) || !lint->settings->skip_weights))
        fault = index_fault(lint->arena, sparse);
    if (!fault)
        return;
    if (node)
        lint_report(lint, at_node(node), "the sparse tensor of %s %s",
                    node_label(lint->arena, node), fault);
    else
        lint_report(lint, at_span(sparse->span, name), "sparse tensor '%s' %s",
                    name ? name->text : "", fault);
}

static void check_model(struct lint *lint)
{
    for (uint32_t i = 0; i < lint->model->n_sparse_tensors; i++)
        check_sparse(lint, lint->model->sparse_tensors[i]);
}

const struct rule rule_sparse_tensor = {
    .name = "sparse-tensor",
    .severity = SEVERITY_ERROR,
    .summary = "A sparse tensor's values, indices and shape do not fit together.",
    .why = "It stands for no dense tensor, and onnx.checker refuses it.",
    .help = "Give one int64 index for each value: a position in the flattened tensor or a row of "
            "coordinates, within the shape and in ascending order.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[3,4] x) => (float[3,4] y)\n"
               "<sparse_tensor(float[3,4]) w = {float[2] {1, 2}, int64[2] {0, 12}}> {\n"
               "    y = Add(x, w)\n"
               "}\n",
    .check_model = check_model,
};
