/* The operators of ai.onnx.ml that prepare features and present results. */
#include "shapes/nn/samples.h"

enum { X };

static void infer_array_feature_extractor(struct infer *in)
{
    enum { INDICES = 1 };
    if (!expect_rank(in, X, 1, LIMIT_RANK))
        return;
    if (rank_of(in, X) == 1) /* Runtimes take a list for one sample. */
        INFER_SHAPE(in, 0, dim_const(1), count_of(in, INDICES));
    else
        set_last_dim(in, 0, X, count_of(in, INDICES));
    expect_elements(in, INDICES, X, dim_const(0), plus(in, infer_input_dim(in, X, -1), -1));
}

static void infer_cast_map(struct infer *in)
{
    static const enum dtype types[] = {DTYPE_FLOAT, DTYPE_STRING, DTYPE_INT64};
    int type = infer_attr_choice(in, "cast_to", WORDS("TO_FLOAT", "TO_STRING", "TO_INT64"), 0);
    int is_sparse = infer_attr_choice(in, "map_form", WORDS("DENSE", "SPARSE"), 0);
    int64_t length = 1;
    if (type < 0 || is_sparse < 0 || (is_sparse && !read_positive(in, "max_map", &length)))
        return;
    infer_set_dtype(in, 0, types[type]);
    INFER_SHAPE(in, 0, dim_const(1),
                is_sparse ? dim_const(length)
                          : infer_data_dependent(in, dim_const(0), DIM_UNKNOWN));
}

/* Strings become integers, and integers strings. */
static void swap_categories(struct infer *in)
{
    enum dtype dtype = infer_input(in, X)->dtype;
    infer_same_shape(in);
    if (dtype)
        infer_set_dtype(in, 0, dtype == DTYPE_STRING ? DTYPE_INT64 : DTYPE_STRING);
}

static void infer_category_mapper(struct infer *in)
{
    swap_categories(in);
    if (choose_attr(in, WORDS("cats_int64s")) == 0 && choose_attr(in, WORDS("cats_strings")) == 0)
        expect_same_length(in, FAULT_ATTRIBUTE_VALUE, "cats_int64s", "cats_strings");
}

static void infer_label_encoder(struct infer *in)
{
    if (in->node->op->signature->since < 2) {
        swap_categories(in);
        return;
    }
    const char *const *keys = WORDS("keys_strings", "keys_int64s", "keys_floats", "keys_tensor");
    const char *const *values =
        WORDS("values_strings", "values_int64s", "values_floats", "values_tensor");
    int key = choose_attr(in, keys), value = choose_attr(in, values);
    infer_same_shape(in);
    if (value < 0)
        return;
    enum dtype dtype = attr_dtype(in, values[value]);
    infer_set_dtype(in, 0, dtype);
    if (key < 0 || !check_attr_dtype(in, keys[key], "X", infer_input(in, X)->dtype) ||
        !expect_same_length(in, FAULT_ATTRIBUTE_VALUE, values[value], keys[key]) ||
        !check_attr_dtype(in, "default_tensor", values[value], dtype))
        return;
    if (infer_attr(in, "default_tensor") && attr_length(in, "default_tensor") != 1)
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "default_tensor has %" PRId64 " elements, expected 1",
                   attr_length(in, "default_tensor"));
}

static void infer_dict_vectorizer(struct infer *in)
{
    const char *const *names = WORDS("string_vocabulary", "int64_vocabulary");
    const struct fact *map = infer_input(in, X);
    int chosen = choose_attr(in, names);
    if (map->container)
        infer_set_dtype(in, 0, map->container->element.dtype);
    if (chosen >= 0 && check_attr_dtype(in, names[chosen], "the keys of X", map->dtype))
        INFER_SHAPE(in, 0, dim_const(1), dim_const(attr_length(in, names[chosen])));
}

