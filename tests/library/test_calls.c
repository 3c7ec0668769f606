/* The public functions, as a program that embeds the library uses them. */
#include "onnxlint.h"
#include "stock.h"

static void free_handle(void *lint)
{
    onnxlint_free(lint);
}

static onnxlint *handle(void)
{
    onnxlint *lint = onnxlint_new();

    arena_defer(test_arena(), free_handle, lint);
    return lint;
}

static void hold_model(onnxlint *lint, const char *path, const char *text)
{
    size_t size;

    write_model("scratch", text);

    const char *bytes = read_file("scratch", &size);
    ck_assert_int_eq(onnxlint_add_buffer(lint, path, bytes, size), ONNXLINT_OK);
}

static const cJSON *result_of(onnxlint *lint, const char *method, const char *path,
                              const char *params)
{
    ck_assert_msg(!onnxlint_call(lint, method, path, params), "%s", onnxlint_error(lint));
    return parsed(onnxlint_json(lint));
}

static const char *const methods[] = {"check", "info", "shapes", "sizes", "profile", "graph"};

START_TEST(answers_as_the_client_does)
{
    onnxlint *lint = handle();
    const char *params = same_text(methods[_i], "profile") ? "{\"top\": 10}" : NULL;

    write_text("m.onnxtxt", BROKEN);
    result_of(lint, methods[_i], "m.onnxtxt", params);
    assert_contains(run_shell("onnxlint-client %s --format json m.onnxtxt", methods[_i]).out,
                    onnxlint_json(lint));
    assert_same_lines(onnxlint_text(lint, NULL), run_shell("onnxlint-client %s %s m.onnxtxt 2>&1",
                                                           methods[_i], params ? "--formulas" : "")
                                                     .out);

    onnxlint *other = handle();
    ck_assert(!onnxlint_restore(other, methods[_i], "m.onnxtxt", params, onnxlint_json(lint)));
    assert_same_lines(onnxlint_text(other, NULL), onnxlint_text(lint, NULL));
}
END_TEST

START_TEST(a_buffer_stands_for_a_file)
{
    onnxlint *lint = handle();

    write_text("m.onnxtxt", GOOD);
    onnxlint_add_buffer(lint, "m.onnxtxt", BROKEN, strlen(BROKEN));
    ck_assert_int_eq(json_get_int(result_of(lint, "check", "m.onnxtxt", NULL), "errors", 0), 1);
    assert_contains(onnxlint_text(lint, NULL), "Add(x, z)");
    onnxlint_reset(lint);
    ck_assert_str_eq(diagnostic_lines(result_of(lint, "check", "m.onnxtxt", NULL)), "");
    onnxlint_add_buffer(lint, "empty", NULL, 0);
    assert_contains(diagnostic_lines(result_of(lint, "check", "empty", NULL)), "empty-file");
}
END_TEST

START_TEST(external_data_may_be_a_buffer)
{
    static const float weights[] = {1, __builtin_nanf("")};
    onnxlint *lint = handle();

    hold_model(lint, "d/m",
               model_at(17,
                        "g (float[2] x) => (float[2] y) <float[2] w = [\"location\": \"w.bin\"]>"
                        "{ y = Add(x, w) }"));
    assert_contains(diagnostic_lines(result_of(lint, "check", "d/m", NULL)), "data-missing");
    onnxlint_add_buffer(lint, "d/w.bin", weights, sizeof weights);
    assert_contains(diagnostic_lines(result_of(lint, "check", "d/m", NULL)), "non-finite-weight");
}
END_TEST

START_TEST(compares_two_buffers)
{
    onnxlint *lint = handle();

    hold_model(lint, "a", GOOD);
    hold_model(lint, "b", model_at(17, "g (float[N,2] x) => (float[N,2] y) { y = Mul(x, x) }"));
    result_of(lint, "diff", "a", "{\"other\": \"b\"}");
    assert_contains(onnxlint_text(lint, NULL), "Mul");
    ck_assert_str_eq(
        json_line(json_get(result_of(lint, "diff", "a", "{\"other\": \"a\"}"), "changes")), "[]");
}
END_TEST

