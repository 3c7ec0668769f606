#include "format/text/map.h"

#include <stdlib.h>

static int compare_offset(const void *key, const void *mark)
{
    uint32_t a = *(const uint32_t *)key;
    uint32_t b = ((const struct text_mark *)mark)->offset;

    return (a > b) - (a < b);
}

static const struct text_mark *find_mark(const struct text_map *map, struct span span)
{
    if (!map || !map->marks)
        return NULL;
    return bsearch(&span.offset, map->marks, map->n_marks, sizeof *map->marks, compare_offset);
}

bool text_locate(const struct text_map *map, struct span span, struct text_range *range)
{
    const struct text_mark *mark = find_mark(map, span);

    if (mark)
        *range = mark->range;
    return mark;
}

bool text_locate_operand(const struct text_map *map, const struct node *node, bool is_output,
                         uint32_t slot, struct text_range *range)
{
    const struct text_mark *mark = find_mark(map, node->span);

    if (!mark || slot >= (is_output ? node->n_outputs : node->n_inputs))
        return false;
    *range = map->operands[(is_output ? mark->first_output : mark->first_input) + slot];
    return true;
}

bool text_locate_operator(const struct text_map *map, const struct node *node,
                          struct text_range *range)
{
    const struct text_mark *mark = find_mark(map, node->span);

    if (mark)
        *range = map->operands[mark->first_output + node->n_outputs];
    return mark;
}

bool text_is_elided(const struct text_map *map, struct span tensor)
{
    const struct text_mark *mark = find_mark(map, tensor);

    return mark && mark->is_elided;
}
