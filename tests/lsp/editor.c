#include "editor.h"

#include <poll.h>
#include <stdlib.h>

enum { PATIENCE_MS = 30000 };

static struct {
    pid_t pid;
    int input;
    struct peer *output;
    int last_id, version;
    cJSON *shown; /* The last publication, by URI. */
    size_t n_publications;
} editor;

void export_net(const char *name, int bias_length)
{
    write_exported_model(
        name,
        model_at(17, formatted("g (float[N,4] x, float[%d] b) => (float[N,4] y) {}", bias_length)),
        &(struct exported_node){
            .name = "node_add",
            .op = "Add",
            .output = "y",
            .inputs = WORDS("x", "b"),
            .stack_trace =
                "File \"/far/away/src/net.py\", line 2, in forward\n    y = x + self.bias",
            .name_scopes = "['', 'head', 'add']"});
}

void pad_model(const char *name, uint32_t bytes)
{
    enum { DOC_STRING_TAG = 6 << 3 | 2 };
    FILE *file = fopen(name, "ae");

    ck_assert_ptr_nonnull(file);
    fputc(DOC_STRING_TAG, file);
    for (uint32_t rest = bytes; rest; rest >>= 7)
        fputc((int)(rest & 0x7f) | (rest > 0x7f ? 0x80 : 0), file);
    fflush(file);
    ck_assert_int_eq(ftruncate(fileno(file), ftell(file) + bytes), 0);
    fclose(file);
}

void editor_start(const char *options)
{
    ck_assert_int_eq(mkfifo("input", 0600), 0);
    editor.input = open("input", O_RDWR | O_CLOEXEC);
    editor.output = follow(formatted("onnxlint-client lsp %s <input", options), &editor.pid);
    editor.shown = json_owned(test_arena(), cJSON_CreateObject());
    setvbuf(editor.output->input, NULL, _IONBF, 0);
}

void editor_begin(const char *options, const char *more_params)
{
    editor_start(options);
    assert_contains(request("initialize", formatted("'rootUri':'file://@'%s%s",
                                                    *more_params ? "," : "", more_params)),
                    "'hoverProvider':true");
    notify("initialized", "");
}

pid_t editor_server(void)
{
    return editor.pid;
}

void editor_close_input(void)
{
    close(editor.input);
}

int editor_end(void)
{
    pid_t pid = editor.pid;

    editor.pid = 0;
    return process_wait(pid);
}

/* A sanitizer's report goes to the standard error. */
static void shut_down(void)
{
    if (editor.pid) {
        ck_assert_str_eq(request("shutdown", ""), "null");
        notify("exit", "");
        ck_assert_msg(editor_end() == 0, "%.3000s", read_file("errors", NULL));
    }
    if (editor.output)
        assert_lacks(read_file("errors", NULL), "Sanitizer");
}

void use_editor(TCase *tc)
{
    use_daemons(tc);
    tcase_add_checked_fixture(tc, NULL, shut_down);
}

const char *framed(const char *body)
{
    return formatted("Content-Length: %zu\r\n\r\n%s", strlen(body), body);
}

void editor_write(const char *bytes, size_t length)
{
    ck_assert_int_eq(write(editor.input, bytes, length), (ssize_t)length);
}

/* `params` is real JSON. */
static void send_message(const char *id, const char *method, const char *params)
{
    const char *message = framed(
        formatted("{\"jsonrpc\":\"2.0\",%s\"method\":\"%s\",\"params\":{%s}}", id, method, params));

    editor_write(message, strlen(message));
}

void notify(const char *method, const char *params)
{
    send_message("", method, expanded(params));
}

static int start_request(const char *method, const char *params)
{
    send_message(formatted("\"id\":%d,", ++editor.last_id), method, expanded(params));
    return editor.last_id;
}

static const cJSON *receive(const char *awaited)
{
    ck_assert_msg(poll(&(struct pollfd){editor.output->fd, POLLIN, 0}, 1, PATIENCE_MS) == 1,
                  "no %s, with %.3000s", awaited, json_line(editor.shown));

    const char *header = peer_line(editor.output);
    ck_assert_msg(header && starts_with(header, "Content-Length: "), "no %s: %.3000s", awaited,
                  read_file("errors", NULL));

    size_t length = strtoul(strchr(header, ' '), NULL, 10);
    char *body = arena_take(test_arena(), length);
    ck_assert_str_eq(peer_line(editor.output), "\r");
    ck_assert_uint_eq(fread(body, 1, length, editor.output->input), length);

    const cJSON *message = json_owned(test_arena(), json_parse(body, length, NULL));
    const cJSON *params = json_get(message, "params");
    ck_assert_ptr_nonnull(message);
    if (json_get(params, "diagnostics")) {
        editor.n_publications++;
        cJSON_DeleteItemFromObjectCaseSensitive(editor.shown, json_get_text(params, "uri"));
        json_add_named(editor.shown, json_get_text(params, "uri"), cJSON_Duplicate(params, true));
    }
    return message;
}

