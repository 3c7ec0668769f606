/* Finds the shape function of an operator among the files of shapes/ops. */
#include "shapes/infer.h"

#define ENTRY(stem) extern const struct shape_function shapes_##stem[];
#include "shape_families.inc"
#undef ENTRY

static const struct shape_function *const families[] = {
#define ENTRY(stem) shapes_##stem,
#include "shape_families.inc" // NOLINT(readability-duplicate-include)
    NULL,
};

const struct shape_function *shape_function_of(const struct op_signature *signature)
{
    for (const struct shape_function *const *family = families; *family; family++)
        for (const struct shape_function *entry = *family; entry->infer; entry++)
            if (memcmp(entry->op, signature->name, sizeof entry->op) == 0 &&
                entry->domain == signature->domain)
                return entry;
    return NULL;
}
