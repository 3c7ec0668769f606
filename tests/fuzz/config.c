/* A configuration file, applied to a model with inputs, outputs and a finding. */
#include "api/api.h"
#include "libfuzzer.h"
#include "scratch.h"

static const char model[] = "<ir_version: 10, opset_import: [\"\" : 21]>"
                            "g (float[n,3,h,w] x, float spare) => (float[n,3,?,?] y) {"
                            "y = MaxPool<kernel_shape = [2, 2]>(x) [aux] z = Neg(x) }";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    cJSON *params = cJSON_CreateObject();
    struct api_reply reply;

    scratch_enter();
    scratch_write("config.json", data, size);
    json_add_text(params, "path", "runs/model.onnxtxt");
    json_add_text(params, "text", model);
    json_add_text(params, "config", "config.json");
    api_call(&arena, &(struct api_request){.method = "check", .params = params}, &reply);
    cJSON_Delete(reply.result);
    cJSON_Delete(params);
    arena_free(&arena);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return mutate_in_place(mutate_json, data, size, most, seed);
}
