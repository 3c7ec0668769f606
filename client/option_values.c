/* What the values of the shared options mean. */
#include "client/options.h"

#include "base/files.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* "1,3,8,8" or "1x3x8x8", in brackets or not. NULL if it is neither. */
static cJSON *read_shape(struct arena *arena, const char *text)
{
    size_t length = strlen(text);
    cJSON *shape = cJSON_CreateArray();

    if (length >= 2 && strchr("[(", text[0]) && strchr("])", text[length - 1]))
        text = arena_strndup(arena, text + 1, length - 2);
    for (int64_t size; *text; text += *text != '\0') {
        if (!read_size(&text, &size) || !strchr(",xX", *text)) {
            cJSON_Delete(shape);
            return NULL;
        }
        json_add_int(shape, NULL, size);
    }
    return shape;
}

/* The same, or with names among the sizes: "batch,3,8,8". */
static cJSON *read_named_shape(struct arena *arena, const char *text)
{
    cJSON *shape = read_shape(arena, text);
    char *rest = arena_strdup(arena, text + strspn(text, "[("));

    if (shape)
        return shape;
    shape = cJSON_CreateArray();
    for (char *word; (word = strsep(&rest, ","));) {
        const char *end = word += strspn(word, " ");
        size_t length = strcspn(word, rest ? " " : " ])");
        bool is_whole = !word[length + strspn(word + length, rest ? " " : " ])")];
        int64_t size;

        word[length] = '\0';
        if (is_whole && read_size(&end, &size) && !*end) {
            json_add_int(shape, NULL, size);
        } else if (is_whole && (isalpha((unsigned char)*word) || *word == '_')) {
            json_add_text(shape, NULL, word);
        } else {
            cJSON_Delete(shape);
            return NULL;
        }
    }
    return shape;
}

/* "4" or "320..1280". */
static cJSON *read_range(struct arena *arena, const char *text)
{
    int64_t lowest, highest;

    (void)arena;
    if (!read_size(&text, &lowest))
        return NULL;
    if (!starts_with(text, ".."))
        return *text ? NULL : json_int(lowest);
    text += 2;
    if (!read_size(&text, &highest) || *text || highest < lowest)
        return NULL;

    cJSON *range = cJSON_CreateArray();
    json_add_int(range, NULL, lowest);
    json_add_int(range, NULL, highest);
    return range;
}

/* "-1..1" or "0.5..2e3". */
static cJSON *read_real_range(struct arena *arena, const char *text)
{
    const char *dots = strstr(text, "..");
    const char *words[] = {dots ? arena_strndup(arena, text, (size_t)(dots - text)) : "",
                           dots ? dots + 2 : ""};
    double ends[2];

    for (int i = 0; i < 2; i++) {
        char *end;

        ends[i] = strtod(words[i], &end);
        if (end == words[i] || *end || !isfinite(ends[i]))
            return NULL;
    }
    return ends[0] <= ends[1] ? cJSON_CreateDoubleArray(ends, 2) : NULL;
}

static void add_named(struct invocation *call, const char *option, const char *key,
                      cJSON *(*read_value)(struct arena *, const char *), const char *examples)
{
    struct word_list given = option_values(call, option);
    cJSON *object = given.count ? json_add_object(call->params, key) : NULL;

    for (size_t i = 0; i < given.count; i++) {
        const char *word = given.items[i], *equals = strrchr(word, '=');
        cJSON *value = equals && equals != word ? read_value(call->arena, equals + 1) : NULL;

        if (!value)
            usage_error(call, "cannot read --%s '%s'; write it as %s", option, word, examples);

        const char *name = arena_strndup(call->arena, word, (size_t)(equals - word));
        bool is_repeated = json_get(object, name);
        cJSON_AddItemToObject(object, name, value);
        if (is_repeated)
            usage_error(call, "--%s gives '%s' twice", option, name);
    }
}

void option_pass_values(struct invocation *call, const char *name, const char *key)
{
    struct word_list given = option_values(call, name);
    cJSON *list = given.count ? json_add_array(call->params, key) : NULL;

    for (size_t i = 0; i < given.count; i++)
        json_add_text(list, NULL, given.items[i]);
}

