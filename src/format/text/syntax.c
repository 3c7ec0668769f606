#include "format/text/syntax.h"

#include "format/fields.h"

const char *const type_kind_words[] = {"",       "",  "seq", "map", "optional", "sparse_tensor",
                                       "opaque", NULL};

const struct header_key header_keys[HEADER_KEY_COUNT + 1] = {
    {"ir_version", HEADER_INT, MODEL_IR_VERSION, 0},
    {"opset_import", HEADER_OPSETS, MODEL_OPSET_IMPORT, FUNCTION_OPSET_IMPORT},
    {"producer_name", HEADER_STRING, MODEL_PRODUCER_NAME, 0},
    {"producer_version", HEADER_STRING, MODEL_PRODUCER_VERSION, 0},
    {"domain", HEADER_STRING, MODEL_DOMAIN, FUNCTION_DOMAIN},
    {"overload", HEADER_STRING, 0, FUNCTION_OVERLOAD},
    {"model_version", HEADER_INT, MODEL_MODEL_VERSION, 0},
    {"doc_string", HEADER_STRING, MODEL_DOC_STRING, FUNCTION_DOC_STRING},
    {"metadata_props", HEADER_ENTRIES, MODEL_METADATA_PROPS, 0},
};

bool type_is_whole(const struct type *type)
{
    if (!type || type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE)
        return type && type->dtype;
    return type->kind == TYPE_OPAQUE ? type->name != NULL : type_is_whole(type->element);
}
