#include "service/watch/options.h"

#include "service/hook.h"

#include <stdlib.h>

struct watcher_options watch_options_read(const struct command_line *line)
{
    enum { DAY = 86400 };
    const char *settle = line_value(line, "settle");
    char *end = NULL;
    double seconds = settle ? strtod(settle, &end) : 0;

    if (settle && (end == settle || *end || !(seconds >= 0 && seconds <= DAY)))
        line_refuse(line, "--settle '%s': expected a number of seconds from 0 to %d", settle, DAY);
    return (struct watcher_options){.settle_ms =
                                        settle ? (uint64_t)(seconds * 1000) : WATCH_SETTLE_MS,
                                    .only_polls = line_value(line, "poll")};
}

void watch_options_add_hook(const struct command_line *line, cJSON *hook)
{
    const char *const *severities = WORDS("error", "warning", "note");
    struct word_list commands = line_values(line, "exec");
    int fail_on = line_choice(line, "fail-on", severities);

    if (!commands.count)
        return;
    if (commands.count > 1)
        line_refuse(line, "only one hook may be given with --exec");

    const char *fault = hook_parse(commands.items[0], hook);
    if (fault)
        line_refuse(line, "--exec '%s': %s", commands.items[0], fault);
    json_add_text(hook, "fail_on", severities[fail_on]);
}
