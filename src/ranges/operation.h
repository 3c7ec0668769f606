/* Element-wise operators as functions of extents. */
#pragma once

#include "ranges/calls.h"
#include "ranges/extent.h"

/* clang-format off */
#define OPERATIONS(X)                                                                              \
    X(Abs) X(Acos) X(Acosh) X(Add) X(And) X(Asin) X(Asinh) X(Atan) X(Atanh) X(BiasGelu) X(Cast)   \
    X(CastLike) X(Ceil) X(Celu) X(Clip) X(Cos) X(Cosh) X(DequantizeLinear) X(Div) X(Dropout)       \
    X(Elu) X(Equal) X(Erf) X(Exp) X(FastGelu) X(Floor) X(Gelu) X(Greater) X(GreaterOrEqual)        \
    X(HardSigmoid) X(HardSwish) X(LeakyRelu) X(Less) X(LessOrEqual) X(Log) X(Max) X(Mean) X(Min)   \
    X(Mish) X(Mod) X(Mul) X(Neg) X(Not) X(Or) X(PRelu) X(Pow) X(QuantizeLinear) X(QuickGelu)       \
    X(Reciprocal) X(Relu) X(Round) X(Selu) X(Sigmoid) X(Sign) X(Sin) X(Sinh) X(Softplus)           \
    X(Softsign) X(Sqrt) X(Sub) X(Sum) X(Swish) X(Tan) X(Tanh) X(ThresholdedRelu) X(Where) X(Xor)
/* clang-format on */

#define AS_ENUM(name) DO_##name,
enum operation_code { OPERATIONS(AS_ENUM) DO_NOTHING };
#undef AS_ENUM

/* Operators with more operands than this are left unknown. */
enum { MOST_OPERANDS = 16 };

struct operation {
    enum operation_code code; /* DO_NOTHING for any other operator. */
    uint32_t n_operands;      /* The leading inputs that it reads. */
    enum dtype dtype;         /* Of the result. */
    double alpha, beta;       /* Its attributes. */
};

static inline bool operation_is_bound(enum operation_code code)
{
    return code == DO_Clip || code == DO_Min || code == DO_Max;
}

struct operation operation_of(const struct frame *frame, const struct node *node, enum dtype dtype);
/* What an operand that is left out stands for. */
double operation_default(const struct operation *operation, uint32_t slot);
/* Before rounding to the result's type. */
struct extent operation_apply(const struct operation *op, const struct extent *x);
/* The numbers that its first operand may hold without giving NaN. */
struct extent operation_domain(enum operation_code code);
