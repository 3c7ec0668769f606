#include "capped.h"

#include <sanitizer/asan_interface.h> /* For __has_feature. */

/* AddressSanitizer reserves terabytes of addresses, so it must watch the memory itself. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define CAPS "ulimit -t 100; export ASAN_OPTIONS=hard_rss_limit_mb=3000:abort_on_error=1"
#else
#define CAPS "ulimit -t 20; ulimit -v 3000000"
#endif

struct run run_capped(const char *arguments)
{
    return run_shell(CAPS "; UBSAN_OPTIONS=abort_on_error=1 onnxlint-client %s", arguments);
}

void assert_commands_end(const char *model)
{
    const char *const *commands =
        WORDS("check --target onnxruntime --target tensorrt --target coreml --target fp16",
              "shapes", "sizes", "info", "profile", "graph", "print",
              "fix --infer-shapes -o fixed.onnx", formatted("diff %s", model));

    for (; *commands; commands++) {
        struct run run = run_capped(formatted("%s %s >/dev/null", *commands, model));

        ck_assert_msg(run.status <= 2, "%s ended with %d:\n%.2000s", *commands, run.status,
                      run.err);
        assert_lacks(run.err, "out of memory");
        assert_lacks(run.err, "--help");
    }
}

const char *repeated(const char *pattern, int count)
{
    struct buffer text = {.arena = test_arena()};

    for (int i = 0; i < count; i++) {
        for (const char *at = pattern; *at; at++) {
            if (*at == '#' || *at == '+')
                buffer_printf(&text, "%d", i + (*at == '+'));
            else
                buffer_append(&text, at, 1);
        }
    }
    return buffer_text(&text);
}
