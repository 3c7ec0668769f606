#include "harness.h"

#include "format/text/text.h"

void write_model(const char *name, const char *text)
{
    struct arena *arena = test_arena();
    struct model model = {
        .arena = arena, .names.arena = arena, .faults.arena = arena, .path = name};

    if (!text_compile(&model, text, strlen(text)))
        ck_abort_msg("%s: %s", name, model.faults.items[0]->message);
    write_bytes(name, model.source->bytes, model.source->size);
}
