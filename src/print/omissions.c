/* What a model loses on its way into text. */
#include "base/buffer.h"
#include "format/visit.h"
#include "print/print.h"

static bool has_syntax(const struct visit *visit)
{
    const char *name = visit_name(visit);

    if (same_text(name, "doc_string"))
        return !visit->parent || visit_is_in(visit, "FunctionProto");
    if (same_text(name, "metadata_props"))
        return !visit->parent;
    return word_index(WORDS("denotation", "segment", "quantization_annotation", "training_info",
                            "configuration", "device_configurations"),
                      name) < 0;
}

static bool lacks_element_type(const struct visit *visit)
{
    struct wire_field field;

    if (!same_text(visit_name(visit), "tensor_type"))
        return false;
    wire_find_last(wire_over(visit->window, visit->field.body),
                   WIRE_TAG(KIND_ELEM_TYPE, WIRE_VARINT), &field);
    return !field.value;
}

/* NULL if the field is printed. */
static const char *omission_of(const struct visit *visit)
{
    if (!visit->schema)
        return "unknown fields";
    if (lacks_element_type(visit))
        return "shapes without an element type";
    return !visit->field.body.length || has_syntax(visit) ? NULL : visit_name(visit);
}

static bool note_omission(const struct visit *visit, void *names)
{
    const char *name = omission_of(visit);

    if (name)
        names_intern_text(names, name);
    return !name;
}

static bool note_unknown_field(const struct visit *visit, void *names)
{
    return visit->schema || note_omission(visit, names);
}

const char *print_omissions(const struct model *model, enum encoding encoding)
{
    struct names names = {.arena = model->arena};
    struct buffer text = {.arena = model->arena};

    visit_model(
        model->window,
        (struct visitor){.enter = encoding == ENCODING_TEXT ? note_omission : note_unknown_field,
                         .data = &names});
    for (uint32_t i = 0; i < names.count; i++) {
        buffer_separate(&text, i, names.count, " and ");
        buffer_puts(&text, names.by_id[i]->text);
    }
    return text.data;
}
