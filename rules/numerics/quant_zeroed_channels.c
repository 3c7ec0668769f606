#include "rules/common/quantised.h"
#include "weights/channels.h"

/* It befalls depthwise and narrow layers. Large ones are not read a second time for it. */
enum { MOST_ELEMENTS = 1 << 18 };
/* Up to a depthwise filter of 7 by 7. */
enum { FEW_TERMS = 49 };

struct layer_weights {
    const struct node *layer;
    struct grid grid;
    bool channels_first;
};

static bool find_weights(const struct node *node, struct layer_weights *found)
{
    const struct value *weights = node_input(node, 1);

    found->layer = node;
    found->channels_first = node_has(node, OP_CONVOLUTION) || node_attr_int(node, "transB", 0);
    if (strstr(node->op->type->text, "Transpose"))
        return false;
    if (node_has(node, OP_QUANTISED))
        return operand_grid(node, 1, &found->grid);
    return weights && weights->producer && weights->producer->op->signature &&
           operand_grid(weights->producer, 0, &found->grid);
}

/*
 * Channels may also be 0 because they were pruned or have decayed; but then few are left with next
 * to nothing. Short channels are too coarse to show that.
 */
static int64_t count_lost(const struct channel_sums *sums, int64_t channels, int64_t terms)
{
    int64_t n_zero = 0, n_faint = 0;

    for (int64_t i = 0; i < channels; i++) {
        double size = sums[i].above - sums[i].below;

        n_zero += size == 0;
        n_faint += size > 0 && size < (double)terms;
    }
    if (terms > FEW_TERMS && n_faint * 2 < n_zero)
        return 0;
    return n_zero * 2 > channels || (n_zero * 4 >= channels && n_faint) ? n_zero : 0;
}

static void check_weights(struct lint *lint, const struct frame *frame,
                          const struct layer_weights *found)
{
    const struct range *range = lint_range(lint, VIEW_LOCAL, frame, found->grid.tensor);
    struct constant weights = constant_of(lint, range);
    const struct tensor *tensor = weights.tensor;
    struct scale scale;

    if (!tensor || range->is_rearranged || range->is_cast || tensor->rank < 2 ||
        tensor->count < 1 || tensor->count > MOST_ELEMENTS ||
        !grid_scale(lint, frame, &found->grid, &scale) ||
        weights.stats.highest - weights.stats.lowest < 32)
        return;

    int64_t channels = tensor->dims[found->channels_first ? 0 : tensor->rank - 1];
    int64_t terms = tensor->count / channels;
    const struct channel_sums *sums = weights_channels(
        lint->weights, tensor, channels, found->channels_first ? terms : 1, (float)scale.zero);
    int64_t n_lost = sums ? count_lost(sums, channels, terms) : 0;
    if (!n_lost || !is_first_report(lint, weights.value))
        return;

    struct finding *finding = lint_report(lint, at_constant(&weights, found->layer),
                                          "with one scale for all of '%s', %" PRId64
                                          " of its %" PRId64 " channels are entirely 0",
                                          weights.value->name->text, n_lost, channels);
    finding_tensor(finding, found->grid.scale->name);
}

static void check_node(struct lint *lint, const struct node *node)
{
    struct layer_weights found;

    if (find_weights(node, &found))
        FOR_RUNS (frame, lint, node)
            check_weights(lint, frame, &found);
}

const struct rule rule_quant_zeroed_channels = {
    .name = "quant-zeroed-channels",
    .severity = SEVERITY_WARNING,
    .summary = "One scale for a layer's weights rounds many of its channels to nothing.",
    .why = "Depthwise filters can differ a thousandfold once a BatchNormalization is folded in. "
           "The largest sets the scale, and the others become 0.",
    .help = "Quantise these weights with a scale for each channel (per_channel=True).",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[1,2] x) => (float[1,3] y)\n"
               "<int8[2,3] q = {127, 0, 0, -90, 0, 0}, float scale = {0.1}> {\n"
               "    w = DequantizeLinear(q, scale)\n"
               "    y = MatMul(x, w)\n"
               "}\n",
    .check_node = check_node,
    .traits = OP_CONVOLUTION | OP_PRODUCT,
};
