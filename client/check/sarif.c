/* SARIF 2.1.0, with what GitHub code scanning requires. */
#include "base/buffer.h"
#include "base/hash.h"
#include "base/unicode.h"
#include "client/ask.h"
#include "client/check/output.h"
#include "client/uri.h"
#include "results/source_file.h"
#include "results/words.h"
#include "service/heap.h"

enum { GITHUB_MOST_RESULTS = 25000 };

static void add_message(cJSON *parent, const char *key, const char *text)
{
    json_add_text(json_add_object(parent, key), "text", text);
}

static void add_rule(cJSON *rules, const cJSON *rule)
{
    cJSON *object = json_add_object(rules, NULL);

    json_add_text(object, "id", json_get_text(rule, "rule"));
    add_message(object, "shortDescription", json_get_text(rule, "summary"));
    add_message(object, "fullDescription", json_get_text(rule, "why"));
    add_message(object, "help", json_get_text(rule, "help"));
    json_add_text(json_add_object(object, "defaultConfiguration"), "level",
                  json_get_text(rule, "severity"));
}

static void begin(struct output *output)
{
    cJSON *tool = json_owned(&output->arena, cJSON_CreateObject());
    cJSON *driver = json_add_object(tool, "driver");

    json_add_text(driver, "name", "onnxlint");
    json_add_text(driver, "version", ONNXLINT_VERSION);

    cJSON *rules = json_add_array(driver, "rules");
    ask_catalogue(output->call, "rules", NULL);

    const cJSON *catalogue = json_owned(&output->arena, must(engine_result(output->call->lint)));
    const cJSON *all = json_get(catalogue, "rules"), *rule;
    cJSON_ArrayForEach (rule, all)
        add_rule(rules, rule);
    printf("{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\"version\":\"2.1.0\","
           "\"runs\":[{\"columnKind\":\"unicodeCodePoints\",\"tool\":%s,\"results\":[",
           json_print(&output->arena, tool));
    output->kept = cJSON_CreateArray();
}

static cJSON *add_location(struct arena *arena, cJSON *parent, const char *key, struct location at)
{
    cJSON *location = json_add_object(json_add_array(parent, key), NULL);
    cJSON *physical = json_add_object(location, "physicalLocation");
    cJSON *region = json_add_object(physical, "region");

    json_add_text(json_add_object(physical, "artifactLocation"), "uri",
                  uri_of_path(arena, at.path));
    /* Given a line, GitHub's action would read the whole model as text, to hash that line. */
    if (at.is_binary) {
        json_add_int(region, "byteOffset", 0);
        return location;
    }
    json_add_int(region, "startLine", at.line);
    json_add_int(region, "startColumn", at.column);
    json_add_int(region, "endLine", at.end_line);
    json_add_int(region, "endColumn", at.end_column);
    return location;
}

/* In a SARIF message "[text](target)" is a link, which a name from a model must not become. */
static const char *without_links(struct arena *arena, const char *text)
{
    struct buffer out = {.arena = arena};

    for (const char *join; (join = strstr(text, "](")); text = join + 1) {
        buffer_append(&out, text, (size_t)(join - text));
        buffer_puts(&out, "] ");
    }
    buffer_puts(&out, text);
    return buffer_text(&out);
}

static cJSON *result_of(struct source_files *sources, const char *path, struct location model,
                        const cJSON *diagnostic)
{
    struct arena *arena = sources->paths.arena;
    cJSON *result = json_owned(arena, cJSON_CreateObject());
    struct location at = location_of(sources, path, diagnostic);
    const char *text = diagnostic_text(arena, diagnostic);
    /* Two models may have the same finding on one line of Python. */
    const char *identity =
        arena_printf(arena, "%s %s", json_get_text(diagnostic, "fingerprint"), model.path);

    if (at.is_source)
        text = arena_printf(arena, "%s: %s", text_inert(arena, model.path), text);
    json_add_text(result, "ruleId", json_get_text(diagnostic, "rule"));
    json_add_text(result, "level", json_get_text(diagnostic, "severity"));
    add_message(result, "message", without_links(arena, text));
    add_location(arena, result, "locations", at);
    if (at.is_source)
        add_location(arena, result, "relatedLocations", model);
    /* Where there is a line, GitHub's action works out the first of these keys itself. */
    json_add_text(
        json_add_object(result, "partialFingerprints"),
        at.is_binary ? "primaryLocationLineHash" : "onnxlint/v1",
        arena_printf(arena, "%016" PRIx64 ":1", hash_bytes(identity, strlen(identity), 0)));
    return result;
}

static void add(struct output *output, const char *path, const cJSON *file)
{
    struct arena *arena = &output->arena;
    struct source_files sources = {.paths.arena = arena};
    struct location model = location_of(&sources, path, NULL);
    const cJSON *diagnostics = json_get(file, "diagnostics"), *item;

    if (json_get(file, "failure")) {
        cJSON *notice = json_add_object(output->kept, NULL);

        json_add_text(notice, "level", "error");
        add_message(notice, "message", without_links(arena, json_get_text(file, "failure")));
        add_location(arena, notice, "locations", model);
    }
    cJSON_ArrayForEach (item, diagnostics)
        printf("%s\n%s", output->n_written++ ? "," : "",
               json_print(arena, result_of(&sources, path, model, item)));
}

static void end(struct output *output)
{
    printf(
        "\n],\"invocations\":[{\"executionSuccessful\":%s,\"toolExecutionNotifications\":%s}]}]}\n",
        output->totals.failures ? "false" : "true", json_print(&output->arena, output->kept));
    cJSON_Delete(output->kept);
    if (output->n_written > GITHUB_MOST_RESULTS)
        complain("GitHub rejects over %d results, and there are %zu; use --ignore or a baseline",
                 GITHUB_MOST_RESULTS, output->n_written);
}

const struct output_format output_sarif = {"sarif", begin, add, end};
