/* A baseline: matched against findings, then written again, which must leave a readable one. */
#include "client/check/baseline.h"
#include "libfuzzer.h"
#include "scratch.h"
#include "service/engine.h"

#include <stdlib.h>

static const char result[] =
    "{\"errors\":2,\"diagnostics\":["
    "{\"rule\":\"contract\",\"severity\":\"error\",\"fingerprint\":\"00000000000000ff\","
    "\"message\":\"axis 0 of input 'x' is fixed at 1\",\"tensors\":[\"x\"]},"
    "{\"rule\":\"contract\",\"severity\":\"error\",\"fingerprint\":\"ffffffffffffffff\","
    "\"message\":\"the model has no output 'y' of [2,3]\"}]}";

/* False if the file was refused. */
static bool use(bool is_written)
{
    static struct arena arena;
    static jmp_buf escape;

    arena.escape = &escape;
    if (setjmp(escape)) {
        arena_free(&arena);
        return false;
    }

    struct baseline *baseline = baseline_open(&arena, "baseline.json", is_written);
    baseline_apply(baseline, "m.onnx",
                   json_owned(&arena, json_parse(result, strlen(result), NULL)));
    if (is_written)
        baseline_write(baseline, engine_owned(&arena), json_owned(&arena, cJSON_CreateObject()));
    arena_free(&arena);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    scratch_enter();
    scratch_write("baseline.json", data, size);
    if (use(false) && !(use(true) && use(false)))
        abort();
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return mutate_in_place(mutate_json, data, size, most, seed);
}
