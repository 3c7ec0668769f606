#include "format/entries.h"
#include "format/text/syntax.h"
#include "print/printer.h"

#include <ctype.h>
#include <strings.h>

/* onnx.parser takes a subgraph's name for a string, a type or a number unless it is a plain word.
 */
static bool is_plain_word(const struct name *name)
{
    size_t letters = 0;

    while (isalpha((uint8_t)name->text[letters]))
        letters++;
    if (((letters == 3 || letters == 8) && strncasecmp(name->text, "infinity", letters) == 0) ||
        (letters == 3 && strncasecmp(name->text, "nan", letters) == 0))
        return false;
    return is_identifier(name->text, name->length) && !is_type_word(name->text);
}

static void put_subgraph(struct printer *p, const struct graph *graph)
{
    const struct name *name = graph->name;

    if (is_plain_word(name)) {
        put(p, name->text);
    } else if (p->options.purpose != PRINT_TO_CONVERT || !name->length) {
        put_string(p, name->text, name->length);
    } else {
        put(p, "_");
        for (uint32_t i = 0; i < name->length; i++)
            fputc_unlocked(isalnum((uint8_t)name->text[i]) ? name->text[i] : '_', p->out);
        put_remark(p, "the graph is named \"%s\"", name->text);
    }
    put(p, " ");
    put_graph(p, graph);
}

/* Nothing refers to this name, and onnx.parser takes none in quotes here. */
static const struct name *name_to_show(const struct printer *p, const struct tensor *tensor)
{
    const struct name *name = tensor->name;
    bool is_possible =
        p->options.purpose == PRINT_TO_REWRITE || is_identifier(name->text, name->length);

    return name->length && is_possible ? name : NULL;
}

static void put_value(struct printer *p, const struct attr *attr, uint32_t i)
{
    switch (attr_type_single(attr->type)) {
    case ATTR_INT:
        put_int(p, attr->ints[i]);
        break;
    case ATTR_FLOAT:
        put_real(p->out, attr->floats[i], true, true);
        break;
    case ATTR_STRING:
        put_string(p, attr->strings[i]->text, attr->strings[i]->length);
        break;
    case ATTR_TENSOR:
        put_tensor(p, attr->tensors[i], name_to_show(p, attr->tensors[i]));
        break;
    case ATTR_SPARSE_TENSOR:
        put_sparse_tensor(p, attr->sparse_tensors[i], false);
        break;
    case ATTR_GRAPH:
        put_subgraph(p, attr->graphs[i]);
        break;
    default:
        if (!put_type(p, attr->types[i]))
            put(p, UNDEFINED_WORD "[]");
    }
}

static void put_values(struct printer *p, const struct attr *attr)
{
    struct entries_reader reader = entries_open(p->scratch, p->model, attr);
    const char *separator = "";

    for (struct attr part; (part = entries_next(&reader, ENTRIES_AT_ONCE)).count;) {
        for (uint32_t i = 0; i < part.count; i++, separator = ", ") {
            put(p, separator);
            put_value(p, &part, i);
        }
    }
}

void put_attribute(struct printer *p, const struct attr *attr)
{
    bool is_list = attr_type_is_list(attr->type);
    bool is_reference = attr->reference && attr->reference->length;

    put_name(p, attr->name);
    if (is_reference ? attr->type != ATTR_NONE : !attr->count)
        fprintf(p->out, ": %s", attr_type_name(attr->type));
    put(p, " = ");
    if (is_reference) {
        put(p, "@");
        put_name(p, attr->reference);
        return;
    }
    put(p, is_list ? "[" : "");
    if (attr_is_in_file(attr) && p->options.purpose == PRINT_TO_READ)
        fprintf(p->out, "... %" PRIu32 " %s", attr->count, attr_type_name(attr->type));
    else
        put_values(p, attr);
    put(p, is_list ? "]" : "");
}
