#include "fix/fixer.h"
#include "rules/common/casts.h"

#include <math.h>

/* A known element that `to` does not hold; NULL if all fit. */
static const char *misfit(struct arena *arena, struct cast cast, const struct tensor_stats *stats)
{
    int64_t lowest, highest;

    dtype_int_range(cast.to, &lowest, &highest);
    if (!dtype_is_float(cast.from)) {
        int64_t value = stats->int_highest > highest ? stats->int_highest : stats->int_lowest;

        return value < lowest || value > highest ? arena_printf(arena, "%" PRId64, value) : NULL;
    }

    double end = cast.to == DTYPE_UINT64 ? 0x1p64 : (double)highest + 1;
    double value = stats->highest >= end ? stats->highest : stats->lowest;
    return trunc(value) < (double)lowest || value >= end ? arena_printf(arena, "%g", value) : NULL;
}

/* Between integers, a change of sign alone reinterprets the bits, which is done on purpose. */
static bool can_overflow(struct cast cast)
{
    return dtype_is_integer(cast.to) &&
           (dtype_is_float(cast.from) || (dtype_is_integer(cast.from) &&
                                          dtype_table[cast.to].bits < dtype_table[cast.from].bits));
}

static void check_input(struct lint *lint, struct cast cast, const struct cast_input *input)
{
    const char *value = input->stats.has_range ? misfit(lint->arena, cast, &input->stats) : NULL;
    int64_t lowest, highest;

    if (!value && input->stats.infinities.count)
        value = input->stats.has_positive_infinity ? "inf" : "-inf";
    if (value && dtype_int_range(cast.to, &lowest, &highest))
        report_cast(lint, cast.node, input, value,
                    arena_printf(lint->arena, "another number: %s holds %" PRId64 " to %" PRIu64,
                                 dtype_name(cast.to), lowest,
                                 cast.to == DTYPE_UINT64 ? UINT64_MAX : (uint64_t)highest));
}

static void check_cast(struct lint *lint, const struct node *node)
{
    struct cast cast = cast_of(lint, node);

    if (!can_overflow(cast))
        return;
    FOR_RUNS (frame, lint, node) {
        struct cast_input input = cast_input(lint, frame, node);

        check_input(lint, cast, &input);
    }
}

/* The operand, if all that does not fit is as vast as only "to the end" is; else NULL. */
static const double *with_open_ends(struct lint *lint, const struct node *node, size_t *count)
{
    const double *elements = fact_reals(lint->arena, lint_fact(lint, node_input(node, 0)), count);
    struct cast cast = cast_of(lint, node);

    for (size_t i = 0; elements && i < *count; i++)
        if (fabs(elements[i]) < 0x1p62 && !extent_holds(extent_of_type(cast.to), elements[i]))
            return NULL;
    return cast.from == DTYPE_INT64 && cast.to == DTYPE_INT32 &&
                   (unsigned)lint_fact(lint, node->inputs[0])->rank <= 1
               ? elements
               : NULL;
}

static enum safety judge(struct lint *lint, const struct finding *finding)
{
    size_t count;

    return unsafe_if(with_open_ends(lint, finding->node, &count));
}

static void mend(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;
    size_t count;
    double *elements = (double *)with_open_ends(fixer->lint, node, &count);
    int64_t length = (int64_t)count;
    struct layout layout = {DTYPE_INT32, lint_fact(fixer->lint, node->inputs[0])->rank, &length};

    for (size_t i = 0; i < count; i++)
        elements[i] = extent_clamp(extent_at(elements[i]), extent_of_type(DTYPE_INT32)).lo;
    edit_replace(fixer->edit, node->outputs[0],
                 edit_constant(fixer->edit, node->graph, node_output_name(node, 0)->text,
                               store_reals(fixer->store, fixer->arena, layout, elements)));
    fixer_log(fixer, "clamped the result of %s to int32", node_label(fixer->arena, node));
    fixer_assume(fixer, "int64's limit means \"to the end\"");
}

const struct rule rule_int_narrowing_overflow = {
    .name = "int-narrowing-overflow",
    .severity = SEVERITY_WARNING,
    .summary = "A known value does not fit the integer type that it is cast to.",
    .why = "It wraps around without an error. Slice's \"to the end\", 2^63-1, becomes -1 in int32 "
           "and drops the last element.",
    .help = "Clamp the value to the type's range first: 2147483647 still means \"to the end\" in "
            "int32.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[8] x) => (float[?] y)\n"
               "<int32[1] start = {2}, int64[1] end = {9223372036854775807}> {\n"
               "    narrow = Cast<to = 6>(end)\n"
               "    y = Slice(x, start, narrow)\n"
               "}\n",
    .check_node = check_cast,
    .traits = OP_CAST,
    .repair = &(const struct repair){.judge = judge, .mend = mend},
};