static const cJSON *reply_to(int id)
{
    const cJSON *message;

    do
        message = receive(formatted("reply to %d", id));
    while (json_get(message, "method") || json_get_int(message, "id", -1) != id);
    return message;
}

const char *await_reply(int id)
{
    const cJSON *reply = reply_to(id);

    return error_code(reply) ? formatted("error %d", error_code(reply))
                             : shortened(json_line(json_get(reply, "result")));
}

const char *request(const char *method, const char *params)
{
    return await_reply(start_request(method, params));
}

const char *await_message(const char *method)
{
    for (;;) {
        const cJSON *message = receive(method);
        const char *name = json_get_text(message, "method");

        if (name && same_text(name, method))
            return shortened(json_line(json_get(message, "params")));
    }
}

const char *document(const char *name)
{
    return formatted("'textDocument':{'uri':'file://@/%s'}", name);
}

static const char *quoted(const char *text)
{
    return json_print(test_arena(), json_owned(test_arena(), cJSON_CreateString(text)));
}

static const char *uri_of(const char *name)
{
    return expanded(formatted("file://@/%s", name));
}

void open_buffer(const char *name, const char *text)
{
    send_message("", "textDocument/didOpen",
                 formatted("\"textDocument\":{\"uri\":\"%s\",\"version\":%d,\"text\":%s}",
                           uri_of(name), ++editor.version, quoted(text)));
}

/* "'range':{...}" */
static const char *range_member(const char *range)
{
    long numbers[4];

    for (size_t i = 0; i < ARRAY_LEN(numbers); i++)
        numbers[i] = strtol(range + (i > 0), (char **)&range, 10);
    return formatted("'range':{'start':{'line':%ld,'character':%ld},"
                     "'end':{'line':%ld,'character':%ld}}",
                     numbers[0], numbers[1], numbers[2], numbers[3]);
}

void edit_buffer(const char *name, const char *range, const char *text)
{
    send_message("", "textDocument/didChange",
                 formatted("\"textDocument\":{\"uri\":\"%s\",\"version\":%d},"
                           "\"contentChanges\":[{\"text\":%s%s%s}]",
                           uri_of(name), ++editor.version, quoted(text), range ? "," : "",
                           range ? expanded(range_member(range)) : ""));
}

const char *at_position(const char *name, int line, int character)
{
    return formatted("%s,'position':{'line':%d,'character':%d}", document(name), line, character);
}

static const cJSON *result_for(const char *method, const char *params)
{
    const cJSON *reply = reply_to(start_request(method, params));

    ck_assert_int_eq(error_code(reply), 0);
    return json_get(reply, "result");
}

const char *hover_at(const char *name, int line, int character)
{
    const cJSON *result = result_for("textDocument/hover", at_position(name, line, character));

    return cJSON_IsNull(result) ? "null" : json_get_text(json_get(result, "contents"), "value");
}

static const char *position_text(const cJSON *position)
{
    return formatted("%" PRId64 ":%" PRId64, json_get_int(position, "line", -1),
                     json_get_int(position, "character", -1));
}

const char *hints_of(const char *name, int first_line, int last_line)
{
    const char *range = range_member(formatted("%d:0-%d:0", first_line, last_line + 1));
    const cJSON *hints =
        result_for("textDocument/inlayHint", formatted("%s,%s", document(name), range));
    struct buffer text = {.arena = test_arena()};
    const cJSON *hint;

    cJSON_ArrayForEach (hint, hints)
        buffer_printf(&text, "%s %s\n", position_text(json_get(hint, "position")),
                      json_get_text(hint, "label"));
    return buffer_text(&text);
}

const cJSON *shown_on(const char *name)
{
    return json_get(editor.shown, uri_of(name));
}

static const char *summary_of(const cJSON *publication)
{
    const cJSON *diagnostics = json_get(publication, "diagnostics"), *diagnostic;
    struct buffer text = {.arena = test_arena()};

    cJSON_ArrayForEach (diagnostic, diagnostics) {
        const cJSON *range = json_get(diagnostic, "range");
        const char *rule = json_get_text(diagnostic, "code");

        buffer_printf(&text, "%s-%s %s%s", position_text(json_get(range, "start")),
                      position_text(json_get(range, "end")), rule ? rule : "-",
                      diagnostic->next ? "; " : "");
    }
    return buffer_text(&text);
}

void await_shown(const char *name, const char *want)
{
    while (!shown_on(name) || !same_text(summary_of(shown_on(name)), want))
        receive(formatted("'%s' on %s", want, name));
}

const char *first_message(const char *name)
{
    return json_get_text(cJSON_GetArrayItem(json_get(shown_on(name), "diagnostics"), 0), "message");
}

size_t count_publications(void)
{
    return editor.n_publications;
}
