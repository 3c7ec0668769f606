/* Regions of interest, sampling grids, detections and images. */
#include "shapes/nn/window.h"

enum { X, ROIS, BATCH_INDICES };

/* Sets one patch of the image for each region, whose `width` numbers are a row of `rois`. */
static void crop_regions(struct infer *in, int64_t width, struct dim height_out,
                         struct dim width_out)
{
    if (!expect_rank(in, X, 4, 4) || !EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, ROIS, NO_SLOT,
                                                   infer_input_dim(in, ROIS, 0), dim_const(width)))
        return;
    struct dim count = infer_input_dim(in, ROIS, 0);
    if (!EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, BATCH_INDICES, ROIS, count))
        return;
    INFER_SHAPE(in, 0, infer_either(count, infer_input_dim(in, BATCH_INDICES, 0)),
                infer_input_dim(in, X, 1), height_out, width_out);
    expect_elements(in, BATCH_INDICES, X, dim_const(0), plus(in, infer_input_dim(in, X, 0), -1));
}

static void infer_roi_align(struct infer *in)
{
    if (!expect_attr_range(in, "output_height", 0, INT64_MAX) ||
        !expect_attr_range(in, "output_width", 0, INT64_MAX))
        return;
    crop_regions(in, 4, dim_const(infer_attr_int(in, "output_height", 1)),
                 dim_const(infer_attr_int(in, "output_width", 1)));
    infer_attr_choice(in, "mode", WORDS("avg", "max"), 0);
    infer_attr_choice(in, "coordinate_transformation_mode",
                      WORDS("half_pixel", "output_half_pixel"), 0);
}

static void infer_max_roi_pool(struct infer *in)
{
    const int64_t *size;
    if (read_list(in, "pooled_shape", 2, 1, &size) && size)
        crop_regions(in, 5, dim_const(size[0]), dim_const(size[1]));
}

static void infer_crop_and_resize(struct infer *in)
{
    enum { CROP_SIZE = 3 };
    int count;
    const struct dim *size = infer_input_list(in, CROP_SIZE, &count);
    if (EXPECT_PARAMETER(in, CROP_SIZE, NO_SLOT, dim_const(2)) &&
        expect_elements(in, CROP_SIZE, NO_SLOT, dim_const(0), dim_const(INT32_MAX)))
        crop_regions(in, 4, count == 2 ? size[0] : DIM_UNKNOWN, count == 2 ? size[1] : DIM_UNKNOWN);
}

static void infer_pyramid_crop(struct infer *in)
{
    int64_t size = 1;
    if (read_positive(in, "pooled_size", &size))
        INFER_SHAPE(in, 0, infer_input_dim(in, 0, 0), infer_input_dim(in, 0, 1),
                    infer_input_dim(in, 1, 1), dim_const(size), dim_const(size));
}

static void check_sampling_modes(struct infer *in)
{
    infer_attr_choice(in, "padding_mode", WORDS("zeros", "border", "reflection"), 0);
    if (in->node->op->signature->since >= 20)
        infer_attr_choice(in, "mode", WORDS("linear", "nearest", "cubic"), 0);
    else
        infer_attr_choice(in, "mode", WORDS("bilinear", "nearest", "bicubic"), 0);
}

static void infer_grid_sample(struct infer *in)
{
    enum { GRID = 1 };
    struct layout layout = layout_of(in);
    bool is_planar = in->node->op->signature->since < 20;
    int rank = is_planar ? 4 : MAX(rank_of(in, X), rank_of(in, GRID));
    check_sampling_modes(in);
    if (!expect_rank(in, X, 3, LIMIT_RANK) || !expect_rank(in, GRID, 3, LIMIT_RANK) || rank < 0 ||
        !expect_rank(in, X, rank, rank) || !expect_rank(in, GRID, rank, rank))
        return;

    struct dim *sizes =
        set_image(in, 0, layout, rank - 2, infer_input_dim(in, X, layout.channel_axis));
    for (int i = 0; i < rank - 2; i++)
        sizes[i] = infer_input_dim(in, GRID, i + 1);
    if (expect_same_dim(in, X, 0, GRID, 0, "batch size"))
        expect_equal(in, X, dim_const(rank - 2), GRID, infer_input_dim(in, GRID, -1),
                     "the number of coordinates");
}

