#include "rules/common/casts.h"

#include <math.h>

/* The magnitude from which a value rounds beyond the type's largest; 0 if it is not watched. */
static double overflow_of(const struct node *node, enum dtype dtype)
{
    switch (dtype) {
    case DTYPE_FLOAT:
        return 0x1.ffffffp127;
    case DTYPE_BFLOAT16:
        return 0x1.ffp127;
    case DTYPE_FLOAT8E4M3FN:
        return node_attr_int(node, "saturate", 1) ? 0 : nextafter(464, INFINITY);
    case DTYPE_FLOAT8E4M3FNUZ:
        return node_attr_int(node, "saturate", 1) ? 0 : 248;
    case DTYPE_FLOAT8E5M2:
    case DTYPE_FLOAT8E5M2FNUZ:
        return node_attr_int(node, "saturate", 1) ? 0 : 61440;
    default:
        return 0;
    }
}

static void check_cast(struct lint *lint, const struct node *node)
{
    struct cast cast = cast_of(lint, node);
    double overflow = overflow_of(node, cast.to);

    if (overflow == 0 || cast.from == cast.to ||
        (cast.to == DTYPE_FLOAT && cast.from != DTYPE_DOUBLE))
        return;

    FOR_RUNS (frame, lint, node) {
        struct cast_input input = cast_input(lint, frame, node);
        double value = farthest_from_zero(&input.stats);

        if (fabs(value) >= overflow)
            report_cast(lint, node, &input, arena_printf(lint->arena, "%g", value),
                        arena_printf(lint->arena, "a %s that is not finite", dtype_name(cast.to)));
    }
}

const struct rule rule_float_overflow = {
    .name = "float-overflow",
    .severity = SEVERITY_WARNING,
    .summary =
        "A known value is too large for the float, bfloat16 or 8-bit float that it is cast to.",
    .why =
        "It becomes infinite or NaN. float's own lowest value, a common mask, is beyond bfloat16.",
    .help = "Use a value that the narrower type holds, or clip before the Cast.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (bfloat16[4] mask) => (bfloat16[4] y)\n"
               "<float fill = {-3.4028235e38}> {\n"
               "    narrow = Cast<to = 16>(fill)\n"
               "    y = Mul(mask, narrow)\n"
               "}\n",
    .check_node = check_cast,
    .traits = OP_CAST,
};
