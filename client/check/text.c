#include "client/check/output.h"
#include "client/piped.h"
#include "render/diagnostics.h"

static struct page page_of(struct output *output, const char *path)
{
    return (struct page){.arena = &output->arena,
                         .out = stdout,
                         .colour = output->call->colour,
                         .path = path,
                         .held = piped_files(),
                         .shows_all = option_given(output->call, "all")};
}

static void add(struct output *output, const char *path, const cJSON *file)
{
    struct page page = page_of(output, path);

    render_diagnostics(&page, file);
}

static void end(struct output *output)
{
    struct page page = page_of(output, output->only_path);

    render_totals(&page, &output->totals);
}

const struct output_format output_text = {"text", NULL, add, end};