START_TEST(fixes_from_memory_to_memory)
{
    onnxlint *lint = handle();
    size_t size;

    hold_model(lint, "m", model_at(17, "g (float[2] x) => (float[2] y) { y = Neg(t) t = Abs(x) }"));
    assert_contains(json_line(result_of(lint, "fix", "m", NULL)), "topological-order");

    const void *fixed = onnxlint_output(lint, &size);
    write_bytes("fixed.onnx", fixed, size);
    ck_assert_str_eq(diagnostic_lines(result_of(lint, "check", "fixed.onnx", NULL)), "");
    ck_assert_int_eq(onnxlint_call(lint, "fix", "m", "{\"in_place\": true}"),
                     ONNXLINT_INVALID_PARAMS);
}
END_TEST

START_TEST(print_goes_to_memory_or_a_stream)
{
    onnxlint *lint = handle();
    FILE *stream = fopen("printed", "we");
    size_t size;

    hold_model(lint, "m", GOOD);
    result_of(lint, "print", "m", NULL);

    const char *text = formatted("%s", (const char *)onnxlint_output(lint, &size));
    assert_contains(text, "y = Add");
    ck_assert_uint_eq(size, strlen(text));
    onnxlint_set_stream(lint, stream);
    result_of(lint, "print", "m", NULL);
    fclose(stream);
    ck_assert_str_eq(read_file("printed", NULL), text);
}
END_TEST

static const struct {
    const char *method, *path, *params;
    enum onnxlint_status status;
    const char *message;
} mistakes[] = {
    {"chekc", "m.onnx", NULL, ONNXLINT_UNKNOWN_METHOD, "unknown method"},
    {NULL, "m.onnx", NULL, ONNXLINT_UNKNOWN_METHOD, "unknown method"},
    {"check", NULL, NULL, ONNXLINT_INVALID_PARAMS, "'path' is missing"},
    {"check", "gone.onnx", NULL, ONNXLINT_UNREADABLE, "No such file"},
    {"check", "m.onnx", "{\"dims\": }", ONNXLINT_INVALID_PARAMS, "not valid JSON at byte 9"},
    {"check", "m.onnx", "[]", ONNXLINT_INVALID_PARAMS, "must be a JSON object"},
    {"check", "m.onnx", "{\"target\": []}", ONNXLINT_INVALID_PARAMS, "targets"},
};

START_TEST(a_mistake_is_a_status)
{
    onnxlint *lint = handle();

    write_model("m.onnx", GOOD);
    result_of(lint, "check", "m.onnx", NULL);
    ck_assert_int_eq(
        onnxlint_call(lint, mistakes[_i].method, mistakes[_i].path, mistakes[_i].params),
        mistakes[_i].status);
    ck_assert(!onnxlint_json(lint) && !onnxlint_text(lint, NULL));
    assert_contains(onnxlint_error(lint), mistakes[_i].message);
}
END_TEST

START_TEST(text_has_options)
{
    onnxlint *lint = handle();

    hold_model(lint, "m", GOOD);
    result_of(lint, "profile", "m", NULL);
    assert_contains(onnxlint_text(lint, "{\"colour\": true}"), "\x1b[1m");
    assert_contains(onnxlint_text(lint, "{\"format\": \"csv\", \"by\": \"op\"}"), "\nAdd,1,");
    ck_assert(!onnxlint_text(lint, "{\"color\": true}"));
    assert_contains(onnxlint_error(lint), "colour");
}
END_TEST

static int stop_at_once(void *count)
{
    return ++*(int *)count;
}

START_TEST(a_call_can_be_stopped)
{
    onnxlint *lint = handle();
    int count = 0;

    write_model("m.onnx", GOOD);
    onnxlint_cancel(lint);
    ck_assert_int_eq(onnxlint_call(lint, "check", "m.onnx", NULL), ONNXLINT_CANCELLED);
    onnxlint_reset(lint);
    result_of(lint, "check", "m.onnx", NULL);

    write_endless_model("endless.onnx");
    onnxlint_on_poll(lint, stop_at_once, &count);
    ck_assert_int_eq(onnxlint_call(lint, "check", "endless.onnx", NULL), ONNXLINT_CANCELLED);
    ck_assert_int_eq(count, 1);
}
END_TEST

