/* A text model in an unsaved buffer. */
#include "editor.h"

#define FILE_NAME "m.onnxtxt"
#define FACE "\xf0\x9f\x98\x80" /* One character, and two UTF-16 units. */
#define HEADER "<ir_version: 10, opset_import: [\"\" : 17, \"my\" : 1]>"
#define MODEL                                                                                      \
    HEADER "\ng (float[N,2] x) => (float[N,4] y) <float[2] w = {1, 2}> {\n"                        \
           "  [\"" FACE "\"] sum = Add (x, w)\n"                                                   \
           "  y = my.Twice (sum)\n"                                                                \
           "}\n"                                                                                   \
           "<domain: \"my\", opset_import: [\"\" : 17]>\n"                                         \
           "Twice (a) => (b) { b = Concat <axis = 1> (a, a) }\n"

static void begin(const char *text)
{
    editor_begin("", "");
    open_buffer(FILE_NAME, text);
}

START_TEST(the_buffer_is_checked_as_it_changes)
{
    begin(MODEL);
    await_shown(FILE_NAME, "");
    edit_buffer(FILE_NAME, "2:20-2:21", "nothing");
    await_shown(FILE_NAME, "2:2-2:31 undefined-input");
    assert_contains(first_message(FILE_NAME), "reads 'nothing'");
    ck_assert_int_eq(json_get_int(shown_on(FILE_NAME), "version", 0), 2);
    edit_buffer(FILE_NAME, "2:20-2:999", "x w)");
    await_shown(FILE_NAME, "2:22-2:23 text-syntax");
    edit_buffer(FILE_NAME, NULL, MODEL);
    await_shown(FILE_NAME, "");
}
END_TEST

static const struct {
    const char *text, *want;
} spellings[] = {
    {HEADER "\r\ng (float x) => (float y) {\r\n y = Abs(z) }", "2:1-2:11 undefined-input"},
    {HEADER "\ng (float x) => (float y) {\r y = Abs(z) }", "2:1-2:11 undefined-input"},
    {"\xef\xbb\xbf"
     "g (!",
     "0:4-0:5 text-syntax"},
    {"\"\xc3\xa9" FACE "\" (!", "0:7-0:8 text-syntax"},
};

START_TEST(positions_are_the_editors)
{
    write_text(".onnxlint.json", "{\"rules\": {\"unused-input\": \"off\"}}");
    begin(spellings[_i].text);
    await_shown(FILE_NAME, spellings[_i].want);
}
END_TEST

START_TEST(an_open_buffer_outranks_the_saved_file)
{
    write_text(FILE_NAME,
               model_at(17, "g (float x) => (float y) { [\"" FACE "\"] y = Add(x, z) }"));
    editor_begin("", "");
    await_shown(FILE_NAME, "1:27-1:47 undefined-input");
    open_buffer(FILE_NAME, GOOD);
    await_shown(FILE_NAME, "");
    notify("textDocument/didClose", document(FILE_NAME));
    await_shown(FILE_NAME, "1:27-1:47 undefined-input");
}
END_TEST

START_TEST(a_buffer_in_an_excluded_directory_is_left_alone)
{
    write_text(".onnxlint.json", "{\"exclude\": [\"generated\"]}");
    editor_begin("", "");
    open_buffer("generated/" FILE_NAME, BROKEN);
    await_shown("generated/" FILE_NAME, "");
}
END_TEST

START_TEST(a_stand_in_goes_when_its_model_is_opened)
{
    const char *publication = "textDocument/publishDiagnostics";

    write_text(FILE_NAME, formatted("%s%*s", BROKEN, 3 << 20, ""));
    editor_begin("", "'clientInfo':{'name':'Neovim'}");
    assert_contains(await_message(publication), ".txt','diagnostics':[{");
    open_buffer(FILE_NAME, GOOD);

    const char *first = await_message(publication);
    assert_contains(formatted("%s%s", first, await_message(publication)), ".txt','diagnostics':[]");
}
END_TEST

