/* The quirks of a sliding window. A limit asks them of the first output of a Conv or a pool. */
#include "targets/windows.h"

#include "targets/quirks.h"

enum { LONGEST = UINT8_MAX };

static bool read_slide(struct judge *judge, const struct node *node, int index, struct slide *slide)
{
    const struct fact *x = inference_fact(judge->inference, node->inputs[0]),
                      *weights = inference_fact(judge->inference, node_input(node, 1));
    struct dim stored = index + 2 < weights->rank ? weights->dims[index + 2] : DIM_UNKNOWN;
    const struct attr *pads = node_attr(node, "pads");

    *slide = (struct slide){
        .node = node,
        .kernel = attr_item(node_attr(node, "kernel_shape"), index,
                            dim_is_const(stored) ? stored.constant : 0),
        .stride = attr_item(node_attr(node, "strides"), index, 1),
        .gap = attr_item(node_attr(node, "dilations"), index, 1),
        .before = attr_item(pads, index, 0),
        .after = attr_item(pads, index + x->rank - 2, 0),
        .size = dim_is_const(x->dims[index + 2]) ? x->dims[index + 2].constant : -1,
    };
    return MIN(slide->kernel, MIN(slide->stride, slide->gap)) >= 1 &&
           (uint64_t)(slide->kernel | slide->stride | slide->gap | slide->before | slide->after) <=
               LONGEST &&
           slide->size <= INT32_MAX;
}

static enum truth holds_along(struct judge *judge, const struct node *node, int index,
                              slide_test *test)
{
    struct slide slide;

    if (!read_slide(judge, node, index, &slide))
        return TRUTH_UNDECIDED;
    slide.span = (slide.kernel - 1) * slide.gap + 1;
    if (slide.size >= 0)
        return test(&slide);

    /* Of a size that is long enough, only the remainder by the stride matters. */
    struct dim rest = dim_mod(judge->inference->pool,
                              inference_fact(judge->inference, node->inputs[0])->dims[index + 2],
                              dim_const(slide.stride));
    enum truth truth = TRUTH_NO;
    for (int64_t each = 0; each < slide.stride && truth != TRUTH_YES; each++) {
        slide.size = slide.span * slide.stride + each;
        if (!dim_is_const(rest) || rest.constant == each)
            truth = test(&slide);
    }
    return truth;
}

enum truth some_slide(struct judge *judge, const struct value *output, slide_test *test)
{
    int rank = inference_fact(judge->inference, node_input(output->producer, 0))->rank;
    enum truth truth = rank < 0 ? TRUTH_UNDECIDED : TRUTH_NO;

    for (int index = 0; index < rank - 2; index++) {
        enum truth here = holds_along(judge, output->producer, index, test);

        truth = MAX(truth, here);
    }
    return truth;
}

static enum truth is_spread(const struct slide *slide)
{
    return truth_of(slide->span > slide->kernel);
}

/* A dilation changes nothing where the kernel has one element. */
enum truth has_gaps(struct judge *judge, const struct value *value)
{
    return some_slide(judge, value, is_spread);
}

static enum truth has_no_centre(const struct slide *slide)
{
    return truth_of(slide->span % 2 == 0);
}

enum truth has_even_span(struct judge *judge, const struct value *value)
{
    return some_slide(judge, value, has_no_centre);
}

static enum truth overlaps(const struct slide *slide)
{
    return truth_of(slide->span > slide->stride);
}

enum truth has_overlap(struct judge *judge, const struct value *value)
{
    return some_slide(judge, value, overlaps);
}

/* How far the window can travel. */
static int64_t slack(const struct slide *slide)
{
    return slide->size + slide->before + slide->after - slide->span;
}

static enum truth starts_outside(const struct slide *slide)
{
    int64_t steps = (slack(slide) + slide->stride - 1) / slide->stride;

    return truth_of(slack(slide) > 0 && steps * slide->stride >= slide->size + slide->before);
}

/* With ceil_mode, the last window would start after the input, and is left out. */
enum truth has_dropped_window(struct judge *judge, const struct value *value)
{
    return some_slide(judge, value, starts_outside);
}

static enum truth overhangs(const struct slide *slide)
{
    return truth_of(slack(slide) > 0 && slack(slide) % slide->stride &&
                    starts_outside(slide) == TRUTH_NO);
}

/* Or else it stays, and reaches past the padding. */
enum truth has_overhang(struct judge *judge, const struct value *value)
{
    return some_slide(judge, value, overhangs);
}

static enum truth starts_outside_unpadded(const struct slide *slide)
{
    return slide->after ? TRUTH_NO : starts_outside(slide);
}

enum truth has_bare_dropped_window(struct judge *judge, const struct value *value)
{
    return some_slide(judge, value, starts_outside_unpadded);
}

static enum truth needs_own_end(const struct slide *slide)
{
    return truth_of(slack(slide) / slide->stride !=
                    (slack(slide) + slide->before - slide->after) / slide->stride);
}

/* Padding both ends as the start is padded would give another size. */
enum truth has_lopsided_pads(struct judge *judge, const struct value *value)
{
    return some_slide(judge, value, needs_own_end);
}

enum truth has_uneven_pads(struct judge *judge, const struct value *value)
{
    const struct attr *pads = node_attr(value->producer, "pads");

    (void)judge;
    for (uint32_t i = 0; attr_holds(pads, ATTR_INTS) && i < pads->count / 2; i++)
        if (pads->ints[i] != pads->ints[i + pads->count / 2])
            return TRUTH_YES;
    return TRUTH_NO;
}