START_TEST(memory_can_be_limited)
{
    onnxlint *lint = handle();

    write_model("m.onnx", GOOD);
    onnxlint_set_memory_limit(lint, 1000);
    ck_assert_int_eq(onnxlint_call(lint, "check", "m.onnx", NULL), ONNXLINT_LIMIT);
}
END_TEST

static const char *written(onnxlint *lint, const char *options)
{
    FILE *out = fopen("out", "we"), *aside = fopen("aside", "we");
    enum onnxlint_status status = onnxlint_write(lint, options, out, aside);

    fclose(out);
    fclose(aside);
    return status ? onnxlint_error(lint) : read_file("out", NULL);
}

START_TEST(faults_are_written_aside)
{
    onnxlint *lint = handle();

    assert_contains(written(lint, NULL), "needs a result");
    write_model("m.onnx", model_at(17, "g (float[2] x) => (float[2] y) { y = Not(x) }"));
    result_of(lint, "info", "m.onnx", NULL);
    assert_lacks(written(lint, NULL), "error[");
    assert_contains(read_file("aside", NULL), "error[type-not-allowed]");
    ck_assert_str_eq(written(lint, "{\"findings\": true}"),
                     onnxlint_text(lint, "{\"findings\": true}"));
    ck_assert(starts_with(read_file("out", NULL), "m.onnx: error[type-not-allowed]"));
}
END_TEST

START_TEST(a_lazy_result_is_the_same)
{
    onnxlint *lint = handle(), *lazy = handle();

    write_model("m.onnx", BROKEN);
    onnxlint_set_lazy(lazy, true);
    result_of(lint, methods[_i], "m.onnx", NULL);
    result_of(lazy, methods[_i], "m.onnx", NULL);
    ck_assert_str_eq(onnxlint_json(lazy), onnxlint_json(lint));
    for (const char *const *options =
             WORDS("{}", "{\"format\": \"outline\"}", "{\"format\": \"json\"}");
         *options; options++)
        assert_same_lines(onnxlint_text(lazy, *options), onnxlint_text(lint, *options));
}
END_TEST

START_TEST(lazy_rows_are_not_made_from_a_changed_file)
{
    onnxlint *lint = handle();

    write_model("m.onnx", GOOD);
    onnxlint_set_lazy(lint, true);
    ck_assert(!onnxlint_call(lint, "shapes", "m.onnx", NULL));
    shell("echo more >>m.onnx");
    ck_assert_ptr_null(onnxlint_json(lint));
    assert_contains(written(lint, NULL), "changed while it was being read");
}
END_TEST

START_TEST(an_outline_counts_and_tells_of_the_files)
{
    onnxlint *lint = handle();

    write_model("m.onnx",
                model_at(17, "g () => (float[2] w) <float[2] w = [\"location\": \"w.bin\"]> {}"));
    result_of(lint, "check", "m.onnx", NULL);
    ck_assert_str_eq(json_line(parsed(onnxlint_text(lint, "{\"format\": \"outline\"}"))),
                     "{'path':'m.onnx','errors':1,'warnings':0,'notes':0,'diagnostics':1,"
                     "'looks_unfinished':true,'lacks_data':true}");
}
END_TEST

static void count_opening(void *count, int fd)
{
    *(int *)count += fd >= 0;
}

START_TEST(tells_the_files_that_an_answer_rests_on)
{
    onnxlint *lint = handle();
    int n_opened = 0;
    size_t count;

    write_text("c.json", "{}");
    write_model("m.onnx",
                model_at(17, "g () => (float[2] w) <float[2] w = [\"location\": \"w.bin\"]> {}"));
    onnxlint_on_open(lint, count_opening, &n_opened);
    result_of(lint, "check", "m.onnx", "{\"config\": \"c.json\"}");

    const struct onnxlint_file *files = onnxlint_files(lint, &count);
    ck_assert_uint_ge(count, 3);
    ck_assert(files[0].role == ONNXLINT_ROLE_CONFIG && files[0].size == 2);
    ck_assert(files[1].role == ONNXLINT_ROLE_MODEL &&
              files[1].inode == stamp_of_path("m.onnx").inode);
    ck_assert(files[2].role == ONNXLINT_ROLE_DATA && !files[2].inode &&
              ends_with(files[2].path, "w.bin"));
    ck_assert_int_eq(n_opened, 2);
    ck_assert_int_eq(onnxlint_call(lint, "check", "gone.onnx", "{\"config\": false}"),
                     ONNXLINT_UNREADABLE);
    ck_assert_str_eq(onnxlint_files(lint, &count)->path, "gone.onnx");
}
END_TEST

