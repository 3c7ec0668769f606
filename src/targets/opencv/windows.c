/* Where OpenCV puts the first window under SAME padding. It overlooks dilation and SAME_LOWER. */
#include "targets/windows.h"

#include "targets/quirks.h"

static int64_t total_padding(const struct slide *slide, int64_t span)
{
    return MAX(span - 1 - (slide->size - 1) % slide->stride, 0);
}

/* Whether the definition puts other padding than this before the axis. */
static enum truth differs(const struct slide *slide, int64_t before)
{
    bool is_lower = same_text(node_attr_text(slide->node, "auto_pad", ""), "SAME_LOWER");
    bool is_pool = !node_is(slide->node, "Conv");

    if ((total_padding(slide, slide->span) + is_lower) / 2 == before)
        return TRUTH_NO;
    /* From either place, a pool may cover all of a small axis, and a dilated kernel miss it. */
    if (slide->size < (is_pool ? slide->kernel : slide->gap))
        return TRUTH_UNDECIDED;
    /* ONNX Runtime itself overlooks a pool's dilation here. */
    return is_pool && slide->gap > 1 ? TRUTH_UNDECIDED : TRUTH_YES;
}

static enum truth differs_in_4(const struct slide *slide)
{
    return differs(slide,
                   slide->stride > slide->kernel ? 0 : total_padding(slide, slide->kernel) / 2);
}

static enum truth differs_in_5(const struct slide *slide)
{
    return differs(slide, (slide->kernel - 1) / 2);
}

static enum truth is_padded(const struct slide *slide)
{
    return truth_of(total_padding(slide, slide->span));
}

enum truth has_padded_window(struct judge *judge, const struct value *value)
{
    return some_slide(judge, value, is_padded);
}

enum truth has_shifted_window(struct judge *judge, const struct value *value)
{
    return some_slide(judge, value, differs_in_4);
}

enum truth has_uncentred_window(struct judge *judge, const struct value *value)
{
    return some_slide(judge, value, differs_in_5);
}
