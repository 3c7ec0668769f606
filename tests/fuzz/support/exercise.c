#include "exercise.h"

#include "base/hash.h"
#include "client/options.h"
#include "scratch.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

/* MODEL is the model, and COPY another file with its extension. Most seeds have an x and an N. */
static const char *const command_lines[] = {
    "check MODEL",
    "check MODEL --format sarif --target onnxruntime --target coreml --target nnapi --target fp16",
    "check MODEL --format github --target tensorrt@7.0 --target tensorrt --target nnef",
    ("check MODEL --format json --target opencv-dnn --target openvino --target ort-mobile "
     "--target ort-web --target coreml@neuralnetwork --target onnxruntime@1.10"),
    "check MODEL --all --skip-weights --dim N=0 --dim H=9223372036854775807",
    "check MODEL --dim N=2..4611686018427387904 --input-shape x=1,3,8,8",
    "shapes MODEL",
    "shapes MODEL --format json --dim N=3037000500 --tensor *y",
    "sizes MODEL",
    "sizes MODEL --dim N=1..1000 --format json",
    "info MODEL",
    "profile MODEL",
    "profile MODEL --format csv --by module --dim N=4611686018427387904",
    "graph MODEL",
    "graph MODEL --findings --around y",
    "print MODEL",
    "print MODEL --format pbtxt --weights",
    "print MODEL --weights",
    "fix MODEL -o copy.onnx --unsafe --inputs x --outputs y --rename y=z --metadata k=v",
    "fix MODEL -o copy.onnx --unsafe",
    "fix MODEL -o copy.onnx --simplify --fp16 ; diff MODEL copy.onnx",
    "fix MODEL -o copy.txtpb --opset 9 ; fix MODEL -o copy.onnxjson --opset 23",
    "fix MODEL -o copy.onnx --input-shape x=batch,3 ; fix MODEL -n --input-shape x=n,3,h,w",
    "fix MODEL -o copy.onnx --target opencv-dnn ; fix MODEL -n --target onnxruntime@1.12",
    "fix MODEL -o copy.onnx --simplify ; fix MODEL -n --unsafe --input-shape x=batch,seq,4",
    "fix MODEL -n --target nnef --unsafe ; fix MODEL -n --target openvino --dim N=2",
    "check MODEL --target fp16 --input-range x=-1000..1000 ; shapes MODEL --values",
    "graph MODEL --open * ; info MODEL --format contract",
    "fix MODEL -o COPY ; diff MODEL COPY",
    ("fix MODEL -o copy.onnx --infer-shapes --name-nodes --safe-names --strip-docs --expose * ; "
     "diff MODEL copy.onnx --all --dim N=2"),
    "fix MODEL -o copy.onnx --dim N=2 --target tensorrt@8.6 --format json",
};

/* As main does, but never through a daemon. */
static void run_command(struct arena *arena, char **words, int count)
{
    struct invocation call = {.arena = arena, .line = {.arena = arena, .program = "fuzz"}};
    jmp_buf escape;

    for (const struct command *const *command = command_table; *command; command++)
        if (same_text((*command)->name, words[0]))
            call.command = *command;
    if (!call.command)
        abort();
    arena->escape = &escape;
    if (!setjmp(escape)) {
        optind = 0;
        line_parse(&call.line, options_of(arena, call.command), count, words);
        options_settle(&call);
        call.no_daemon = true;
        call.command->run(&call);
    }
    arena->escape = NULL;
}

static void run_line(const char *line, const char *name)
{
    struct arena arena = {0};
    char *rest = arena_printf(&arena, "%s ;", line), **words = NULL;
    char *copy = arena_printf(&arena, "copy%s", strrchr(name, '.'));
    int count = 0;

    for (char *word; (word = strsep(&rest, " "));) {
        if (same_text(word, ";")) {
            (void)PUSH(&arena, words, count);
            run_command(&arena, words, count - 1);
            count = 0;
        } else if (same_text(word, "MODEL")) {
            *PUSH(&arena, words, count) = arena_printf(&arena, "%s", name);
        } else {
            *PUSH(&arena, words, count) = same_text(word, "COPY") ? copy : word;
        }
    }
    unlink(copy);
    unlink("copy.onnx");
    arena_free(&arena);
}

void exercise_fully(const char *name, const void *model, size_t length)
{
    scratch_write(name, model, length);
    for (size_t i = 0; i < ARRAY_LEN(command_lines); i++)
        run_line(command_lines[i], name);
}

void exercise_briefly(const char *name, const void *model, size_t length)
{
    scratch_write(name, model, length);
    run_line(command_lines[hash_bytes(model, length, 0) % ARRAY_LEN(command_lines)], name);
}
