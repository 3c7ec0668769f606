#include "shapes/stretch.h"

#include <math.h>

bool stretch_read(const struct node *resize, struct stretch *stretch)
{
    int placement =
        word_index(WORDS("asymmetric", "half_pixel", "pytorch_half_pixel", "half_pixel_symmetric",
                         "tf_half_pixel_for_nn", "align_corners"),
                   node_attr_text(resize, "coordinate_transformation_mode", "half_pixel"));
    int rounding = word_index(WORDS("round_prefer_floor", "round_prefer_ceil", "floor", "ceil"),
                              node_attr_text(resize, "nearest_mode", "round_prefer_floor"));

    if (placement < 0 || rounding < 0 || resize->op->opset < 11 || node_attr(resize, "axes") ||
        !same_text(node_attr_text(resize, "keep_aspect_ratio_policy", "stretch"), "stretch"))
        return false;
    stretch->placement = (enum placement)placement;
    stretch->rounding = (enum rounding)rounding;
    return true;
}

float stretch_source(const struct stretch *stretch, int64_t index)
{
    float at = (float)index, from = (float)stretch->from, to = (float)stretch->to;
    float middle = (at + 0.5F) / stretch->scale;

    switch (stretch->placement) {
    case PLACE_ASYMMETRIC:
        return at / stretch->scale;
    case PLACE_ALIGN_CORNERS:
        return stretch->to == 1 ? 0 : at * (from - 1) / (to - 1);
    case PLACE_PYTORCH_HALF_PIXEL:
        return stretch->to == 1 ? 0 : middle - 0.5F;
    case PLACE_SYMMETRIC_HALF_PIXEL:
        /* ONNX Runtime ends this one in double. */
        return (float)(from / 2 * (1 - to / (stretch->scale * from)) + (at + 0.5) / stretch->scale -
                       0.5);
    case PLACE_TF_HALF_PIXEL:
        return middle;
    default:
        return middle - 0.5F;
    }
}

int64_t stretch_clamp(const struct stretch *stretch, double position)
{
    return position >= (double)stretch->from ? stretch->from - 1 : (int64_t)fmax(0, position);
}

int64_t stretch_nearest(const struct stretch *stretch, int64_t index)
{
    double at = stretch_source(stretch, index);

    return stretch_clamp(stretch, stretch->rounding == ROUND_DOWN      ? floor(at)
                                  : stretch->rounding == ROUND_UP      ? ceil(at)
                                  : stretch->rounding == ROUND_HALF_UP ? floor(at + 0.5)
                                                                       : ceil(at - 0.5));
}
