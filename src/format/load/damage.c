/* Says why a file gave no graph: what it is instead, or where and how it is broken. */
#include "format/load/loader.h"

enum { LONGEST_NAME = 256, DEEPEST_SEARCH = 256, ZERO_RUN = 64 };

/* The innermost node, initializer or declaration around a byte. */
struct whereabouts {
    const char *text; /* ", in initializer 'w'"; empty if there is none. */
    const struct name *tensor;
};

static bool read_leniently(struct wire *wire, struct wire_field *field)
{
    if (wire->at == wire->end)
        return false;

    enum wire_damage damage = wire_read_field(wire->window, wire->at, wire->end, field);
    wire->at = field->body.offset + field->body.length;
    return damage == DAMAGE_NONE || damage == DAMAGE_OVERRUN;
}

static const struct name *find_name(struct loader *loader, struct span message, uint32_t number)
{
    struct wire wire = wire_over(loader->window, message);

    for (struct wire_field field; read_leniently(&wire, &field);)
        if (field.tag == BYTES_TAG(number) && field.value && field.value == field.body.length &&
            field.value <= LONGEST_NAME)
            return read_name(loader, &field);
    return NULL;
}

static void name_message(struct loader *loader, const ProtobufCFieldDescriptor *known,
                         struct span message, size_t index, struct whereabouts *where)
{
    const void *kind = known->descriptor;
    bool is_node = kind == &onnx__node_proto__descriptor;
    bool is_function = kind == &onnx__function_proto__descriptor;
    uint32_t number;

    if (is_node || is_function)
        number = is_node ? NODE_NAME : FUNCTION_NAME;
    else if (kind == &onnx__value_info_proto__descriptor)
        number = VALUE_INFO_NAME;
    else if (same_text(known->name, "initializer"))
        number = TENSOR_NAME;
    else
        return;

    const struct name *name = find_name(loader, message, number);
    const char *noun = is_function ? "function" : known->name;
    where->tensor = is_node || is_function ? NULL : name;
    where->text = name ? arena_printf(loader->arena, ", in %s '%s'", noun, name->text)
                       : arena_printf(loader->arena, ", in %s %zu", noun, index);
}

static struct whereabouts locate(struct loader *loader, uint32_t offset)
{
    const ProtobufCMessageDescriptor *descriptor = &onnx__model_proto__descriptor;
    struct wire wire = wire_over(loader->window, source_span(loader->model->source));
    struct whereabouts where = {.text = ""};
    size_t seen[32] = {0};
    int depth = 0;

