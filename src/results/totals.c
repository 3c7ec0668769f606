#include "results/totals.h"

#include "base/buffer.h"
#include "base/files.h"
#include "base/terminal.h"
#include "results/words.h"

static void add_omissions(struct totals *totals, const cJSON *file)
{
    const cJSON *config = json_get(file, "config");
    const char *path = json_get_text(config, "path"),
               *foreign = json_get_text(file, "foreign_config");

    if (foreign && !*totals->foreign_config)
        snprintf(totals->foreign_config, sizeof totals->foreign_config, "%s", foreign);
    if (path && !*totals->config)
        snprintf(totals->config, sizeof totals->config, "%s", path);
    totals->has_more_configs |= path && !same_text(path, totals->config);
    totals->skips_weights |= json_get_bool(config, "skips_weights");
    totals->rules_off = MAX(totals->rules_off, json_get_int(config, "rules_off", 0));
    totals->suppressed += json_get_int(config, "suppressed", 0);
}

void totals_add(struct totals *totals, const cJSON *file)
{
    const cJSON *diagnostics = json_get(file, "diagnostics"), *item;

    add_omissions(totals, file);
    totals->files++;
    totals->failures += json_get(file, "failure") != NULL;
    totals->errors += json_get_int(file, "errors", 0);
    totals->warnings += json_get_int(file, "warnings", 0);
    totals->notes += json_get_int(file, "notes", 0);
    cJSON_ArrayForEach (item, diagnostics)
        totals->fixable += json_get_bool(item, "fixable");
}

bool totals_reach(const struct totals *totals, enum severity severity)
{
    enum severity gravest = totals->errors     ? SEVERITY_ERROR
                            : totals->warnings ? SEVERITY_WARNING
                            : totals->notes    ? SEVERITY_NOTE
                                               : SEVERITY_DEFAULT;

    return severity && gravest >= severity;
}

static const char *summary_of(struct arena *arena, const struct totals *totals, const char *path)
{
    struct buffer text = {.arena = arena};
    uint64_t n_checked = (uint64_t)(totals->files - totals->failures);

    if (path)
        buffer_printf(&text, "%s: ", path);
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

static const char *omissions_text(struct arena *arena, const struct totals *totals)
{
    const char *near = *totals->config ? path_within(path_absolute(arena, "."), totals->config)
                                       : "the configuration";
    struct buffer text = {.arena = arena};
    size_t count = (size_t) !!totals->rules_off + !!totals->suppressed + totals->skips_weights,
           index = 0;

    buffer_printf(&text, "%s%s ", near ? near : totals->config,
                  totals->has_more_configs ? " and others" : "");
    if (totals->rules_off) {
        buffer_separate(&text, index++, count, " and ");
        buffer_printf(&text, "turned off %" PRId64 " rule%s", totals->rules_off,
                      plural((uint64_t)totals->rules_off));
    }
    if (totals->suppressed) {
        buffer_separate(&text, index++, count, " and ");
        buffer_printf(&text, "suppressed %" PRId64 " finding%s", totals->suppressed,
                      plural((uint64_t)totals->suppressed));
    }
    if (totals->skips_weights) {
        buffer_separate(&text, index, count, " and ");
        buffer_puts(&text, "skipped the weights");
    }
    return buffer_text(&text);
}

void totals_print_omissions(struct arena *arena, FILE *out, bool has_colour,
                            const struct totals *totals)
{
    if (*totals->foreign_config) {
        const char *text = arena_printf(
            arena, "%s was not applied: it is another user's, in a directory open to all",
            totals->foreign_config);

        fprintf(out, "%s\n", painted(arena, has_colour, YELLOW, text));
    }
    if (totals->rules_off || totals->suppressed || totals->skips_weights)
        fprintf(out, "%s\n", painted(arena, has_colour, FAINT, omissions_text(arena, totals)));
}

void totals_print(struct arena *arena, FILE *out, bool has_colour, const struct totals *totals,
                  const char *path)
{
    enum colour colour = totals->errors || totals->failures ? RED
                         : totals->warnings                 ? YELLOW
                                                            : GREEN;

    totals_print_omissions(arena, out, has_colour, totals);
    if (totals->files > totals->failures)
        fprintf(out, "%s\n", painted(arena, has_colour, colour, summary_of(arena, totals, path)));
}
