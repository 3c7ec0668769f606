/* The sliding window of convolutions and pools, and the layout of the images it slides over. */
#pragma once

#include "shapes/expect.h"

/* Where an image, the first input, keeps its channels. */
struct layout {
    int channel_axis; /* 1 or -1. */
    int first_spatial;
};

#define CHANNELS_FIRST ((struct layout){1, 2})
#define CHANNELS_LAST ((struct layout){-1, 1})

/* As the node's domain, name or `channels_last` attribute says. */
struct layout layout_of(const struct infer *in);
/* Gives the output the first input's batch, these channels and unknown spatial axes to fill in. */
struct dim *set_image(struct infer *in, uint32_t output, struct layout layout, int n_spatial,
                      struct dim channels);

enum auto_pad { PAD_EXPLICIT, PAD_SAME_UPPER, PAD_SAME_LOWER, PAD_VALID };

struct window {
    int rank; /* The number of spatial axes. */
    enum auto_pad auto_pad;
    const int64_t *kernel, *strides, *dilations, *pads; /* Each NULL when absent. */
};

/* The window along one spatial axis. */
struct window_axis {
    int64_t stride;
    struct dim span; /* The kernel with its dilation. */
    struct dim before, after;
};

/* The spatial rank as the first input, else the attributes, give it; negative if neither does. */
int window_rank(const struct infer *in);
/* Reads and checks the attributes. */
bool window_read(struct infer *in, int rank, struct window *window);
struct window_axis window_along(struct infer *in, const struct window *window, int axis,
                                struct dim kernel);
/* How far the window can travel over the padded input: negative if it does not fit. */
struct dim window_slack(struct infer *in, const struct window_axis *along, struct dim size);
/* The padded-away extent that `size` steps of the window cover: the inverse of sliding. */
struct dim window_cover(struct infer *in, const struct window_axis *along, struct dim size);
/* Reports that the window does not fit an axis of the first input. */
void window_fail(struct infer *in, const struct window_axis *along, int axis);

static inline bool window_is_same(const struct window *window)
{
    return window->auto_pad == PAD_SAME_UPPER || window->auto_pad == PAD_SAME_LOWER;
}
