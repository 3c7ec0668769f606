/* Where a Resize of opset 11 or later takes its samples along one axis. */
#pragma once

#include "model/model.h"

enum placement {
    PLACE_ASYMMETRIC,
    PLACE_HALF_PIXEL,
    PLACE_PYTORCH_HALF_PIXEL,
    PLACE_SYMMETRIC_HALF_PIXEL,
    PLACE_TF_HALF_PIXEL,
    PLACE_ALIGN_CORNERS,
};

enum rounding { ROUND_HALF_DOWN, ROUND_HALF_UP, ROUND_DOWN, ROUND_UP };

struct stretch {
    enum placement placement;
    enum rounding rounding;
    int64_t from, to;
    float scale; /* As given, which may differ from the ratio of the sizes. */
};

/* Fills in the two modes. False if the node crops, lists its axes, or keeps the aspect ratio. */
bool stretch_read(const struct node *resize, struct stretch *stretch);
/* In float, as runtimes have it, since a tie decides which neighbour is nearest. */
float stretch_source(const struct stretch *stretch, int64_t index);
int64_t stretch_clamp(const struct stretch *stretch, double position);
int64_t stretch_nearest(const struct stretch *stretch, int64_t index);
