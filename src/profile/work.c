#include "profile/work.h"

struct dim output_count(struct infer *in, uint32_t slot)
{
    return fact_count(in->pool, infer_output(in, slot));
}

static struct work steps(struct dim count)
{
    return (struct work){dim_const(0), count};
}

static struct work no_work(struct infer *in, int unused)
{
    (void)in, (void)unused;
    return steps(dim_const(0));
}

static struct work per_output(struct infer *in, int each)
{
    return steps(times(in, output_count(in, 0), each));
}

static struct work per_input(struct infer *in, int each)
{
    return steps(times(in, count_of(in, 0), each));
}

/* One step for each operand but the first, and `extra` more. */
static struct work per_operand(struct infer *in, int extra)
{
    return steps(times(in, output_count(in, 0), (int64_t)in->node->n_inputs - 1 + extra));
}

static struct work pool(struct infer *in, int unused)
{
    int rank;
    const int64_t *kernel = infer_attr_ints(in, "kernel_shape", &rank);
    struct dim count = output_count(in, 0);
    (void)unused;
    for (int i = 0; i < rank; i++)
        count = times(in, count, kernel[i]);
    return steps(count);
}

/* Squares summed over a run of channels, then a scale, an offset, a power and a division. */
static struct work local_response(struct infer *in, int unused)
{
    (void)unused;
    struct dim each = plus(in, dim_const(infer_attr_int(in, "size", 1)), 5);
    return steps(dim_mul(in->pool, output_count(in, 0), each));
}

/* One step for each neighbour that an output element is blended from. */
static struct work blend(struct infer *in, const char *mode, int axes)
{
    int taps = strstr(mode, "cubic") ? 4 : strstr(mode, "linear") ? 2 : 0;
    struct dim count = taps && axes ? output_count(in, 0) : dim_const(0);
    for (int i = 0; i < axes; i++)
        count = times(in, count, taps);
    return steps(taps && rank_of(in, 0) < 0 ? DIM_UNKNOWN : count);
}

static struct work resize(struct infer *in, int unused)
{
    const struct fact *y = infer_output(in, 0);
    const char *mode = infer_attr_text(in, "mode", "nearest");
    int axes = 0;
    (void)unused;
    for (int i = 0; i < y->rank; i++)
        axes += !dim_same(y->dims[i], infer_input_dim(in, 0, i));
    return blend(in, mode, y->rank < 0 ? 1 : axes);
}

static struct work grid_sample(struct infer *in, int unused)
{
    (void)unused;
    return blend(in, infer_attr_text(in, "mode", "linear"), rank_of(in, 0) - 2);
}

static const struct cost_model element_costs[] = {
    /* These make, move or convert elements, or only run other nodes. */
    {" Constant ConstantOfShape EyeLike Range Shape Size Identity Cast CastLike BitCast Dropout "
     "Reshape Flatten Squeeze Unsqueeze ExpandDims Transpose Concat Split Slice DynamicSlice Pad "
     "Crop CenterCropPad Tile Expand Trilu OneHot Compress Gather GatherElements GatherND "
     "TorchEmbedding Scatter ScatterElements ScatterND TensorScatter DepthToSpace SpaceToDepth "
     "ReverseSequence MaxUnpool UnfoldTensor RemovePadding RestorePadding ReorderInput "
     "ReorderOutput MemcpyFromHost MemcpyToHost If Loop Scan SequenceMap SequenceAt "
     "SequenceConstruct SequenceEmpty SequenceErase SequenceInsert SequenceLength "
     "ConcatFromSequence SplitToSequence Optional OptionalGetElement OptionalHasElement ZipMap "
     "ArrayFeatureExtractor FeatureVectorizer DictVectorizer CastMap CategoryMapper LabelEncoder "
     "OneHotEncoder ",
     no_work, 0},
    {" Abs Neg Sign Ceil Floor Round Reciprocal Sqrt Exp Log Erf Sin Cos Tan Asin Acos Atan Sinh "
     "Cosh Tanh Asinh Acosh Atanh IsInf IsNaN Not BitwiseNot Add Sub Mul Div Mod Pow And Or Xor "
     "BitShift BitwiseAnd BitwiseOr BitwiseXor Equal Less LessOrEqual Greater GreaterOrEqual Where "
     "Clip Relu LeakyRelu PRelu ThresholdedRelu Elu Celu Selu Gelu QuickGelu Sigmoid HardSigmoid "
     "HardSwish Swish Mish Softplus Softsign Shrink Scale ScaledTanh ParametricSoftplus CumSum "
     "CumProd Hardmax Binarizer Imputer MulInteger QLinearAdd QLinearMul QLinearLeakyRelu "
     "QLinearSigmoid QLinearWhere QLinearConcat RandomNormal RandomNormalLike RandomUniform "
     "RandomUniformLike Bernoulli HannWindow HammingWindow BlackmanWindow ",
     per_output, 1},
    {" BatchNormalization QuantizeLinear DequantizeLinear GatherBlockQuantized Affine ImageScaler "
     "Scaler BiasAdd ",
     per_output, 2},
    {" LpNormalization Normalizer RotaryEmbedding ", per_output, 3},
    {" RMSNormalization SimplifiedLayerNormalization DynamicQuantizeLinear BiasSplitGelu ",
     per_output, 4},
    {" Softmax LogSoftmax QLinearSoftmax ", per_output, SOFTMAX_STEPS},
    {" SkipSimplifiedLayerNormalization MeanVarianceNormalization ", per_output, 5},
    {" LayerNormalization InstanceNormalization GroupNormalization GroupNorm ", per_output, 7},
    {" SkipLayerNormalization SkipGroupNorm ", per_output, 8},
    {" EmbedLayerNormalization QEmbedLayerNormalization ", per_output, 9},
    {" Sum Min Max ", per_operand, 0},
    {" Mean BiasGelu FastGelu ", per_operand, 1},
    {" ReduceSum ReduceMean ReduceProd ReduceMin ReduceMax ReduceLogSum ReduceSumInteger ArgMax "
     "ArgMin QLinearReduceMean NonZero TopK Col2Im GlobalAveragePool GlobalMaxPool "
     "QLinearGlobalAveragePool ",
     per_input, 1},
    {" ReduceL1 ReduceL2 ReduceSumSquare ReduceLogSumExp GlobalLpPool ", per_input, 2},
    {" SoftmaxCrossEntropyLoss ", per_input, SOFTMAX_STEPS},
    {" MaxPool AveragePool LpPool NhwcMaxPool MaxpoolWithMask QLinearAveragePool ", pool, 0},
    {" LRN ", local_response, 0},
    {" Resize Upsample ", resize, 0},
    {" GridSample ", grid_sample, 0},
    {0},
};

static const struct cost_model *find(const struct cost_model *model, const char *name)
{
    size_t length = strlen(name);
    for (; model->ops; model++)
        for (const char *at = model->ops; (at = strstr(at, name)); at++)
            if (at[-1] == ' ' && at[length] == ' ')
                return model;
    return NULL;
}

const struct cost_model *cost_model_of(const struct op_signature *signature)
{
    const struct cost_model *model = find(product_costs, signature->name);
    return model ? model : find(element_costs, signature->name);
}