    for (struct wire_field field; wire.at < offset && read_leniently(&wire, &field);) {
        const ProtobufCFieldDescriptor *known = wire_describe(descriptor, &field);

        if (!known || known->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        if (wire.at <= offset) {
            seen[known->id]++;
            continue;
        }
        if (depth++ == DEEPEST_SEARCH)
            break;
        name_message(loader, known, field.body, seen[known->id], &where);
        memset(seen, 0, sizeof seen);
        descriptor = known->descriptor;
        wire = wire_over(loader->window, field.body);
    }
    return where;
}

static bool is_zeroed(struct window *window, uint32_t offset)
{
    static const uint8_t zeros[ZERO_RUN];

    return (uint64_t)offset + ZERO_RUN <= MIN(window->source->size, INT32_MAX) &&
           memcmp(window_bytes(window, (struct span){offset, ZERO_RUN}), zeros, ZERO_RUN) == 0;
}

/* Whether the file opens with fields of a ModelProto, as every writer's do. */
static bool starts_as_model(struct window *window)
{
    struct wire wire = {.window = window, .end = (uint32_t)MIN(window->source->size, INT32_MAX)};
    struct wire_field field;

    for (int i = 0; i < 2 && wire.at < wire.end; i++)
        if (!read_leniently(&wire, &field) ||
            !wire_describe(&onnx__model_proto__descriptor, &field))
            return false;
    return true;
}

/* False if the damage is not the file's last field running past its end. */
static bool report_truncation(struct loader *loader)
{
    struct window *window = loader->window;
    struct arena *arena = loader->arena;
    uint32_t size = (uint32_t)window->source->size;
    struct wire wire = {.window = window, .end = size};
    struct wire_field field = {0};

    while (wire.at <= window->damage_offset && read_leniently(&wire, &field))
        continue;
    if (window->damage != DAMAGE_OVERRUN || field.start != window->damage_offset ||
        !wire_describe(&onnx__model_proto__descriptor, &field) ||
        (field_type(&field) == WIRE_BYTES && field.value > INT32_MAX))
        return false;

    struct whereabouts where = locate(loader, size - 1);
    uint64_t expected = field_type(&field) == WIRE_BYTES ? field.body.offset + field.value : 0;
    findings_add(
        &loader->model->faults, FAULT_TRUNCATED_FILE, at_span((struct span){0}, where.tensor),
        "the file ends after %s byte%s%s; expected at least %s", text_of_count(arena, size),
        plural(size), where.text, text_of_count(arena, MAX(expected, (uint64_t)size + 1)));
    return true;
}

/* Reading or writing a binary file as UTF-8 leaves U+FFFD for each byte that was not valid. */
static bool was_recoded(struct window *window)
{
    struct span head = {0, (uint32_t)MIN(window->source->size, 256)};

    return memmem(window_bytes(window, head), head.length, "\xef\xbf\xbd", 3);
}

static void report_corruption(struct loader *loader)
{
    static const char *const causes[] = {
        [DAMAGE_TAG] = "no field can start there",
        [DAMAGE_VARINT] = "a number is longer than ten bytes",
        [DAMAGE_OVERRUN] = "a field runs past the end of the message that holds it",
        [DAMAGE_PACKED] = "a list of numbers is malformed",
    };
    struct window *window = loader->window;
    uint32_t offset = window->damage_offset;
    struct whereabouts where = locate(loader, offset);
    bool has_zeros = is_zeroed(window, offset);
    struct finding *finding = findings_add(
        &loader->model->faults, FAULT_CORRUPT_FILE, at_span((struct span){0}, where.tensor),
        "the file is corrupt at byte %s%s: %s", text_of_count(loader->arena, offset), where.text,
        has_zeros ? "a run of zeros stands where a field should" : causes[window->damage]);

    if (has_zeros)
        finding_help(finding, "A download or a copy reserved the space and never filled it. "
                              "Fetch the file again.");
    else if (was_recoded(window))
        finding_help(finding, "The file was handled as UTF-8 text, which destroys binary data. "
                              "Fetch it again in binary mode.");
}

static void report_oversize(struct loader *loader)
{
    struct finding *finding =
        findings_add(&loader->model->faults, FAULT_CORRUPT_FILE, AT_MODEL,
                     "the file has %s bytes, but protobuf reads at most 2,147,483,647",
                     text_of_count(loader->arena, loader->model->source->size));

    finding_help(finding, "Save the weights as external data: "
                          "onnx.save(model, path, save_as_external_data=True).");
}

static void report_stranger(struct loader *loader)
{
    struct findings *faults = &loader->model->faults;
    struct window *window = loader->window;

    if (is_zeroed(window, 0))
        findings_add(faults, FAULT_NOT_ONNX, AT_MODEL,
                     "not an ONNX model: the file starts with a run of zeros");
    else if (window->damage)
        findings_add(faults, FAULT_NOT_ONNX, AT_MODEL,
                     "not an ONNX model: the file is in no format that onnxlint knows");
    else
        findings_add(faults, FAULT_NOT_ONNX, AT_MODEL,
                     "not an ONNX model: the file is protobuf, but of another kind, such as a "
                     "single tensor or another framework's model");
}

void damage_report(struct loader *loader)
{
    struct findings *faults = &loader->model->faults;
    const struct source *source = loader->model->source;
    struct foreign_format format = sniff_format(loader->arena, source);

    if (source->size > INT32_MAX)
        loader->window->damage = DAMAGE_OVERRUN;
    if (!source->size)
        findings_add(faults, FAULT_EMPTY_FILE, AT_MODEL, "the file is empty");
    else if (format.what)
        findings_add(faults, FAULT_NOT_ONNX, AT_MODEL, "not an ONNX model: the file is %s",
                     format.what)
            ->help = format.help;
    else if (!starts_as_model(loader->window))
        report_stranger(loader);
    else if (source->size > INT32_MAX)
        report_oversize(loader);
    else if (!loader->window->damage)
        findings_add(faults, FAULT_EMPTY_FILE, AT_MODEL, "the model has no graph");
    else if (!report_truncation(loader))
        report_corruption(loader);
}