START_TEST(the_configuration_applies_to_a_buffer)
{
    begin(BROKEN);
    await_shown(FILE_NAME, "1:37-1:50 undefined-input");
    write_text(".onnxlint.json", LENIENT_CONFIGURATION);
    await_shown(FILE_NAME, "");
    write_text(".onnxlint.json", "{\"rulez\": {}}");
    await_shown(FILE_NAME, "0:0-0:0 -");
    assert_contains(first_message(FILE_NAME), "rulez");
    write_text(".onnxlint.json", "{\"exclude\": [\"*.onnxtxt\"]}");
    await_shown(FILE_NAME, "");
}
END_TEST

START_TEST(a_keystroke_ends_the_check_before_it)
{
    write_endless_model("unused.bin");
    begin(with_external_data("endless.bin", (int64_t)1 << 38));
    assert_contains(hover_at(FILE_NAME, 1, 12), "x: float[1]");
    /* More than there are workers, each of which has to have begun. */
    for (int i = 0; i < 20; i++) {
        notify("textDocument/didClose", document(FILE_NAME));
        open_buffer(FILE_NAME, with_external_data("endless.bin", (int64_t)1 << 38));
        assert_contains(hover_at(FILE_NAME, 1, 12), "x: float[1]");
    }
    edit_buffer(FILE_NAME, NULL, BROKEN);
    await_shown(FILE_NAME, "1:37-1:50 undefined-input");
    ck_assert_uint_eq(count_publications(), 1);
}
END_TEST

static const struct {
    int line, character;
    const char *hover, *definition;
} places[] = {
    {2, 20, "x: float[N,2]\ngraph input",
     "{'line':1,'character':3},'end':{'line':1,'character':15}"},
    {2, 24, "w: float[2]\ninitializer", "{'line':1,'character':36}"},
    {3, 17, "sum: float[N,2]\noutput of Add '" FACE "'",
     "{'line':2,'character':9},'end':{'line':2,'character':12}"},
    {1, 32, "y: float[N,4]", "{'line':3,'character':2}"},
    {6, 42, "a: float[N,2]", "{'line':6,'character':7}"},
    {3, 10, "Twice (a) => (b)\na function of this model, in the domain 'my'",
     "{'line':5,'character':0}"},
    {6, 25,
     "Concat (inputs...: T) => (concat_result: T)\nai.onnx, as of opset 13\nattribute axis: int\nT "
     "is ",
     "null"},
    {0, 3, "null", "null"},
    {99, 99, "null", "null"},
};

START_TEST(a_name_has_a_hover_and_a_definition)
{
    int line = places[_i].line, character = places[_i].character;

    begin(MODEL);
    assert_contains(hover_at(FILE_NAME, line, character), places[_i].hover);
    assert_contains(request("textDocument/definition", at_position(FILE_NAME, line, character)),
                    places[_i].definition);
}
END_TEST

START_TEST(outputs_have_hints_while_the_text_parses)
{
    begin(MODEL);
    ck_assert_str_eq(hints_of(FILE_NAME, 0, 9),
                     "2:12 : float[N,2]\n3:3 : float[N,4]\n6:20 : float[N,4]\n");
    ck_assert_str_eq(hints_of(FILE_NAME, 2, 2), "2:12 : float[N,2]\n");
    edit_buffer(FILE_NAME, "3:0-3:0", "(");
    ck_assert_str_eq(hints_of(FILE_NAME, 0, 9), "");
    ck_assert_str_eq(hover_at(FILE_NAME, 2, 20), "null");
}
END_TEST

