/* What the predictors of ai.onnx.ml share. Their input is [samples, features], or one sample. */
#pragma once

#include "shapes/expect.h"

struct dim sample_count(struct infer *in);
/* Unknown unless the input has rank 1 or 2. */
struct dim feature_count(struct infer *in);
/* Gives the output a row of scores for each sample, and checks the input and post_transform. */
bool set_scores(struct infer *in, uint32_t output, struct dim columns);
/* Gives the first output a label for each sample. Returns the number of labels, or -1. */
int64_t set_labels(struct infer *in, const char *integer_labels);

/* The element type of a list or tensor attribute; unknown if it is absent. */
enum dtype attr_dtype(const struct infer *in, const char *name);
/* That type is the one of `other`, such as "X". */
bool check_attr_dtype(struct infer *in, const char *name, const char *other, enum dtype wanted);
