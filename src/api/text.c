#include "api/text.h"

#include "base/entry.h"
#include "base/rows.h"
#include "lint/lint.h"
#include "render/diagnostics.h"
#include "render/render.h"
#include "rules/table.h"

/* What the findings say of the state of the files, as opposed to the model. */
static void add_signs(cJSON *outline, const cJSON *diagnostics)
{
    bool is_unfinished = false, lacks_data = false;
    const cJSON *item;

    cJSON_ArrayForEach (item, diagnostics) {
        const char *name = json_get_text(item, "rule");
        const struct rule *rule = name ? rule_named(rule_table, name) : NULL;

        is_unfinished |= rule && rule->suggests_unfinished;
        lacks_data |= rule && rule->fault == FAULT_EXTERNAL_DATA_MISSING;
    }
    json_add_bool(outline, "looks_unfinished", is_unfinished);
    json_add_bool(outline, "lacks_data", lacks_data);
}

static const cJSON *outline_of(struct arena *arena, const cJSON *result)
{
    cJSON *outline = json_owned(arena, cJSON_CreateObject());

    for (const cJSON *item = result->child; item; item = item->next)
        if (is_list(item))
            json_add(outline, item->string, json_int((int64_t)rows_count(item)));
        else if (!cJSON_IsObject(item))
            json_add(outline, item->string, cJSON_Duplicate(item, false));
    add_signs(outline, json_get(result, "diagnostics"));
    return outline;
}

void text_write(struct page page, const char *method, const cJSON *result, const cJSON *options)
{
    const struct entry *given = &(struct entry){.arena = page.arena, .item = options};
    const char *format = member_text(given, "format");

    entry_check_keys(
        given, WORDS("colour", "all", "findings", "format", "by", "aside_colour", "prefix"), NULL);
    page.colour = member_flag(given, "colour");
    page.aside_colour = member_flag(given, "aside_colour");
    page.remark_prefix = member_text(given, "prefix");
    page.shows_all = member_flag(given, "all");
    page.view = view_named(page.arena, member_text(given, "by"), format);
    if (member_flag(given, "findings")) {
        render_diagnostics(&page, result);
    } else if (format && word_index(WORDS("json", "outline"), format) >= 0) {
        json_write(page.arena, page.out,
                   same_text(format, "json") ? result : outline_of(page.arena, result));
        putc('\n', page.out);
    } else {
        render_result(&page, method, format, result);
    }
}
