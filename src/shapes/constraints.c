#include "shapes/constraints.h"

#include "base/buffer.h"
#include "model/describe.h"

enum { FORM_OPEN = -1 };

static int wrapped_form(const struct fact *outer, int inner)
{
    if (outer->kind == TYPE_SEQUENCE && inner == FORM_MAP_FROM_INT64)
        return FORM_SEQUENCE_OF_MAP_FROM_INT64;
    if (outer->kind == TYPE_SEQUENCE && inner == FORM_MAP_FROM_STRING)
        return FORM_SEQUENCE_OF_MAP_FROM_STRING;
    if (outer->kind == TYPE_OPTIONAL && inner == FORM_SEQUENCE)
        return FORM_OPTIONAL_SEQUENCE;
    if (inner != FORM_TENSOR)
        return FORM_OPEN;
    if (outer->kind != TYPE_MAP)
        return outer->kind == TYPE_SEQUENCE ? FORM_SEQUENCE : FORM_OPTIONAL;
    if (outer->dtype == DTYPE_INT64)
        return FORM_MAP_FROM_INT64;
    return outer->dtype == DTYPE_STRING ? FORM_MAP_FROM_STRING : FORM_OPEN;
}

/* FORM_OPEN if the type is unknown, or is one that the tables cannot express. */
static int form_of(const struct fact *fact, enum dtype *dtype)
{
    *dtype = fact->dtype;
    if (fact->kind == TYPE_TENSOR)
        return FORM_TENSOR;
    if (fact->container)
        return wrapped_form(fact, form_of(&fact->container->element, dtype));
    return fact->kind == TYPE_SPARSE ? FORM_SPARSE : FORM_OPEN;
}

/* A bit for each form that allows some element type. */
static uint32_t allowed_forms(const struct op_constraint *constraint)
{
    uint32_t forms = 0;

    for (int form = 0; form < FORM_COUNT; form++)
        forms |= (uint32_t)(constraint->allowed[form] != 0) << form;
    return forms;
}

static bool only_tensors(const struct op_constraint *constraint)
{
    uint32_t others = 0;

    for (int form = FORM_TENSOR + 1; form < FORM_COUNT; form++)
        others |= constraint->allowed[form];
    return constraint->allowed[FORM_TENSOR] && !others;
}

bool constraint_allows_form(const struct op_constraint *constraint, const struct fact *fact)
{
    enum dtype dtype;
    int form = form_of(fact, &dtype);

    if (form == FORM_OPEN)
        return !fact->container || !only_tensors(constraint);
    if (dtype ? constraint->allowed[form] >> dtype & 1 : constraint->allowed[form])
        return true;
    return !allowed_forms(constraint);
}

const char *constraint_expectation(struct arena *arena, const struct op_constraint *constraint,
                                   const struct fact *fact)
{
    enum dtype dtype;
    int own = form_of(fact, &dtype);

    if (own != FORM_OPEN && constraint->allowed[own])
        return form_text(arena, (enum type_form)own,
                         dtype_choices_text(arena, constraint->allowed[own]));

    struct buffer text = {.arena = arena};
    size_t count = (size_t)__builtin_popcount(allowed_forms(constraint)), index = 0;
    for (int form = 0; form < FORM_COUNT; form++) {
        if (constraint->allowed[form]) {
            buffer_separate(&text, index++, count, " or ");
            buffer_puts(&text, form_text(arena, (enum type_form)form,
                                         form == FORM_TENSOR ? "a tensor" : "..."));
        }
    }
    return buffer_text(&text);
}

struct fact constraint_implied_type(struct arena *arena, const struct op_constraint *constraint)
{
    uint32_t forms = only_tensors(constraint) ? 1U << FORM_TENSOR : allowed_forms(constraint);

    if (forms != 1U << FORM_TENSOR && forms != 1U << FORM_SEQUENCE)
        return FACT_UNKNOWN;

    uint32_t dtypes = constraint->allowed[__builtin_ctz(forms)];
    struct fact tensor = fact_of_tensor_type(
        dtypes & (dtypes - 1) ? DTYPE_UNKNOWN : (enum dtype)__builtin_ctz(dtypes));
    if (forms == 1U << FORM_TENSOR)
        return tensor;
    return fact_of_container(arena, TYPE_SEQUENCE, &tensor, DIM_UNKNOWN, NULL);
}
