/* Computing each thing once: constants, sizes and nodes are known by a key of what they come to. */
#include "fix/simplify/simplifier.h"
#include "shapes/values/element.h"

enum key_kind { KEY_ELEMENTS, KEY_NODE, KEY_NOTE };

#define ADD_TO_KEY(s, number) buffer_append(&(s)->key, &(int64_t){number}, sizeof(int64_t))

/* Keys hold within one graph, where the first comes before, and is in sight of, all the others. */
static void start_key(struct simplifier *s, enum key_kind kind, const struct graph *graph)
{
    s->key.length = 0;
    ADD_TO_KEY(s, (int64_t)graph->id << 2 | kind);
}

/* Where the first with the key is kept; NULL is there until then. */
static const void **first_with_key(struct simplifier *s)
{
    uint32_t id = names_intern(&s->keys, s->key.data, s->key.length)->id;

    return ITEM_FOR_ID(s->arena, s->firsts, s->n_firsts, id);
}

const void **note_on(struct simplifier *s, const struct tensor *tensor)
{
    start_key(s, KEY_NOTE, s->fixer->model->graph);
    ADD_TO_KEY(s, (intptr_t)tensor);
    return first_with_key(s);
}

/* False for a tensor that is not at hand. */
static bool add_tensor_to_key(struct simplifier *s, const struct tensor *tensor)
{
    if (!tensor || !tensor->bytes || tensor->dtype == DTYPE_STRING)
        return false;
    ADD_TO_KEY(s, (int64_t)tensor->rank << 8 | tensor->dtype);
    buffer_append(&s->key, tensor->dims, (size_t)tensor->rank * sizeof *tensor->dims);
    buffer_append(&s->key, tensor->bytes, (size_t)dtype_bytes(tensor->dtype, tensor->count));
    return true;
}

/* Weights that happen to be equal, such as the gains of untrained norms, stay apart. */
static bool is_shareable(const struct tensor *tensor)
{
    return tensor && tensor->bytes && (tensor->dtype == DTYPE_INT64 || tensor->count <= 4);
}

void share_initializers(struct simplifier *s, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_initializers; i++) {
        const struct value *value = graph->initializers[i]->value;
        const struct tensor *tensor = stored_tensor(s, value);

        if (!is_shareable(tensor) || value->is_returned || !value->n_uses)
            continue;

        const struct value *first = edit_constant(s->edit, graph, value->name->text, tensor);
        if (first != value && !edit_is_new(s->edit, first)) {
            fixer_log(s->fixer, "replaced initializer '%s' by '%s', which is equal",
                      value->name->text, first->name->text);
            replace_value(s, value, first);
        }
    }
}

bool store_constant(struct simplifier *s, const struct node *node)
{
    const struct value *value = node->outputs[0];
    const struct tensor *tensor = stored_tensor(s, value);

    /* Before IR 4, an initializer would be one more input. */
    if (!tensor || value->is_returned || s->fixer->model->ir_version < 4)
        return false;
    fixer_log(s->fixer, "made %s an initializer", label_of(s, node));
    replace_value(s, value, edit_constant(s->edit, node->graph, value->name->text, tensor));
    return true;
}

bool reuse_equal_elements(struct simplifier *s, const struct node *node)
{
    const struct value *value = node->outputs[0];
    const struct fact *fact = fact_of(s, value);
    size_t count;
    const struct dim *elements = node->n_outputs == 1 ? fact_elements(fact, &count) : NULL;

    /* Equal elements make equal tensors only if the shapes are known to agree too. */
    if (!elements || value->is_returned || !dim_is_const(fact_count(s->pool, fact)))
        return false;
    start_key(s, KEY_ELEMENTS, node->graph);
    ADD_TO_KEY(s, (int64_t)fact->rank << 8 | fact->dtype);
    for (int i = 0; i < fact->rank; i++)
        ADD_TO_KEY(s, fact->dims[i].constant);
    for (size_t i = 0; i < count; i++) {
        if (!dim_is_known(elements[i]))
            return false;
        ADD_TO_KEY(s, elements[i].expr);
        ADD_TO_KEY(s, elements[i].constant);
    }

    const void **first = first_with_key(s);
    if (!*first) {
        *first = value;
        return false;
    }
    fixer_log(s->fixer, "removed %s, whose sizes '%s' already holds", label_of(s, node),
              ((const struct value *)*first)->name->text);
    replace_node(s, node, VALUES(*first));
    return true;
}

static bool add_attr_to_key(struct simplifier *s, const struct attr *attr)
{
    enum attr_type type = attr_type_single(attr->type);

    if (attr_is_in_file(attr))
        return false;
    ADD_TO_KEY(s, attr->name->id);
    ADD_TO_KEY(s, (int64_t)attr->count << 8 | attr->type);
    if (type == ATTR_INT)
        buffer_append(&s->key, attr->ints, attr->count * sizeof *attr->ints);
    else if (type == ATTR_FLOAT)
        buffer_append(&s->key, attr->floats, attr->count * sizeof *attr->floats);
    else if (type == ATTR_STRING)
        buffer_append(&s->key, attr->strings, attr->count * sizeof *attr->strings);
    else
        return attr_holds(attr, ATTR_TENSOR) && add_tensor_to_key(s, attr->tensors[0]);
    return true;
}

static int64_t operand_key(const struct node *node, uint32_t slot)
{
    return node->inputs[slot] ? (int64_t)node->inputs[slot]->id : -1;
}

bool reuse_repeat(struct simplifier *s, const struct node *node)
{
    bool swaps = node_has(node, OP_COMMUTATIVE) && node->n_inputs == 2 &&
                 operand_key(node, 0) > operand_key(node, 1);

    /* Vendors' operators may sample or keep state. */
    if (node->op->signature->domain != DOMAIN_ONNX || node_has(node, OP_RANDOM) ||
        node_is(node, "Dropout"))
        return false;
    start_key(s, KEY_NODE, node->graph);
    ADD_TO_KEY(s, node->op->signature - op_signatures);
    ADD_TO_KEY(s, (int64_t)node->n_inputs << 32 | node->n_outputs);
    for (uint32_t i = 0; i < node->n_inputs; i++)
        ADD_TO_KEY(s, operand_key(node, i ^ swaps));
    for (uint32_t i = 0; i < node->n_outputs; i++)
        ADD_TO_KEY(s, !node->outputs[i]);
    for (uint32_t i = 0; i < node->n_attrs; i++)
        if (!add_attr_to_key(s, &node->attrs[i]))
            return false;

    const void **slot = first_with_key(s);
    const struct node *first = *slot;
    if (!first) {
        *slot = node;
        return false;
    }
    /* An output would need an Identity in its place. */
    if (node->outputs[0] && node->outputs[0]->is_returned &&
        (node_is(node, "Identity") || !node->n_inputs))
        return false;
    fixer_log(s->fixer, "removed %s, which repeats %s", label_of(s, node), label_of(s, first));
    replace_node(s, node, outputs_of(first));
    return true;
}
