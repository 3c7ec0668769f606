#include "base/replace.h"
#include "client/report.h"
#include "service/paths.h"

#include <errno.h>
#include <signal.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

/* Past this, Graphviz takes minutes and nobody can read the result. */
enum { MOST_LAID_OUT = 3000 };
enum { NOT_FOUND_BY_SHELL = 127 };

static void render_image(struct invocation *call, size_t n_boxes)
{
    if (n_boxes > MOST_LAID_OUT)
        usage_error(call,
                    "%zu boxes are more than the %d that an image may have; use --around NODE or "
                    "--findings",
                    n_boxes, MOST_LAID_OUT);
    signal(SIGPIPE, SIG_IGN);

    FILE *dot = popen(same_text(call->format, "png") ? "dot -Tpng -Gdpi=72" : "dot -Tsvg", "we");
    const char *options = call->colour && isatty(STDERR_FILENO) ? "{\"aside_colour\":true}" : NULL;
    bool is_sent = dot && !onnxlint_write(call->lint, options, dot, stderr);

    int status = dot ? pclose(dot) : -1;
    if (status || !is_sent)
        arena_refuse(call->arena, REFUSAL_UNREADABLE, "Graphviz's `dot` %s",
                     WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_BY_SHELL
                         ? "is missing; install graphviz, or use --format dot"
                         : "could not draw or write the picture");
}

static void take_format_from(struct invocation *call, const char *output)
{
    const char *dot = strrchr(output, '.');

    for (const char *const *format = call->command->formats; dot && *format; format++) {
        if (strcasecmp(dot + 1, *format) == 0) {
            call->format = *format;
            return;
        }
    }
    usage_error(call, "end the output's name in .svg, .png, .dot or .json, or give --format");
}

static void check_write(const struct replacement *file, int error)
{
    if (error < 0)
        arena_refuse(file->arena, REFUSAL_UNREADABLE, "cannot write '%s': %s", file->target,
                     strerror(-error));
}

/* Standard output goes there from now on, and so does Graphviz's. */
static struct replacement *divert_output(struct invocation *call, const char *output)
{
    struct replacement *file = replacement_open(call->arena, output);

    check_write(file, file->fd);
    check_write(file, dup2(file->fd, STDOUT_FILENO) < 0 ? -errno : 0);
    return file;
}

static int draw(struct invocation *call, const cJSON *outline)
{
    if (word_index(WORDS("svg", "png"), call->format) < 0)
        report_result(call);
    else if (json_get(outline, "nodes"))
        render_image(call, (size_t)json_get_int(outline, "nodes", 0));
    else
        report_faults(call);
    return report_status(outline);
}

static int run(struct invocation *call)
{
    const char *output = option_value(call, "output");

    if (output && !option_given(call, "format"))
        take_format_from(call, output);
    if (output && file_is_model(output))
        usage_error(call, "'%s' is the name of a model, not of a picture", output);
    if (!output && same_text(call->format, "png") && isatty(STDOUT_FILENO))
        usage_error(call, "a PNG needs a file; add -o FILE");
    option_pass_values(call, "around", "around");
    option_pass_values(call, "open", "open");
    if (option_given(call, "findings"))
        json_add_bool(call->params, "findings", true);
    if (option_given(call, "radius"))
        json_add_int(call->params, "radius", option_int(call, "radius", 0, 0, 100));
    if (!option_given(call, "all") && !same_text(call->format, "json"))
        json_add_bool(call->params, "overview", true);

    const cJSON *outline = report_ask(call, "graph");
    int64_t n_boxes = json_get_int(outline, "nodes", -1); /* A damaged file has no picture. */
    if (n_boxes == 0 && option_given(call, "findings") && !same_text(call->format, "json"))
        complain("no node has a finding, so the picture is empty");
    if (!output || n_boxes < 0)
        return draw(call, outline);

    struct replacement *file = divert_output(call, output);
    int status = draw(call, outline);
    check_write(file, -flush_output());
    check_write(file, replacement_publish(file));
    return status;
}

static const struct option_spec options[] = {
    {"output", "FILE", "Write the picture here, in the format that the name ends in", 'o'},
    {"open", "MODULE", "Show what is inside this module: a name or a glob; repeatable", 0},
    {"all", NULL, "Draw every node, however large the model", 0},
    {"around", "NODE", "Draw what leads to and from this node or tensor; repeatable", 0},
    {"findings", NULL, "Draw what leads to and from each finding", 0},
    {"radius", "N", "How many steps those two follow; 3 by default", 0},
    {0},
};

const struct command command_graph = {
    .name = "graph",
    .operands = "MODEL",
    .summary = "Draw a model, with shapes on the edges and findings in colour",
    .description = "A large model is drawn by modules, with each repeated layer once. SVG and PNG "
                   "need Graphviz's dot.",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_RULES | OPTIONS_DAEMON,
    .formats = WORDS("dot", "svg", "png", "json"),
    .options = options,
    .run = run,
};
