#include "rules/common/mask_fill.h"

/* Softmax makes 0 of it, and several can be added within float16. */
#define MASK_FILL (-10000.0)
enum { MOST_MASK_ELEMENTS = 1 << 20 };

void offer_mask_repair(struct finding *finding, const struct constant *constant)
{
    const struct tensor_stats *stats = &constant->stats;

    if (constant->value && value_tensor(constant->value) && !stats->nans.count &&
        dtype_is_float(constant->tensor->dtype) && constant->tensor->count <= MOST_MASK_ELEMENTS &&
        !stats->has_positive_infinity && stats->highest <= 0 &&
        (stats->has_negative_infinity || stats->lowest <= -1e9))
        finding->detail = constant->value;
}

static enum safety judge_fill(struct lint *lint, const struct finding *finding)
{
    (void)lint;
    return unsafe_if(finding->detail);
}

static void mend_fill(struct fixer *fixer, const struct finding *finding)
{
    const struct value *fill = finding->detail;
    const struct tensor *tensor = value_tensor(fill);
    double *elements = (double *)payload_reals(fixer->arena, tensor, MOST_MASK_ELEMENTS);

    if (!elements || !fixer_claim(fixer, fill))
        return;
    for (int64_t i = 0; i < tensor->count; i++)
        elements[i] = MAX(elements[i], MASK_FILL);
    tensor = store_reals(fixer->store, fixer->arena, layout_as(tensor, tensor->dtype), elements);
    if (!tensor)
        return;
    edit_replace(fixer->edit, fill,
                 edit_constant(fixer->edit, fill->graph, fill->name->text, tensor));
    fixer_log(fixer, "made the fill of '%s' %g", fill->name->text, MASK_FILL);
    fixer_assume(fixer, "it is a mask for scores that stay far above that");
}

const struct repair repair_mask_fill = {.judge = judge_fill, .mend = mend_fill};
