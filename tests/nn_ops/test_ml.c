#include "harness.h"

static const struct shape_case prepares_features_cases[] = {
    {13, "float[N,9] x, int64[2] i = {0, 8}", "y = ai.onnx.ml.ArrayFeatureExtractor(x, i)",
     "float[N,2]"},
    {13, "float[9] x, int64[N,1] i", "y = ai.onnx.ml.ArrayFeatureExtractor(x, i)", "float[1,N]"},
    {13, "float[1,9] x, int64[1] i = {9}", "y = ai.onnx.ml.ArrayFeatureExtractor(x, i)",
     "error[index-out-of-range] Y holds 9, expected 0 to 8 for X [1,9]"},
    {13, "map(int64, float) m",
     "y = ai.onnx.ml.CastMap<cast_to=\"TO_INT64\", map_form=\"SPARSE\", max_map=5>(m)",
     "int64[1,5]"},
    {13, "map(string, double) m",
     "y = ai.onnx.ml.DictVectorizer<string_vocabulary=[\"a\",\"b\"]>(m)", "double[1,2]"},
    {13, "string[N] x", "y = ai.onnx.ml.CategoryMapper<cats_int64s=[1], cats_strings=[\"a\"]>(x)",
     "int64[N]"},
    {13, "string[N] x", "y = ai.onnx.ml.CategoryMapper<cats_int64s=[1,2], cats_strings=[\"a\"]>(x)",
     "error[attribute-value] cats_int64s has 2 values, but cats_strings has 1"},
    {13, "int64[N] x", "y = ai.onnx.ml.LabelEncoder<keys_int64s=[1], values_tensor=int16[1]{4}>(x)",
     "int16[N]"},
    {13, "int64[N] x", "y = ai.onnx.ml.LabelEncoder<keys_strings=[\"a\"], values_int64s=[4]>(x)",
     "error[type-mismatch] keys_strings holds string, expected int64 like X"},
    {13, "float[N,2] a, float[N,3] b",
     "y = ai.onnx.ml.FeatureVectorizer<inputdimensions=[2,3]>(a, b)", "float[N,5]"},
    {13, "float[N,3] x", "y = ai.onnx.ml.Scaler<offset=[1.0,2.0], scale=[1.0,2.0]>(x)",
     "error[parameter-shape] offset has 2 values, but X [N,3] has 3 features"},
    {13, "float[N,3] x", "y = ai.onnx.ml.Imputer<imputed_value_floats=[1.0]>(x)", "float[N,3]"},
    {13, "int64[N] x", "y = ai.onnx.ml.OneHotEncoder<cats_int64s=[1,2,3]>(x)", "float[N,3]"},
    {13, "int64[N] x", "y = ai.onnx.ml.OneHotEncoder(x)",
     "error[operator-arguments] OneHotEncoder needs the attribute cats_strings or cats_int64s"},
    {13, "int64[N] x", "y = ai.onnx.ml.OneHotEncoder<cats_int64s=[1], cats_strings=[\"a\"]>(x)",
     "error[operator-arguments] cats_strings and cats_int64s are both given, expected only one"},
    {13, "float[N,2] x", "y = ai.onnx.ml.ZipMap<classlabels_strings=[\"a\",\"b\"]>(x)",
     "seq(map(string, float[...]))"},
    {13, "float[N,3] x", "y = ai.onnx.ml.ZipMap<classlabels_int64s=[0,1]>(x)",
     "error[parameter-shape] classlabels_int64s has 2 labels, but X [N,3] has 3 scores for each "
     "sample"},
};

START_TEST(prepares_features)
{
    assert_shape_case(&prepares_features_cases[_i]);
}
END_TEST

static const struct shape_case predicts_cases[] = {
    {13, "float[N,2] x",
     "y, z = ai.onnx.ml.LinearClassifier<classlabels_strings=[\"a\",\"b\"], "
     "coefficients=[1.0,2.0], intercepts=[0.0]>(x)",
     "string[N], float[N,2]"},
    {13, "float[2] x", "y = ai.onnx.ml.LinearRegressor<coefficients=[1.0,2.0]>(x)", "float[1,1]"},
    {13, "float[N,3] x", "y = ai.onnx.ml.LinearRegressor<coefficients=[1.0,2.0]>(x)",
     "error[parameter-shape] X [N,3] has 3 features, but coefficients is for 2"},
    {13, "float[N,1] x", "y = ai.onnx.ml.LinearRegressor<targets=2, coefficients=[1.0,2.0,3.0]>(x)",
     "error[attribute-value] coefficients has 3 values, which do not make 2 equal rows"},
    {13, "float[N,1] x",
     "y, z = ai.onnx.ml.SVMClassifier<classlabels_ints=[0,1,2,3], vectors_per_class=[1,1,1,1], "
     "support_vectors=[1.0,2.0,3.0,4.0]>(x)",
     "int64[N], float[N,6]"},
    {13, "float[N,3] x", "y = ai.onnx.ml.SVMRegressor<n_supports=2, support_vectors=[1.0,2.0]>(x)",
     "error[parameter-shape] X [N,3] has 3 features, but support_vectors is for 1"},
};

START_TEST(predicts)
{
    assert_shape_case(&predicts_cases[_i]);
}
END_TEST

SUITE(ml)
{
    ADD_TABLE(prepares_features, prepares_features_cases);
    ADD_TABLE(predicts, predicts_cases);
}
