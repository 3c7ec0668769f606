/* A real Neovim, set up as the manual says, which runs the steps in neovim.lua. */
#include "editor.h"

static pid_t neovim;

static struct peer *start_neovim(const char *steps)
{
    return follow(formatted("env MANUAL='" SOURCE_DIR "/docs/editors.md' TMPDIR=\"$PWD\" "
                            "XDG_CACHE_HOME=\"$PWD/.cache\" XDG_DATA_HOME=\"$PWD/.data\" "
                            "nvim --headless --clean -n -u '" SOURCE_DIR "/tests/lsp/neovim.lua' "
                            "-c 'lua Steps.%s()' -c 'qall!' </dev/null",
                            steps),
                  &neovim);
}

static const char *next_step(struct peer *output)
{
    const char *line = peer_line(output);

    ck_assert_msg(line, "Neovim ended: %.3000s", read_file("errors", NULL));
    return line;
}

START_TEST(a_finding_comes_and_goes_with_each_export)
{
    struct peer *daemon = _i ? serve("") : NULL;

    write_text("src/net.py", NET);

    struct peer *output = start_neovim("export");
    ck_assert_str_eq(next_step(output), "none");
    if (daemon)
        await_figure(daemon, NULL, "connections", 2);
    export_net("out/m.onnx", 3);
    ck_assert_str_eq(next_step(output), "src/net.py:2: broadcast:     y = x + self.bias");
    assert_contains(next_step(output), "In out/m.onnx => Add: float");
    export_net("out/m.onnx", 4);
    ck_assert_str_eq(next_step(output), "none");
    ck_assert_int_eq(process_wait(neovim), 0);
}
END_TEST

START_TEST(a_large_model_is_neither_read_nor_sent)
{
    write_text("src/net.py", "\n");
    export_net("large.onnx", 3);
    pad_model("large.onnx", 1 << 30);
    write_model("small.onnx", GOOD);

    struct peer *output = start_neovim("large");
    const char *line = next_step(output);
    assert_contains(line, "/large.onnx.");
    assert_contains(line, ".txt:3: broadcast: ");
    assert_contains(line, "[N,4]");
    ck_assert_str_eq(next_step(output), "not attached");
    ck_assert_int_eq(process_wait(neovim), 0);
    shell("while ls | grep -q onnxlint-lsp; do sleep 0.01; done");
}
END_TEST

START_TEST(typing_mends_a_text_model)
{
    write_text("m.onnxtxt", BROKEN);

    struct peer *output = start_neovim("typing");
    assert_contains(next_step(output), "m.onnxtxt:2: undefined-input");
    ck_assert_str_eq(next_step(output), "none");
    assert_contains(next_step(output), "y: float[N,2]");
    ck_assert_int_eq(process_wait(neovim), 0);
}
END_TEST

SUITE(neovim)
{
    use_editor(tc);
    if (!HAS_NEOVIM)
        return;
    tcase_add_loop_test(tc, a_finding_comes_and_goes_with_each_export, 0, 2);
    tcase_add_test(tc, a_large_model_is_neither_read_nor_sent);
    tcase_add_test(tc, typing_mends_a_text_model);
}
