#include "format/load/loader.h"

struct opset_import read_opset(struct loader *loader, struct wire message)
{
    const Onnx__OperatorSetIdProto *opset =
        decode_message(&loader->decoder, &onnx__operator_set_id_proto__descriptor, message, 0);

    return (struct opset_import){decoded_name(loader, opset->domain), opset->version,
                                 wire_span(message)};
}

struct property read_property(struct loader *loader, struct wire message)
{
    const Onnx__StringStringEntryProto *entry =
        decode_message(&loader->decoder, &onnx__string_string_entry_proto__descriptor, message, 0);
    const struct name *key = decoded_name(loader, entry->key);

    return (struct property){key, decoded_name(loader, entry->value)};
}

static void read_header(struct loader *loader, struct wire message)
{
    const uint32_t header = FIELD_BIT(MODEL_IR_VERSION) | FIELD_BIT(MODEL_PRODUCER_NAME) |
                            FIELD_BIT(MODEL_PRODUCER_VERSION) | FIELD_BIT(MODEL_DOMAIN) |
                            FIELD_BIT(MODEL_MODEL_VERSION);
    const Onnx__ModelProto *decoded =
        decode_message(&loader->decoder, &onnx__model_proto__descriptor, message, ~header);
    struct model *model = loader->model;

    model->has_ir_version = decoded->has_ir_version;
    model->ir_version = decoded->ir_version;
    model->model_version = decoded->model_version;
    model->producer_name = decoded_name(loader, decoded->producer_name);
    model->producer_version = decoded_name(loader, decoded->producer_version);
    model->domain = decoded_name(loader, decoded->domain);
}

void read_model(struct loader *loader)
{
    struct model *model = loader->model;
    struct arena *arena = loader->arena;
    struct wire whole = wire_over(loader->window, source_span(model->source));
    struct wire wire = whole, graph;

    read_header(loader, whole);
    if (wire_find_message(whole, MODEL_GRAPH, &graph))
        model->graph = read_graph(loader, graph);
    for (struct wire_field field; wire_next(&wire, &field);) {
        struct wire inner = wire_into(loader, &field);

        if (field.tag == BYTES_TAG(MODEL_OPSET_IMPORT))
            *PUSH(arena, model->opsets, model->n_opsets) = read_opset(loader, inner);
        else if (field.tag == BYTES_TAG(MODEL_METADATA_PROPS))
            *PUSH(arena, model->metadata, model->n_metadata) = read_property(loader, inner);
        else if (field.tag == BYTES_TAG(MODEL_FUNCTIONS))
            *PUSH(arena, model->functions, model->n_functions) = read_function(loader, inner);
        else if (field.tag != BYTES_TAG(MODEL_GRAPH))
            decode_skip(&loader->decoder, &onnx__model_proto__descriptor, &field);
    }
}
