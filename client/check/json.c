#include "client/check/output.h"

static void begin(struct output *output)
{
    (void)output;
    fputs("{\"version\":1,\"files\":[", stdout);
}

static void add_element(struct output *output, const char *path, const cJSON *file)
{
    (void)path;
    fputs(output->totals.files ? ",\n" : "\n", stdout);
    fputs(json_print(&output->arena, file), stdout);
}

static void end(struct output *output)
{
    (void)output;
    puts("\n]}");
}

/* A reader at the end of a pipe gets each line whole, and at once. */
static void add_line(struct output *output, const char *path, const cJSON *file)
{
    (void)path;
    puts(json_print(&output->arena, file));
    flush_output();
}

const struct output_format output_json = {"json", begin, add_element, end};
const struct output_format output_jsonl = {"jsonl", NULL, add_line, NULL};