void option_pass_words(struct invocation *call, const char *option, const char *key)
{
    struct word_list given = option_values(call, option);
    cJSON *list = given.count ? json_add_array(call->params, key) : NULL;

    for (size_t i = 0; i < given.count; i++) {
        char *copy = arena_strdup(call->arena, given.items[i]), *state;

        for (char *word = strtok_r(copy, ", ", &state); word; word = strtok_r(NULL, ", ", &state))
            json_add_text(list, NULL, word);
    }
}

void option_pass_pairs(struct invocation *call, const char *option, const char *example)
{
    struct word_list given = option_values(call, option);
    cJSON *object = given.count ? json_add_object(call->params, option) : NULL;

    for (size_t i = 0; i < given.count; i++) {
        const char *word = given.items[i], *equals = strchr(word, '=');

        if (!equals || equals == word)
            usage_error(call, "cannot read --%s '%s'; write it as %s", option, word, example);

        const char *key = arena_strndup(call->arena, word, (size_t)(equals - word));
        if (json_get(object, key))
            usage_error(call, "--%s gives '%s' twice", option, key);
        json_add_text(object, key, equals + 1);
    }
}

static void add_config(struct invocation *call)
{
    const char *file = option_value(call, "config");

    if (file && option_given(call, "no-config"))
        usage_error(call, "--config and --no-config exclude each other");
    if (option_given(call, "no-config"))
        json_add_bool(call->params, "config", false);
    if (!file)
        return;

    /* Absolute, for the daemon. */
    json_add_path(call->params, "config", *file ? path_absolute(call->arena, file) : "");
}

static bool wants_colour(const struct invocation *call)
{
    int when = line_choice(&call->line, "color", WORDS("auto", "always", "never"));
    const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");

    if (when)
        return when == 1;
    return !(refused && *refused) && !(terminal && same_text(terminal, "dumb")) &&
           isatty(STDOUT_FILENO);
}

static void check_operands(const struct invocation *call)
{
    const struct command *command = call->command;

    if (call->operands.count < (size_t)command->min_operands)
        usage_error(call, "%s needs %s", command->name, command->operands);
    for (size_t i = 0; i < call->operands.count; i++)
        if (!*call->operands.items[i])
            usage_error(call, "an argument is empty, where %s needs %s", command->name,
                        command->operands);
    if (command->max_operands >= 0 && call->operands.count > (size_t)command->max_operands)
        usage_error(call, "%s does not expect '%s'", command->name,
                    call->operands.items[command->max_operands]);
}

void options_settle(struct invocation *call)
{
    const char *const *thresholds = WORDS("error", "warning", "note", "never");
    const char *const *formats = call->command->formats;

    call->operands = call->line.operands;
    check_operands(call);
    call->format = formats ? formats[line_choice(&call->line, "format", formats)] : "text";
    call->fail_on = severity_from_name(thresholds[line_choice(&call->line, "fail-on", thresholds)]);
    call->colour = wants_colour(call);
    call->socket = option_value(call, "socket");
    call->no_daemon = option_given(call, "no-daemon");
    if (call->socket && call->no_daemon)
        usage_error(call, "--socket and --no-daemon exclude each other");

    call->params = json_owned(call->arena, cJSON_CreateObject());
    if (call->command->takes_axis_names)
        add_named(call, "input-shape", "input_shapes", read_named_shape,
                  "NAME=1,3,224,224, or NAME=batch,3,224,224 to make an axis dynamic");
    else
        add_named(call, "input-shape", "input_shapes", read_shape,
                  "NAME=1,3,224,224 or NAME=1x3x224x224, with a number for each axis; "
                  "--dim fixes single axes");
    add_named(call, "dim", "dims", read_range, "NAME=4, or NAME=320..1280 for a range");
    add_named(call, "input-range", "input_ranges", read_real_range,
              "NAME=0..255, with the lowest value first");
    if (option_given(call, "ranges"))
        json_add_path(call->params, "ranges",
                      path_absolute(call->arena, option_value(call, "ranges")));
    option_pass_words(call, "target", "targets");
    option_pass_words(call, "select", "select");
    option_pass_words(call, "ignore", "ignore");
    add_config(call);
    if (option_given(call, "skip-weights"))
        json_add_bool(call->params, "skip_weights", true);

    /* A misspelt rule or target, or a mistake in --config, is told once, and not for each file. */
    call->lint = engine_owned(call->arena);
    if (call->params->child && engine_call(call->lint, "settings", NULL, call->params))
        arena_refuse(call->arena, REFUSAL_BAD_REQUEST, "%s", onnxlint_error(call->lint));
}
