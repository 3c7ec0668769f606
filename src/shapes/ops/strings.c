/* Operators on strings and tokens. */
#include "shapes/expect.h"

enum { X };

static void infer_string_concat(struct infer *in)
{
    infer_broadcast_inputs(in, 0, (const uint32_t[]){0, 1}, 2);
}

static void infer_string_split(struct infer *in)
{
    int64_t splits = infer_attr_int(in, "maxsplit", -1);
    struct dim most = splits < 0 ? DIM_UNKNOWN : plus(in, dim_const(splits), 1);
    append_dim(in, 0, X, infer_data_dependent(in, dim_const(0), most));
    infer_copy_shape(in, 1, X);
}

static void infer_string_normalizer(struct infer *in)
{
    struct dim words = infer_input_dim(in, X, -1), one = dim_const(1);
    infer_attr_choice(in, "case_change_action", WORDS("NONE", "LOWER", "UPPER"), 0);
    if (!expect_rank(in, X, 1, 2) ||
        (rank_of(in, X) == 2 && !EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, X, NO_SLOT, one, words)))
        return;
    /* If no word is left, an empty string takes their place. */
    words = dim_max(in->pool, words, one);
    set_last_dim(in, 0, X,
                 attr_length(in, "stopwords") ? infer_data_dependent(in, one, words) : words);
}

/* The pool holds all 1-grams, then all 2-grams and so on; ngram_counts says where each run starts.
 */
static bool count_ngrams(struct infer *in, const char *pool, int64_t *total)
{
    int count;
    const int64_t *starts = infer_attr_ints(in, "ngram_counts", &count);
    int64_t size = attr_length(in, pool);
    *total = 0;
    for (int i = 0; i < count; i++) {
        int64_t end = i + 1 < count ? starts[i + 1] : size;
        if (starts[i] < 0 || starts[i] > end || end > size || (end - starts[i]) % (i + 1)) {
            infer_fail(in, FAULT_ATTRIBUTE_VALUE,
                       "ngram_counts is %s, which does not divide the %" PRId64
                       " items of %s into whole %d-grams",
                       text_of_ints(in->arena, starts, (size_t)count), size, pool, i + 1);
            return false;
        }
        *total += (end - starts[i]) / (i + 1);
    }
    return true;
}

static void check_ngrams(struct infer *in, int n_indexes)
{
    const char *const *pools = WORDS("pool_strings", "pool_int64s");
    int64_t shortest = 1, ngrams;
    int pool = choose_attr(in, pools);
    if (pool < 0 || infer_attr_choice(in, "mode", WORDS("TF", "IDF", "TFIDF"), 0) < 0 ||
        !read_positive(in, "min_gram_length", &shortest) ||
        !expect_attr_range(in, "max_gram_length", shortest, INT64_MAX) ||
        !expect_attr_range(in, "max_skip_count", 0, INT64_MAX) ||
        !count_ngrams(in, pools[pool], &ngrams))
        return;
    if (ngrams > n_indexes)
        infer_fail(in, FAULT_ATTRIBUTE_VALUE,
                   "ngram_indexes has %d value%s, but %s has %" PRId64 " n-grams", n_indexes,
                   plural((uint64_t)n_indexes), pools[pool], ngrams);
    else if (attr_length(in, "weights"))
        expect_same_length(in, FAULT_ATTRIBUTE_VALUE, "weights", "ngram_indexes");
}

static void infer_tfidf(struct infer *in)
{
    int count = (int)MIN(attr_length(in, "ngram_indexes"), INT32_MAX);
    const int64_t *indexes;
    int64_t last = -1;
    if (!expect_rank(in, X, 1, 2) || !read_list(in, "ngram_indexes", count, 0, &indexes))
        return;
    for (int i = 0; indexes && i < count; i++)
        last = MAX(last, indexes[i]);
    set_last_dim(in, 0, X, plus(in, dim_const(last), 1));
    check_ngrams(in, count);
}

static void infer_tokenizer(struct infer *in)
{
    if (expect_attr_range(in, "mincharnum", 1, INT64_MAX) && expect_rank(in, X, 1, 2))
        append_dim(in, 0, X, infer_data_dependent(in, dim_const(0), DIM_UNKNOWN));
}

static void infer_murmur_hash(struct infer *in)
{
    infer_set_dtype(in, 0, infer_attr_int(in, "positive", 1) == 1 ? DTYPE_UINT32 : DTYPE_INT32);
    infer_same_shape(in);
}

const struct shape_function shapes_strings[] = {
    {DOMAIN_ONNX, "RegexFullMatch", infer_same_shape},
    {DOMAIN_ONNX, "StringConcat", infer_string_concat},
    {DOMAIN_ONNX, "StringNormalizer", infer_string_normalizer},
    {DOMAIN_ONNX, "StringSplit", infer_string_split},
    {DOMAIN_ONNX, "TfIdfVectorizer", infer_tfidf},
    {DOMAIN_MICROSOFT, "MurmurHash3", infer_murmur_hash},
    {DOMAIN_MICROSOFT, "Tokenizer", infer_tokenizer},
    {0},
};
