/* The linear models and support vector machines of ai.onnx.ml. */
#include "shapes/nn/samples.h"

enum { X };

/* The attribute is a matrix with that many rows and a column for each feature. */
static bool check_matrix(struct infer *in, const char *name, int64_t rows)
{
    int64_t length = attr_length(in, name);
    if (length == 0 || rows < 1)
        return true;
    if (length % rows) {
        infer_fail(in, FAULT_ATTRIBUTE_VALUE,
                   "%s has %" PRId64 " value%s, which do not make %" PRId64 " equal rows", name,
                   length, plural((uint64_t)length), rows);
        return false;
    }
    return REQUIRE(in, dim_eq(in->pool, feature_count(in), dim_const(length / rows)),
                   FAULT_PARAMETER_SHAPE, X, NO_SLOT, "%s has %s features, but %s is for %" PRId64,
                   operand_text(in, X), dim_text(in->pool, feature_count(in)), name, length / rows);
}

static void infer_linear_classifier(struct infer *in)
{
    int64_t labels = set_labels(in, "classlabels_ints"), rows = attr_length(in, "intercepts");
    /* One row of coefficients scores both of two classes. */
    int64_t columns = rows == 0 || (rows == 1 && labels == 2) ? labels : rows;
    if (set_scores(in, 1, columns < 0 ? DIM_UNKNOWN : dim_const(columns)))
        check_matrix(in, "coefficients", rows);
}

static void infer_linear_regressor(struct infer *in)
{
    int64_t targets = 1;
    if (read_positive(in, "targets", &targets) && set_scores(in, 0, dim_const(targets)))
        check_matrix(in, "coefficients", targets);
}

static bool check_kernel(struct infer *in)
{
    return infer_attr_choice(in, "kernel_type", WORDS("LINEAR", "POLY", "RBF", "SIGMOID"), 0) >= 0;
}

/* The number of support vectors, or -1 after a fault. */
static int64_t count_vectors(struct infer *in)
{
    int count = (int)MIN(attr_length(in, "vectors_per_class"), INT32_MAX);
    const int64_t *each;
    if (!read_list(in, "vectors_per_class", count, 0, &each))
        return -1;
    int64_t sum = 0;
    for (int i = 0; each && i < count; i++)
        sum += MIN(each[i], INT32_MAX);
    return sum;
}

static void infer_svm_classifier(struct infer *in)
{
    int64_t classes = set_labels(in, "classlabels_ints"), vectors = count_vectors(in);
    if (classes < 0 || vectors < 0)
        return;
    /* Without probabilities, support vectors score each pair of classes. */
    struct dim columns = dim_const(classes);
    if (vectors > 0 && attr_length(in, "prob_a") == 0)
        columns = classes > 2 ? over(in, times(in, columns, classes - 1), 2) : dim_const(2);
    if (!set_scores(in, 1, columns) || !check_kernel(in) ||
        !expect_same_length(in, FAULT_ATTRIBUTE_VALUE, "prob_b", "prob_a"))
        return;
    if (vectors > 0)
        check_matrix(in, "support_vectors", vectors);
    else
        check_matrix(in, "coefficients", classes);
}

static void infer_svm_regressor(struct infer *in)
{
    int64_t vectors = infer_attr_int(in, "n_supports", 0);
    if (set_scores(in, 0, dim_const(1)) && check_kernel(in))
        check_matrix(in, vectors > 0 ? "support_vectors" : "coefficients", MAX(vectors, 1));
}

const struct shape_function shapes_ml_predictors[] = {
    {DOMAIN_ML, "LinearClassifier", infer_linear_classifier},
    {DOMAIN_ML, "LinearRegressor", infer_linear_regressor},
    {DOMAIN_ML, "SVMClassifier", infer_svm_classifier},
    {DOMAIN_ML, "SVMRegressor", infer_svm_regressor},
    {0},
};
