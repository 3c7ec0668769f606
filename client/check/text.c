#include "client/check/output.h"
#include "client/render/diagnostics.h"
#include "client/render/terminal.h"

static void add(struct output *output, const char *path, const cJSON *file)
{
    const struct invocation *call = output->call;
    struct text_style style = {stdout, call->colour, option_given(call, "all")};

    render_diagnostics(&output->arena, &style, path, file);
}

static const char *summary_of(struct output *output)
{
    const struct totals *totals = &output->totals;
    struct buffer text = {.arena = &output->arena};
    uint64_t n_checked = (uint64_t)(totals->files - totals->failures);

    if (output->only_path)
        buffer_printf(&text, "%s: ", output->only_path);
    else
        buffer_printf(&text, "%s file%s: ", text_of_count(text.arena, n_checked),
                      plural(n_checked));
    buffer_puts(&text, counts_text(text.arena, totals->errors, totals->warnings, totals->notes));
    if (totals->fixable)
        buffer_printf(&text, " (%s fixable)", text_of_count(text.arena, (uint64_t)totals->fixable));
    if (totals->baselined)
        buffer_printf(&text, "; %s in the baseline",
                      text_of_count(text.arena, (uint64_t)totals->baselined));
    if (totals->failures)
        buffer_printf(&text, "; %s could not be checked",
                      text_of_count(text.arena, (uint64_t)totals->failures));
    return buffer_text(&text);
}

static void end(struct output *output)
{
    const struct totals *totals = &output->totals;
    enum colour colour = totals->errors || totals->failures ? RED
                         : totals->warnings                 ? YELLOW
                                                            : GREEN;

    if (totals->files > totals->failures)
        puts(painted(&output->arena, output->call->colour, colour, summary_of(output)));
}

const struct output_format output_text = {"text", NULL, add, end};