static void infer_affine_grid(struct infer *in)
{
    enum { THETA, SIZE };
    int count;
    const struct dim *size = infer_input_list(in, SIZE, &count);
    if (!expect_rank(in, THETA, 3, 3) || !expect_rank(in, SIZE, 1, 1) || !size)
        return;
    if (count != 4 && count != 5) {
        fail_between(in, FAULT_SHAPE_MISMATCH, SIZE, NO_SLOT,
                     "size has %d value%s, expected 4 or 5", count, plural((uint64_t)count));
        return;
    }
    if (!expect_elements(in, SIZE, NO_SLOT, dim_const(0), dim_const(INT64_MAX)))
        return;
    struct dim *dims = infer_set_rank(in, 0, count);
    dims[0] = infer_either(size[0], infer_input_dim(in, THETA, 0));
    memcpy(dims + 1, size + 2, (size_t)(count - 2) * sizeof *dims);
    dims[count - 1] = dim_const(count - 2);
    EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, THETA, SIZE, size[0], dim_const(count - 2),
                 dim_const(count - 1));
}

static void infer_non_max_suppression(struct infer *in)
{
    enum { BOXES, SCORES, MOST, OVERLAP, THRESHOLD };
    struct dim boxes = infer_input_dim(in, BOXES, 1), batch = infer_input_dim(in, BOXES, 0);
    struct dim most = infer_has_input(in, MOST) ? infer_input_scalar(in, MOST) : dim_const(0);
    /* Exporters write INT64_MAX for no limit. */
    bool is_limited = dim_is_const(most) && most.constant < INT32_MAX;
    struct dim kept =
        is_limited ? dim_min(in->pool, boxes, dim_const(MAX(most.constant, 0))) : boxes;
    kept = dim_mul(in->pool, kept, dim_mul(in->pool, batch, infer_input_dim(in, SCORES, 1)));
    INFER_SHAPE(in, 0, infer_data_dependent(in, dim_const(0), kept), dim_const(3));

    if (!expect_attr_range(in, "center_point_box", 0, 1) ||
        !EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, BOXES, NO_SLOT, batch, boxes, dim_const(4)) ||
        !EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, SCORES, BOXES, batch, DIM_UNKNOWN, boxes))
        return;
    size_t count;
    const double *overlap = fact_reals(in->arena, infer_input(in, OVERLAP), &count);
    if (overlap && count == 1 && !(*overlap >= 0 && *overlap <= 1))
        fail_between(in, FAULT_INPUT_VALUE, OVERLAP, NO_SLOT,
                     "iou_threshold is %g, expected 0 to 1", *overlap);
}

static void infer_efficient_nms(struct infer *in)
{
    struct dim batch = infer_input_dim(in, 0, 0);
    int64_t most = 1;
    if (!read_positive(in, "max_output_boxes", &most))
        return;
    INFER_SHAPE(in, 0, batch, dim_const(1));
    INFER_SHAPE(in, 1, batch, dim_const(most), dim_const(4));
    INFER_SHAPE(in, 2, batch, dim_const(most));
    INFER_SHAPE(in, 3, batch, dim_const(most));
}

static void infer_image_decoder(struct infer *in)
{
    enum { GRAYSCALE = 2 };
    int format = infer_attr_choice(in, "pixel_format", WORDS("RGB", "BGR", "Grayscale"), 0);
    if (format < 0 || !expect_rank(in, X, 1, 1))
        return;
    struct dim height = infer_data_dependent(in, dim_const(0), DIM_UNKNOWN);
    struct dim width = infer_data_dependent(in, dim_const(0), DIM_UNKNOWN);
    INFER_SHAPE(in, 0, height, width, dim_const(format == GRAYSCALE ? 1 : 3));
}

