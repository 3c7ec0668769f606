/* Setting attributes. One that has no span is written from its values. */
#include "edit/state.h"

/* Leaves room for one more. The old list stays as it is, since callers may be reading it. */
static struct node *without_attr(struct edit *edit, const struct node *node, const char *name)
{
    struct node *own = edit_own(edit, node);
    struct attr *attrs = NEW_ARRAY(edit->arena, struct attr, own->n_attrs + 1);
    uint16_t count = 0;

    for (uint32_t i = 0; i < own->n_attrs; i++)
        if (!name_is(own->attrs[i].name, name))
            attrs[count++] = own->attrs[i];
    own->attrs = attrs;
    own->n_attrs = count;
    return own;
}

void edit_remove_attr(struct edit *edit, const struct node *node, const char *name)
{
    if (node_attr(node_state(edit, node)->now, name))
        without_attr(edit, node, name);
}

void edit_put_attr(struct edit *edit, const struct node *node, struct attr attr)
{
    struct node *own = without_attr(edit, node, attr.name->text);

    own->attrs[own->n_attrs++] = attr;
}

static void set_values(struct edit *edit, const struct node *node, const char *name,
                       enum attr_type type, const void *values, size_t count, size_t size)
{
    edit_put_attr(edit, node,
                  (struct attr){.name = names_intern_text(&edit->model->names, name),
                                .declared_type = type,
                                .type = type,
                                .fields = (uint16_t)(1 << type),
                                .count = (uint32_t)count,
                                .ints = arena_copy(edit->arena, values, count, size)});
}

void edit_set_int(struct edit *edit, const struct node *node, const char *name, int64_t value)
{
    set_values(edit, node, name, ATTR_INT, &value, 1, sizeof value);
}

void edit_set_ints(struct edit *edit, const struct node *node, const char *name,
                   const int64_t *values, size_t count)
{
    set_values(edit, node, name, ATTR_INTS, values, count, sizeof *values);
}

void edit_set_float(struct edit *edit, const struct node *node, const char *name, float value)
{
    set_values(edit, node, name, ATTR_FLOAT, &value, 1, sizeof value);
}

void edit_set_floats(struct edit *edit, const struct node *node, const char *name,
                     const float *values, size_t count)
{
    set_values(edit, node, name, ATTR_FLOATS, values, count, sizeof *values);
}

void edit_set_text(struct edit *edit, const struct node *node, const char *name, const char *text)
{
    const struct name *value = names_intern_text(&edit->model->names, text);

    set_values(edit, node, name, ATTR_STRING, &value, 1, sizeof value);
}

void edit_set_tensor(struct edit *edit, const struct node *node, const char *name,
                     const struct tensor *tensor)
{
    set_values(edit, node, name, ATTR_TENSOR, &tensor, 1, sizeof tensor);
}
