#include "rules/common/constants.h"

enum {
    SHORTEST_ROW = 8,
    FEWEST_ROWS = 8, /* Fewer whole rows of zeros are dead units or special tokens. */
    MOST_ZEROS_ONE_IN =
        10, /* With more zeros than this outside the runs, it is sparse by design. */
};

/* The longest run of zeros in a tensor, in elements. */
struct block {
    uint64_t start, end, row;
};

static struct block longest_block(const struct tensor *tensor, const struct zero_runs *zeros)
{
    uint64_t width = dtype_table[tensor->dtype].bits / 8;
    struct block block = {(zeros->offset + width - 1) / width,
                          (zeros->offset + zeros->length) / width, 1};

    for (int axis = tensor->rank - 1; axis > 0 && block.row < SHORTEST_ROW; axis--)
        block.row *= (uint64_t)tensor->dims[axis];
    return block;
}

/* A neighbouring row may happen to begin or end with a few zeros of its own. */
static bool is_whole_rows(struct block block)
{
    uint64_t slack = MIN(block.row / SHORTEST_ROW, 16);

    return (block.row - block.start % block.row) % block.row <= slack &&
           block.end % block.row <= slack;
}

/* Masks and tables of counts have one sign, or few levels. */
static bool looks_learnt(const struct tensor *tensor, const struct tensor_stats *stats)
{
    if (dtype_is_float(tensor->dtype))
        return stats->lowest < 0 && stats->highest > 0;
    return dtype_table[tensor->dtype].bits == 8 && stats->highest - stats->lowest >= 64;
}

static bool is_otherwise_dense(struct lint *lint, const struct tensor *tensor,
                               const struct zero_runs *zeros)
{
    uint64_t in_runs = zeros->bytes * 8 / dtype_table[tensor->dtype].bits;
    uint64_t all = weights_find(lint->weights, tensor, (struct interval){0}, NULL).count;

    return (all - MIN(all, in_runs)) * MOST_ZEROS_ONE_IN < (uint64_t)tensor->count - in_runs;
}

static enum verdict find_lookup(struct reading *reading, void *unused)
{
    const struct node *node = reading->node;

    (void)unused;
    if (node && node_has(node, OP_LOOKUP))
        return FOLLOW_FOUND;
    return node && (node_has(node, OP_CAST) || node_is(node, "DequantizeLinear")) ? FOLLOW_ON
                                                                                  : FOLLOW_STOP;
}

/* Padding is at either end, pruning leaves several runs, and tables have unused entries. */
static bool are_rows_explained(struct lint *lint, const struct constant *weight, struct block block)
{
    struct reading lookup;

    return weight->stats.zeros.count > 1 || block.end - block.start < FEWEST_ROWS * block.row ||
           !block.start || block.end == (uint64_t)weight->tensor->count ||
           follow_value(lint, weight->value, find_lookup, NULL, &lookup);
}

static void check_weight(struct lint *lint, const struct constant *weight)
{
    const struct tensor *tensor = weight->tensor;
    struct block block = longest_block(tensor, &weight->stats.zeros);
    struct arena *arena = lint->arena;

    /* A triangle or a diagonal of blocks has a run in every row. */
    if (!looks_learnt(tensor, &weight->stats) || block.row < SHORTEST_ROW ||
        weight->stats.zeros.count > MAX((uint64_t)tensor->count / block.row / FEWEST_ROWS, 1) ||
        (is_whole_rows(block) && are_rows_explained(lint, weight, block)) ||
        !is_otherwise_dense(lint, tensor, &weight->stats.zeros))
        return;

    struct finding *finding = lint_report(
        lint, at_constant(weight, NULL), "%s is dense, but the %s elements from %s to %s are all 0",
        constant_label(arena, weight), text_of_count(arena, block.end - block.start),
        position_text(arena, tensor, block.start), position_text(arena, tensor, block.end - 1));
    /* Not spared: with rows of a power of two in bytes, every lost disk block is whole rows. */
    if (is_whole_rows(block))
        finding_note(finding, "they are whole rows, so they may have been pruned");
    if (weight->stats.zeros.count > 1)
        finding_note(finding, "it has %" PRIu64 " such runs, %s in all", weight->stats.zeros.count,
                     text_of_bytes(arena, weight->stats.zeros.bytes));
}

static void check_model(struct lint *lint)
{
    for (uint32_t i = 0; i < lint->model->n_tensors; i++) {
        const struct tensor *tensor = lint->model->tensors[i];

        if (tensor->rank < 2 || tensor->bytes || dtype_table[tensor->dtype].bits < 8)
            continue;

        bool is_constant = tensor->node && node_is(tensor->node, "Constant");
        struct constant weight = {is_constant ? node_output(tensor->node, 0) : tensor->value,
                                  tensor, weights_stats(lint->weights, tensor)};
        if (weight.value && weight.stats.zeros.count)
            check_weight(lint, &weight);
    }
}

const struct rule rule_zeroed_block = {
    .name = "zeroed-block",
    .severity = SEVERITY_WARNING,
    .summary = "A dense weight has 4 kB or more of zeros in a row.",
    .why = "An interrupted download or a failed write leaves such holes, and the model still runs. "
           "Padding rows, masks and pruned tensors are spared.",
    .help = "Compare the file's checksum with its source's, or compare the two with "
            "`onnxlint-client diff`.",
    .example_in_words =
        "A 768x768 weight in which 64 kB, beginning in the middle of a row, are zero.",
    .check_model = check_model,
};
