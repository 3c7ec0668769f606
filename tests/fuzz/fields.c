/* A model in protobuf's text format or in its JSON, through the client's commands. */
#include "exercise.h"
#include "libfuzzer.h"
#include "scratch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    scratch_enter();
    exercise_briefly(size && *data == '{' ? "model.onnxjson" : "model.txtpb", data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return mutate_in_place(size && *data == '{' ? mutate_json : mutate_text, data, size, most,
                           seed);
}
