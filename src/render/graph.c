#include "base/buffer.h"
#include "base/names.h"
#include "base/rows.h"
#include "base/unicode.h"
#include "render/render.h"
#include "results/severity.h"

enum { LINE_WIDTH = 56, LONGEST_TEXT = 240, MOST_FINDINGS = 3 };

static void put_all(const struct page *page, const char *const *texts)
{
    /* They are a few characters each. */
    for (; *texts; texts++)
        for (const char *at = *texts; *at; at++)
            putc_unlocked(*at, page->out);
}

/* Within a quoted label, wrapped, with `end` (\n centres, \l aligns left) after each line. */
static void put_lines(const struct page *page, const char *text, const char *end)
{
    size_t length = strlen(text);
    int column = 0;

    /* Most need no escape, and break nowhere or only where a line is full. */
    if (length <= LONGEST_TEXT && text_is_plain(text, length) &&
        !strpbrk(text, length <= LINE_WIDTH * 3 / 4 ? "&" : "& ")) {
        for (size_t done = 0; done < length; done += LINE_WIDTH) {
            fwrite_unlocked(text + done, 1, MIN(length - done, LINE_WIDTH), page->out);
            put_all(page, WORDS(end));
        }
        return;
    }
    text = text_inert(page->arena, text_shortened(page->arena, text, LONGEST_TEXT));
    for (; *text; text++) {
        bool starts_character = (*text & 0xc0) != 0x80;

        if (starts_character &&
            (column >= LINE_WIDTH || (column >= LINE_WIDTH * 3 / 4 && text[-1] == ' '))) {
            fputs(end, page->out);
            column = 0;
        }
        column += starts_character;
        if (*text == '"' || *text == '\\')
            fputc('\\', page->out);
        putc_unlocked(*text, page->out);
        if (*text == '&')
            fputs("amp;", page->out);
    }
    fputs(column ? end : "", page->out);
}

/* Returns the gravest, which comes first. */
static enum severity put_findings(const struct page *page, const cJSON *object)
{
    const cJSON *findings = json_get(object, "findings"), *finding;
    int count = 0;

    cJSON_ArrayForEach (finding, findings)
        if (count++ < MOST_FINDINGS)
            put_lines(page,
                      arena_printf(page->arena, "%s[%s]: %s", json_get_text(finding, "severity"),
                                   json_get_text(finding, "rule"),
                                   json_get_text(finding, "message")),
                      "\\l");
    if (count > MOST_FINDINGS)
        fprintf(page->out, "and %d more\\l", count - MOST_FINDINGS);
    return findings ? severity_from_name(json_get_text(findings->child, "severity"))
                    : SEVERITY_DEFAULT;
}

/* A stub shows that the graph goes on. */
static void put_stub(const struct page *page, const cJSON *box, const char *key, bool leads_in)
{
    if (!json_get(box, key))
        return;

    const char *id = json_get_text(box, "id");
    const char *stub = arena_printf(page->arena, "%s_%s", id, key);
    fprintf(page->out,
            "  %s [shape=plain, style=\"\", fontcolor=gray40, label=\"%" PRId64 " more\"]\n", stub,
            json_get_int(box, key, 0));
    fprintf(page->out, "  %s -> %s [style=dotted]\n", leads_in ? stub : id, leads_in ? id : stub);
}

static void put_box(const struct page *page, const cJSON *box)
{
    static const char *const fills[] = {"#f4f4f4", "#d8ecff", "#ffe9a8", "#ffc2c2"};
    const char *kind = json_get_text(box, "kind"), *op = json_get_text(box, "op");
    const cJSON *details = json_get(box, "details"), *detail;
    bool is_module = same_text(kind, "module");

    put_all(page, WORDS("  ", json_get_text(box, "id"), " [label=\""));
    put_lines(page, op ? op : is_module ? "" : kind, "\\n");
    put_lines(page, json_get_text(box, "name"), "\\n");
    cJSON_ArrayForEach (detail, details)
        put_lines(page, detail->valuestring, "\\l");

    enum severity severity = put_findings(page, box);
    put_all(page, WORDS("\", fillcolor=\"",
                        severity || op ? fills[severity]
                        : is_module    ? "#e6e2f5"
                                       : "#dff2df",
                        "\"", op || is_module ? "" : ", style=filled",
                        json_get_bool(box, "centre") ? ", penwidth=3" : "", "]\n"));
    put_stub(page, box, "hidden_inputs", true);
    put_stub(page, box, "hidden_readers", false);
}

/* Graphviz joins clusters of one name, so the boxes of a subgraph need not be adjacent. */
static void put_boxes(const struct page *page, const cJSON *boxes)
{
    struct names graphs = {.arena = page->arena};
    struct rows rows = rows_of(page->arena, boxes);

    for (const cJSON *box; (box = rows_next(&rows));) {
        const char *graph = json_get_text(box, json_get(box, "frame") ? "frame" : "graph");

        if (*graph) {
            fprintf(page->out, "  subgraph cluster_%" PRIu32 " { color=gray60; label=\"",
                    names_intern_text(&graphs, graph)->id);
            put_lines(page, graph, "\\l");
            fputs("\"\n", page->out);
        }
        put_box(page, box);
        fputs(*graph ? "  }\n" : "", page->out);
    }
}

void render_graph(const struct page *page, const cJSON *result)
{
    FILE *out = page->out;
    struct rows edges = rows_of(page->arena, json_get(result, "edges"));

    fputs("digraph model {\n"
          "  graph [fontname=Helvetica, fontsize=11, labelloc=t, ranksep=0.3]\n"
          "  node [fontname=Helvetica, fontsize=10, shape=box, style=\"rounded,filled\"]\n"
          "  edge [fontname=Helvetica, fontsize=9, color=gray40]\n",
          out);
    put_boxes(page, json_get(result, "nodes"));
    for (const cJSON *edge; (edge = rows_next(&edges));) {
        put_all(page, WORDS("  ", json_get_text(edge, "from"), " -> ", json_get_text(edge, "to"),
                            " [label=\" "));
        put_lines(page, json_get_text(edge, "type"), "\\l");
        fputs("\", labeltooltip=\"", out);
        put_lines(page, json_get_text(edge, "tensor"), "");
        fputs("\"]\n", out);
    }
    fputs("  label=\"", out);
    put_findings(page, result);
    if (json_get_int(result, "findings_left_out", 0))
        fprintf(out, "%" PRId64 " more findings are not drawn\\l",
                json_get_int(result, "findings_left_out", 0));
    if (json_get(result, "nodes_left_out"))
        fprintf(out,
                "Not drawn: %s nodes that only compute sizes or constants. --open MODULE and --all "
                "show more.\\l",
                text_of_count(page->arena, (uint64_t)json_get_int(result, "nodes_left_out", 0)));
    fputs("\"\n}\n", out);
}
