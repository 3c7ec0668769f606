/* Models that the client's tests share. */
#pragma once

#include "harness.h"

#define HEADER "<ir_version: 8, opset_import: [\"\" : 17]>\n"
#define CLEAN HEADER "g (float[n,4] x) => (float[n,4] y) { y = Relu(x) }"
#define SUSPECT HEADER "g (float[n,4] x, float spare) => (float[n,4] y) { y = Relu(x) }"
#define BROKEN HEADER "g (float[n,4] x, float[3] b) => (float[n,4] y) { [add] y = Add(x, b) }"
