#include "client/render/dot.h"

#include "base/buffer.h"
#include "base/unicode.h"
#include "findings/finding.h"

enum { LINE_WIDTH = 56, LONGEST_TEXT = 240, MOST_FINDINGS = 3 };

struct sheet {
    struct arena *arena;
    FILE *out;
};

/* Within a quoted label, wrapped, with `end` (\n centres, \l aligns left) after each line. */
static void put_lines(const struct sheet *sheet, const char *text, const char *end)
{
    int column = 0;

    text = text_inert(sheet->arena, text_shortened(sheet->arena, text, LONGEST_TEXT));
    for (; *text; text++) {
        bool starts_character = (*text & 0xc0) != 0x80;

        if (starts_character &&
            (column >= LINE_WIDTH || (column >= LINE_WIDTH * 3 / 4 && text[-1] == ' '))) {
            fputs(end, sheet->out);
            column = 0;
        }
        column += starts_character;
        if (*text == '"' || *text == '\\')
            fputc('\\', sheet->out);
        putc_unlocked(*text, sheet->out);
        if (*text == '&')
            fputs("amp;", sheet->out);
    }
    fputs(column ? end : "", sheet->out);
}

/* Returns the gravest, which comes first. */
static enum severity put_findings(const struct sheet *sheet, const cJSON *object)
{
    const cJSON *findings = json_get(object, "findings"), *finding;
    int count = 0;

    cJSON_ArrayForEach (finding, findings)
        if (count++ < MOST_FINDINGS)
            put_lines(sheet,
                      arena_printf(sheet->arena, "%s[%s]: %s", json_get_text(finding, "severity"),
                                   json_get_text(finding, "rule"),
                                   json_get_text(finding, "message")),
                      "\\l");
    if (count > MOST_FINDINGS)
        fprintf(sheet->out, "and %d more\\l", count - MOST_FINDINGS);
    return findings ? severity_from_name(json_get_text(findings->child, "severity"))
                    : SEVERITY_DEFAULT;
}

/* A stub shows that the graph goes on. */
static void put_stub(const struct sheet *sheet, const cJSON *box, const char *key, bool leads_in)
{
    if (!json_get(box, key))
        return;

    const char *id = json_get_text(box, "id");
    const char *stub = arena_printf(sheet->arena, "%s_%s", id, key);
    fprintf(sheet->out,
            "  %s [shape=plain, style=\"\", fontcolor=gray40, label=\"%" PRId64 " more\"]\n", stub,
            json_get_int(box, key, 0));
    fprintf(sheet->out, "  %s -> %s [style=dotted]\n", leads_in ? stub : id, leads_in ? id : stub);
}

static void put_box(const struct sheet *sheet, const cJSON *box)
{
    static const char *const fills[] = {"#f4f4f4", "#d8ecff", "#ffe9a8", "#ffc2c2"};
    const char *kind = json_get_text(box, "kind"), *op = json_get_text(box, "op");
    const cJSON *details = json_get(box, "details"), *detail;

    fprintf(sheet->out, "  %s [label=\"", json_get_text(box, "id"));
    put_lines(sheet, op ? op : kind, "\\n");
    put_lines(sheet, json_get_text(box, "name"), "\\n");
    cJSON_ArrayForEach (detail, details)
        put_lines(sheet, detail->valuestring, "\\l");

    enum severity severity = put_findings(sheet, box);
    fprintf(sheet->out, "\", fillcolor=\"%s\"%s%s]\n", severity || op ? fills[severity] : "#dff2df",
            op ? "" : ", style=filled", json_get_bool(box, "centre") ? ", penwidth=3" : "");
    put_stub(sheet, box, "hidden_inputs", true);
    put_stub(sheet, box, "hidden_readers", false);
}

/* Graphviz joins clusters of one name, so the boxes of a subgraph need not be adjacent. */
static void put_boxes(const struct sheet *sheet, const cJSON *boxes)
{
    struct names graphs = {.arena = sheet->arena};
    const cJSON *box;

    cJSON_ArrayForEach (box, boxes) {
        const char *graph = json_get_text(box, "graph");

        if (*graph) {
            fprintf(sheet->out, "  subgraph cluster_%" PRIu32 " { color=gray60; label=\"",
                    names_intern_text(&graphs, graph)->id);
            put_lines(sheet, graph, "\\l");
            fputs("\"\n", sheet->out);
        }
        put_box(sheet, box);
        fputs(*graph ? "  }\n" : "", sheet->out);
    }
}

void render_dot(struct arena *arena, FILE *out, const cJSON *result)
{
    struct sheet sheet = {arena, out};
    const cJSON *edges = json_get(result, "edges"), *edge;

    fputs("digraph model {\n"
          "  graph [fontname=Helvetica, fontsize=11, labelloc=t, ranksep=0.3]\n"
          "  node [fontname=Helvetica, fontsize=10, shape=box, style=\"rounded,filled\"]\n"
          "  edge [fontname=Helvetica, fontsize=9, color=gray40]\n",
          out);
    put_boxes(&sheet, json_get(result, "nodes"));
    cJSON_ArrayForEach (edge, edges) {
        fprintf(out, "  %s -> %s [label=\" ", json_get_text(edge, "from"),
                json_get_text(edge, "to"));
        put_lines(&sheet, json_get_text(edge, "type"), "\\l");
        fputs("\", labeltooltip=\"", out);
        put_lines(&sheet, json_get_text(edge, "tensor"), "");
        fputs("\"]\n", out);
    }
    fputs("  label=\"", out);
    put_findings(&sheet, result);
    if (json_get_int(result, "findings_left_out", 0))
        fprintf(out, "%" PRId64 " more findings are not drawn\\l",
                json_get_int(result, "findings_left_out", 0));
    fputs("\"\n}\n", out);
}
