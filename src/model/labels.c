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
