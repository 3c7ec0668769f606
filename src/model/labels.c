#include "model/labels.h"

#include "base/buffer.h"

const char *scope_label(struct arena *arena, const struct graph *graph)
{
    if (graph->owner)
        return arena_printf(arena, "the %s of %s", graph->owner_attr->name->text,
                            node_label(arena, graph->owner));
    return graph->function
               ? arena_printf(arena, "function '%s'", graph_path(arena, graph->function->body))
               : "the graph";
}

const char *dtype_choices_text(struct arena *arena, uint32_t dtypes)
{
    struct buffer text = {.arena = arena};
    size_t index = 0;

    for (enum dtype dtype = DTYPE_FLOAT; dtype < DTYPE_COUNT; dtype++) {
        if (!(dtypes >> dtype & 1))
            continue;
        buffer_separate(&text, index++, (size_t)__builtin_popcount(dtypes), " or ");
        buffer_puts(&text, dtype_name(dtype));
    }
    return buffer_text(&text);
}

const char *form_text(struct arena *arena, enum type_form form, const char *element)
{
    static const struct {
        const char *before, *after;
    } words[FORM_COUNT] = {
        [FORM_TENSOR] = {"", ""},
        [FORM_SEQUENCE] = {"seq(", ")"},
        [FORM_OPTIONAL] = {"optional(", ")"},
        [FORM_OPTIONAL_SEQUENCE] = {"optional(seq(", "))"},
        [FORM_SPARSE] = {"sparse_tensor(", ")"},
        [FORM_MAP_FROM_INT64] = {"map(int64, ", ")"},
        [FORM_MAP_FROM_STRING] = {"map(string, ", ")"},
        [FORM_SEQUENCE_OF_MAP_FROM_INT64] = {"seq(map(int64, ", "))"},
        [FORM_SEQUENCE_OF_MAP_FROM_STRING] = {"seq(map(string, ", "))"},
    };

    return arena_printf(arena, "%s%s%s", words[form].before, element, words[form].after);
}

const char *constraint_text(struct arena *arena, const struct op_constraint *constraint)
{
    struct buffer text = {.arena = arena};

    for (enum type_form form = 0; form < FORM_COUNT; form++)
        if (constraint->allowed[form])
            buffer_printf(
                &text, "%s%s", text.length ? "; " : "",
                form_text(arena, form, dtype_choices_text(arena, constraint->allowed[form])));
    return buffer_text(&text);
}
