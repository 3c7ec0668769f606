#include "client/report.h"

#include <signal.h>
#include <sys/wait.h>

/* Past this, Graphviz takes minutes and nobody can read the result. */
enum { MOST_LAID_OUT = 3000 };
enum { NOT_FOUND_BY_SHELL = 127 };

static void render_svg(struct invocation *call, const cJSON *result)
{
    int n_boxes = cJSON_GetArraySize(json_get(result, "nodes"));

    if (n_boxes > MOST_LAID_OUT)
        usage_error(call,
                    "%d boxes are more than the %d that an SVG may have; use --around NODE or "
                    "--findings",
                    n_boxes, MOST_LAID_OUT);
    signal(SIGPIPE, SIG_IGN);

    struct page page = {.arena = call->arena, .out = popen("dot -Tsvg", "we")};
    if (page.out)
        render_graph(&page, result);

    int status = page.out ? pclose(page.out) : -1;
    if (status)
        arena_refuse(call->arena, REFUSAL_UNREADABLE, "Graphviz's `dot` %s",
                     WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_BY_SHELL
                         ? "is missing; install graphviz, or use --format dot"
                         : "could not draw or write the picture");
}

static int run(struct invocation *call)
{
    option_pass_values(call, "around", "around");
    if (option_given(call, "findings"))
        json_add_bool(call->params, "findings", true);
    if (option_given(call, "radius"))
        json_add_int(call->params, "radius", option_int(call, "radius", 0, 0, 100));

    const cJSON *result = report_ask(call, "graph", NULL), *boxes = json_get(result, "nodes");
    struct page page = report_page(call);
    if (boxes && !boxes->child && option_given(call, "findings") &&
        !same_text(call->format, "json"))
        complain("no node has a finding, so the picture is empty");
    if (!boxes || !same_text(call->format, "svg"))
        return report_result(call, &page, "graph", result);
    render_svg(call, result);
    return report_faults(call, result);
}

static const struct option_spec options[] = {
    {"around", "NODE", "Draw what leads to and from this node or tensor; repeatable", 0},
    {"findings", NULL, "Draw what leads to and from each finding", 0},
    {"radius", "N", "How many steps those two follow; 3 by default", 0},
    {0},
};

const struct command command_graph = {
    .name = "graph",
    .operands = "MODEL",
    .summary = "Draw a model, with shapes on the edges and findings in colour",
    .description = "The picture goes to standard output. SVG needs Graphviz's dot.",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_RULES | OPTIONS_DAEMON,
    .formats = WORDS("dot", "svg", "json"),
    .options = options,
    .run = run,
};