START_TEST(hints_follow_the_screen_through_a_long_buffer)
{
    struct buffer text = {.arena = test_arena()};

    buffer_puts(&text, "g (float[2] v0) => (float[2] y) {\n");
    for (int i = 1; i < 30000; i++)
        buffer_printf(&text, "v%d = Neg(v%d)\n", i, i - 1);
    buffer_puts(&text, "y = Neg(v29999) }");
    begin(model_at(17, buffer_text(&text)));

    const char *all = hints_of(FILE_NAME, 0, 40000);
    assert_contains(all, "\n20000:6 : float[2]\n");
    assert_lacks(all, "\n25000:6");
    ck_assert_str_eq(hints_of(FILE_NAME, 25000, 25000), "25000:6 : float[2]\n");
    ck_assert_str_eq(hints_of(FILE_NAME, 26000, 26000), "26000:6 : float[2]\n");
    edit_buffer(FILE_NAME, "26000:0-26000:0", " ");
    ck_assert_str_eq(hints_of(FILE_NAME, 26000, 26000), "26000:7 : float[2]\n");
}
END_TEST

START_TEST(a_name_stays_inert_in_markdown)
{
    editor_begin("", "'capabilities':{'textDocument':{'hover':{'contentFormat':['markdown']}}}");
    open_buffer(FILE_NAME, "g (float \"\n```\n\") => () {}");
    ck_assert_str_eq(hover_at(FILE_NAME, 0, 4),
                     "```text\n\\x0a```\\x0a: float[]\ngraph input\n```");
}
END_TEST

/* In one write, so that the second message is read before the first can be answered. */
START_TEST(a_request_ends_when_it_is_cancelled_or_outdated)
{
    const char *hover = formatted("{'id':50,'method':'textDocument/hover','params':{%s}}",
                                  at_position(FILE_NAME, 2, 20));
    const char *next =
        _i ? formatted("{'method':'textDocument/didChange','params':{%s}}", document(FILE_NAME))
           : "{'method':'$/cancelRequest','params':{'id':50}}";
    const char *both = formatted("%s%s", framed(expanded(hover)), framed(expanded(next)));

    begin(MODEL);
    editor_write(both, strlen(both));
    ck_assert_str_eq(await_reply(50), _i ? "error -32801" : "error -32800");
}
END_TEST

START_TEST(only_so_many_findings_are_shown)
{
    struct buffer nodes = {.arena = test_arena()};

    for (int i = 0; i < 1002; i++)
        buffer_printf(&nodes, "t%d = Abs(u%d)\n", i, i);
    editor_begin("--select undefined-input", "");
    open_buffer(FILE_NAME, model_at(17, formatted("g () => (float t0) {%s}", buffer_text(&nodes))));
    assert_contains(await_message("textDocument/publishDiagnostics"),
                    "2 more findings are not shown");
    ck_assert_int_eq(cJSON_GetArraySize(json_get(shown_on(FILE_NAME), "diagnostics")), 1001);
}
END_TEST

SUITE(text)
{
    use_editor(tc);
    tcase_add_test(tc, the_buffer_is_checked_as_it_changes);
    ADD_TABLE(positions_are_the_editors, spellings);
    tcase_add_test(tc, an_open_buffer_outranks_the_saved_file);
    tcase_add_test(tc, a_buffer_in_an_excluded_directory_is_left_alone);
    tcase_add_test(tc, a_stand_in_goes_when_its_model_is_opened);
    tcase_add_test(tc, the_configuration_applies_to_a_buffer);
    tcase_add_test(tc, a_keystroke_ends_the_check_before_it);
    ADD_TABLE(a_name_has_a_hover_and_a_definition, places);
    tcase_add_test(tc, outputs_have_hints_while_the_text_parses);
    tcase_add_test(tc, hints_follow_the_screen_through_a_long_buffer);
    tcase_add_test(tc, a_name_stays_inert_in_markdown);
    tcase_add_loop_test(tc, a_request_ends_when_it_is_cancelled_or_outdated, 0, 2);
    tcase_add_test(tc, only_so_many_findings_are_shown);
}