static void infer_feature_vectorizer(struct infer *in)
{
    const int64_t *widths;
    if (!read_list(in, "inputdimensions", (int)in->node->n_inputs, 0, &widths))
        return;
    struct dim sum = widths ? dim_const(0) : DIM_UNKNOWN;
    for (uint32_t i = 0; widths && i < in->node->n_inputs; i++)
        sum = expect_rank(in, i, 1, LIMIT_RANK) ? plus(in, sum, widths[i]) : DIM_UNKNOWN;
    INFER_SHAPE(in, 0, sample_count(in), sum);
}

/* The attribute, if given, has one value for all features or one for each. */
static bool check_per_feature(struct infer *in, const char *name)
{
    int64_t length = attr_length(in, name);
    return length <= 1 || REQUIRE(in, dim_eq(in->pool, feature_count(in), dim_const(length)),
                                  FAULT_PARAMETER_SHAPE, X, NO_SLOT,
                                  "%s has %" PRId64 " values, but %s has %s features", name, length,
                                  operand_text(in, X), dim_text(in->pool, feature_count(in)));
}

static void infer_imputer(struct infer *in)
{
    const char *const *names = WORDS("imputed_value_floats", "imputed_value_int64s");
    int chosen = choose_attr(in, names);
    infer_same_shape(in);
    if (chosen >= 0)
        check_per_feature(in, names[chosen]);
}

static void infer_scaler(struct infer *in)
{
    infer_same_shape(in);
    if (check_per_feature(in, "offset") && check_per_feature(in, "scale") &&
        attr_length(in, "offset") && attr_length(in, "scale"))
        expect_same_length(in, FAULT_ATTRIBUTE_VALUE, "offset", "scale");
}

static void infer_normalizer(struct infer *in)
{
    infer_same_shape(in);
    if (infer_attr_choice(in, "norm", WORDS("MAX", "L1", "L2"), 0) >= 0)
        expect_rank(in, X, 1, 2);
}

static void infer_one_hot_encoder(struct infer *in)
{
    const char *const *names = WORDS("cats_strings", "cats_int64s");
    int chosen = choose_attr(in, names);
    if (chosen >= 0)
        append_dim(in, 0, X, dim_const(attr_length(in, names[chosen])));
}

static void infer_zip_map(struct infer *in)
{
    const char *const *names = WORDS("classlabels_strings", "classlabels_int64s");
    int chosen = choose_attr(in, names);
    if (chosen < 0)
        return;
    struct fact score = fact_of_tensor_type(DTYPE_FLOAT);
    struct fact map = fact_of_container(in->arena, TYPE_MAP, &score, DIM_UNKNOWN, NULL);
    map.dtype = attr_dtype(in, names[chosen]);
    *infer_output(in, 0) =
        fact_of_container(in->arena, TYPE_SEQUENCE, &map, sample_count(in), NULL);

    int64_t labels = attr_length(in, names[chosen]);
    if (expect_rank(in, X, 1, 2))
        REQUIRE_EQUAL(in, feature_count(in), dim_const(labels), FAULT_PARAMETER_SHAPE, X, NO_SLOT,
                      "%s has %" PRId64 " label%s, but %s has %s scores for each sample",
                      names[chosen], labels, plural((uint64_t)labels), operand_text(in, X),
                      dim_text(in->pool, feature_count(in)));
}

const struct shape_function shapes_ml_features[] = {
    {DOMAIN_ML, "ArrayFeatureExtractor", infer_array_feature_extractor},
    {DOMAIN_ML, "Binarizer", infer_same_shape},
    {DOMAIN_ML, "CastMap", infer_cast_map},
    {DOMAIN_ML, "CategoryMapper", infer_category_mapper},
    {DOMAIN_ML, "DictVectorizer", infer_dict_vectorizer},
    {DOMAIN_ML, "FeatureVectorizer", infer_feature_vectorizer},
    {DOMAIN_ML, "Imputer", infer_imputer},
    {DOMAIN_ML, "LabelEncoder", infer_label_encoder},
    {DOMAIN_ML, "Normalizer", infer_normalizer},
    {DOMAIN_ML, "OneHotEncoder", infer_one_hot_encoder},
    {DOMAIN_ML, "Scaler", infer_scaler},
    {DOMAIN_ML, "ZipMap", infer_zip_map},
    {0},
};
