#include "harness.h"

static const struct shape_case reads_text_cases[] = {
    {20, "string[N,1] a, string[3] b", "y = StringConcat(a, b)", "string[N,3]"},
    {20, "string[N] a", "y, n = StringSplit(a)", "string[N,n0], int64[N]"},
    {13, "string[1,N] a", "y = StringNormalizer(a)", "string[1,N]"},
    {13, "string[N] a", "y = StringNormalizer<stopwords=[\"a\"]>(a)", "string[n0]"},
    {13, "string[2,3] a", "y = StringNormalizer(a)",
     "error[shape-mismatch] X has shape [2,3], expected [1,3]"},
    {13, "string[N] a", "y = com.microsoft.Tokenizer<mark=0, mincharnum=1, pad_value=\"#\">(a)",
     "string[N,n0]"},
    {13, "int64[N,S] a",
     "y = TfIdfVectorizer<mode=\"TF\", min_gram_length=1, max_gram_length=2, max_skip_count=0, "
     "ngram_counts=[0,2], ngram_indexes=[0,1,4], pool_int64s=[1,2,1,2]>(a)",
     "float[N,5]"},
    {13, "int64[3] a",
     "y = TfIdfVectorizer<mode=\"TF\", min_gram_length=1, max_gram_length=2, max_skip_count=0, "
     "ngram_counts=[0,1], ngram_indexes=[0,1,4], pool_int64s=[1,2,1,2]>(a)",
     "error[attribute-value] ngram_counts is [0,1], which does not divide the 4 items of "
     "pool_int64s into whole 2-grams"},
};

START_TEST(reads_text)
{
    assert_shape_case(&reads_text_cases[_i]);
}
END_TEST

SUITE(strings)
{
    ADD_TABLE(reads_text, reads_text_cases);
}