START_TEST(tells_what_the_settings_come_to)
{
    onnxlint *lint = handle();

    write_text(ONNXLINT_CONFIG_NAME, "{\"exclude\": [\"old\"]}");
    ck_assert(json_get_bool(result_of(lint, "settings", "old/m.onnx", NULL), "excluded"));
    ck_assert(!json_get_bool(result_of(lint, "settings", "new/m.onnx", NULL), "excluded"));
    ck_assert(json_get_bool(result_of(lint, "check", "old/m.onnx", "{\"skip_excluded\": true}"),
                            "excluded"));
    assert_contains(json_line(json_get(result_of(lint, "settings", NULL,
                                                 "{\"ignore\": [\"cycle\"], \"list_rules\": true}"),
                                       "rules_off")),
                    "'cycle'");
    ck_assert_int_eq(onnxlint_call(lint, "settings", NULL, "{\"targets\": [\"abacus\"]}"),
                     ONNXLINT_INVALID_PARAMS);
}
END_TEST

static const struct {
    const char *path, *head;
    unsigned kind;
} kinds[] = {
    {"a/B.ONNX", NULL, ONNXLINT_KIND_MODEL},
    {"m.onnx.data", NULL, 0},
    {"m.onnxtxt", NULL, ONNXLINT_KIND_MODEL | ONNXLINT_KIND_TEXT},
    {"config.pbtxt", NULL, ONNXLINT_KIND_UNSURE | ONNXLINT_KIND_TEXT},
    {"config.pbtxt", "name: \"resnet\"", ONNXLINT_KIND_TEXT},
    {"m.pbtxt", "ir_version: 8", ONNXLINT_KIND_MODEL | ONNXLINT_KIND_TEXT},
    {"package.json", NULL, ONNXLINT_KIND_TEXT},
};

START_TEST(tells_a_model_by_its_name_and_head)
{
    const char *head = kinds[_i].head;

    ck_assert_uint_eq(onnxlint_classify(kinds[_i].path, head, head ? strlen(head) : 0),
                      kinds[_i].kind);
}
END_TEST

START_TEST(only_the_public_names_are_exported)
{
    static const char *const listings[] = {"-D " PROGRAM_DIR "/libonnxlint.so",
                                           "-g " PROGRAM_DIR "/libonnxlint.a"};

    for (size_t i = 0; i < ARRAY_LEN(listings); i++) {
        shell("nm --defined-only %s | awk 'NF == 3 { print $3 }' | grep -v asan >names",
              listings[i]);
        ck_assert_str_eq(run_shell("grep -v ^onnxlint_ names").out, "");
        shell("grep -qx onnxlint_call names && test $(wc -l <names) -le 25");
    }
}
END_TEST

SUITE(calls)
{
    ADD_TABLE(answers_as_the_client_does, methods);
    tcase_add_test(tc, a_buffer_stands_for_a_file);
    tcase_add_test(tc, external_data_may_be_a_buffer);
    tcase_add_test(tc, compares_two_buffers);
    tcase_add_test(tc, fixes_from_memory_to_memory);
    tcase_add_test(tc, print_goes_to_memory_or_a_stream);
    ADD_TABLE(a_mistake_is_a_status, mistakes);
    tcase_add_test(tc, text_has_options);
    tcase_add_test(tc, a_call_can_be_stopped);
    tcase_add_test(tc, memory_can_be_limited);
    tcase_add_test(tc, faults_are_written_aside);
    ADD_TABLE(a_lazy_result_is_the_same, methods);
    tcase_add_test(tc, lazy_rows_are_not_made_from_a_changed_file);
    tcase_add_test(tc, an_outline_counts_and_tells_of_the_files);
    tcase_add_test(tc, tells_the_files_that_an_answer_rests_on);
    tcase_add_test(tc, tells_what_the_settings_come_to);
    ADD_TABLE(tells_a_model_by_its_name_and_head, kinds);
    tcase_add_test(tc, only_the_public_names_are_exported);
}
