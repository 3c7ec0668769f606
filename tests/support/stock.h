/* Models for tests of a front end, where it matters only how a check turns out. */
#pragma once

#include "harness.h"

/* Of the same length, in the text syntax and as protobuf. */
#define GOOD model_at(17, "g (float[N,2] x) => (float[N,2] y) { y = Add(x, x) }")
#define BROKEN model_at(17, "g (float[N,2] x) => (float[N,2] y) { y = Add(x, z) }")

/* A model whose `count` floats are in the file `data`, beside it. */
const char *with_external_data(const char *data, int64_t count);
/* Four floats, which are fine or hold a NaN. */
void write_data(const char *name, bool is_fine);
/* A model that takes minutes to check, and no room on the disk. */
void write_endless_model(const char *name);