static void infer_image_scaler(struct infer *in)
{
    int64_t biases = attr_length(in, "bias");
    struct dim channels = infer_input_dim(in, X, 1);
    infer_same_shape(in);
    if (expect_rank(in, X, 4, 4) && biases)
        REQUIRE_EQUAL(in, channels, dim_const(biases), FAULT_PARAMETER_SHAPE, X, NO_SLOT,
                      "bias has %" PRId64 " value%s, but %s has %s channels", biases,
                      plural((uint64_t)biases), operand_text(in, X), dim_text(in->pool, channels));
}

/* `border` is left, top, right, bottom; `scale`, if given, is the height and width to keep. */
static void infer_crop(struct infer *in)
{
    const int64_t *border, *scale;
    if (!expect_rank(in, X, 4, 4) || !read_list(in, "border", 4, 0, &border) ||
        !read_list(in, "scale", 2, 0, &scale) || !border)
        return;
    struct dim *sizes = set_image(in, 0, CHANNELS_FIRST, 2, infer_input_dim(in, X, 1));
    for (int i = 0; i < 2; i++) {
        struct dim rest = plus(in, infer_input_dim(in, X, 2 + i), -border[1 - i]);
        int64_t needed = scale ? scale[i] : border[3 - i];
        if (!REQUIRE(in, at_least(in, rest, needed), FAULT_WINDOW_TOO_LARGE, X, NO_SLOT,
                     "the crop needs a size of %s, but axis %d of %s is %s",
                     dim_text(in->pool, plus(in, dim_const(needed), border[1 - i])), 2 + i,
                     operand_text(in, X), dim_text(in->pool, infer_input_dim(in, X, 2 + i))))
            return;
        sizes[i] = scale ? dim_const(needed) : plus(in, rest, -needed);
    }
}

static void reorder(struct infer *in, struct layout from, struct layout to, struct dim channels)
{
    int rank = rank_of(in, X) - 2;
    if (rank < 0)
        return;
    struct dim *sizes = set_image(in, 0, to, rank, channels);
    for (int i = 0; i < rank; i++)
        sizes[i] = infer_input_dim(in, X, from.first_spatial + i);
}

static void infer_reorder_input(struct infer *in)
{
    struct dim channels = infer_input_dim(in, X, layout_of(in).channel_axis);

    /* Channels are padded to a block, of 4, 8 or 16 by the processor. */
    reorder(in, layout_of(in), CHANNELS_FIRST,
            dim_is(dim_divides(in->pool, dim_const(16), channels), 1) ? channels : DIM_UNKNOWN);
}

static void infer_reorder_output(struct infer *in)
{
    int64_t channels = 0;
    if (read_positive(in, "channels", &channels))
        reorder(in, CHANNELS_FIRST, layout_of(in), channels ? dim_const(channels) : DIM_UNKNOWN);
}

const struct shape_function shapes_vision[] = {
    {DOMAIN_ONNX, "AffineGrid", infer_affine_grid},
    {DOMAIN_ONNX, "Crop", infer_crop},
    {DOMAIN_ONNX, "EfficientNMS_TRT", infer_efficient_nms},
    {DOMAIN_ONNX, "GridSample", infer_grid_sample},
    {DOMAIN_ONNX, "ImageDecoder", infer_image_decoder},
    {DOMAIN_ONNX, "ImageScaler", infer_image_scaler},
    {DOMAIN_ONNX, "MaxRoiPool", infer_max_roi_pool},
    {DOMAIN_ONNX, "MultilevelCropAndResize_TRT", infer_pyramid_crop},
    {DOMAIN_ONNX, "NonMaxSuppression", infer_non_max_suppression},
    {DOMAIN_ONNX, "PyramidROIAlign_TRT", infer_pyramid_crop},
    {DOMAIN_ONNX, "RoiAlign", infer_roi_align},
    {DOMAIN_MICROSOFT, "CropAndResize", infer_crop_and_resize},
    {DOMAIN_MICROSOFT, "GridSample", infer_grid_sample},
    {DOMAIN_NCHWC, "ReorderInput", infer_reorder_input},
    {DOMAIN_NCHWC, "ReorderOutput", infer_reorder_output},
    {DOMAIN_NHWC, "GridSample", infer_grid_sample},
    {0},
};
