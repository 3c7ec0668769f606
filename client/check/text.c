#include "client/check/output.h"
#include "client/report.h"

static void add(struct output *output, const char *path, const cJSON *file)
{
    report_findings(output->call, path, file);
}

static void end(struct output *output)
{
    totals_print(&output->arena, stdout, output->call->colour, &output->totals, output->only_path);
}

const struct output_format output_text = {"text", NULL, add, end};
