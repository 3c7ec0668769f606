/* A model in protobuf, through the client's commands. */
#include "exercise.h"
#include "libfuzzer.h"
#include "scratch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    scratch_enter();
    exercise_briefly("model.onnx", data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return mutate_in_place(mutate_protobuf, data, size, most, seed);
}
