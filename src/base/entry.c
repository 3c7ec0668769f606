#include "base/entry.h"

#include "base/buffer.h"
#include "base/files.h"
#include "base/names.h"
#include "base/suggest.h"

#include <errno.h>

static void add_way(struct buffer *way, const struct entry *entry)
{
    if (!entry->parent) {
        if (entry->name)
            buffer_printf(way, "%s: ", entry->name);
        return;
    }
    add_way(way, entry->parent);
    if (entry->name)
        buffer_printf(way, "%s%s", entry->parent->parent ? "." : "", entry->name);
    else
        buffer_printf(way, "[%zu]", entry->index);
}

void entry_refuse(const struct entry *entry, const char *format, ...)
{
    struct buffer way = {.arena = entry->arena};
    va_list arguments;

    va_start(arguments, format);
    const char *reason = arena_vprintf(entry->arena, format, arguments);
    va_end(arguments);
    add_way(&way, entry);
    arena_refuse(entry->arena, REFUSAL_BAD_REQUEST, "%s%s%s", buffer_text(&way),
                 entry->parent ? ": " : "", reason);
}

static _Noreturn void refuse_syntax(const struct entry *root, const char *text, size_t offset)
{
    size_t line = 1, column = 1;

    if (!text[strspn(text, " \t\r\n")])
        entry_refuse(root, "the file is empty; the least it can hold is {}");
    for (size_t i = 0; i < offset; i++) {
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + ((text[i] & 0xc0) != 0x80);
    }
    entry_refuse(root,
                 "not valid JSON near line %zu, column %zu (JSON has no comments, single quotes or "
                 "trailing commas)",
                 line, column);
}

struct entry entry_of_file(struct dependencies *dependencies, const char *path, size_t most_bytes)
{
    struct entry root = {.arena = dependencies->arena, .name = path};
    const char *text;
    size_t length, offset;
    int error = file_read_text(dependencies, path, DEPENDENCY_CONFIG, most_bytes, &text, &length);

    if (error == -ENOENT || error == -ENOTDIR)
        return root;
    if (error == -EFBIG)
        entry_refuse(&root, "larger than the limit of %s", text_of_bytes(root.arena, most_bytes));
    if (error)
        entry_refuse(&root, "%s", open_failure_text(error));
    root.item = json_owned(root.arena, json_parse(text, length, &offset));
    if (!root.item)
        refuse_syntax(&root, text, offset);
    return root;
}

void entry_check_version(const struct entry *root, int64_t newest)
{
    struct entry version = entry_member(root, "version");
    int64_t number = entry_int(&version, newest);

    if (number < 1 || number > newest)
        entry_refuse(&version, "this onnxlint reads version %" PRId64 ", not %" PRId64, newest,
                     number);
}

static _Noreturn void refuse_type(const struct entry *entry, const char *expected)
{
    entry_refuse(entry, "expected %s, found %.60s", expected,
                 entry->item ? json_print(entry->arena, entry->item) : "nothing");
}

struct entry entry_member(const struct entry *object, const char *key)
{
    return (struct entry){object->arena, json_get(object->item, key), object, key, 0};
}

/* cJSON would keep the first of two and drop the other unseen. */
static void check_distinct(const struct entry *object)
{
    struct names seen = {.arena = object->arena};

    for (const cJSON *member = object->item->child; member; member = member->next)
        if (!names_add(&seen, member->string, strlen(member->string)))
            entry_refuse(object, "'%s' is given twice", member->string);
}

struct entry entry_first(const struct entry *parent, int type)
{
    const cJSON *item = parent->item;

    if (item && !(item->type & type))
        refuse_type(parent, type == cJSON_Object ? "an object" : "a list");
    if (item && type == cJSON_Object)
        check_distinct(parent);
    item = item ? item->child : NULL;
    return (struct entry){parent->arena, item, parent, item ? item->string : NULL, 0};
}

void entry_next(struct entry *child)
{
    child->item = child->item->next;
    child->name = child->item ? child->item->string : NULL;
    child->index++;
}

static _Noreturn void refuse_key(const struct entry *object, const char *key,
                                 const char *const *const lists[2])
{
    struct suggestion nearest = {.word = key};
    struct buffer known = {.arena = object->arena};

    for (size_t i = 0; i < 2; i++) {
        for (const char *const *word = lists[i]; word && *word; word++) {
            suggest_offer(&nearest, *word);
            buffer_printf(&known, "%s%s", known.length ? ", " : "", *word);
        }
    }
    if (nearest.best)
        entry_refuse(object, "unknown key '%s'; did you mean '%s'?", key, nearest.best);
    entry_refuse(object, "unknown key '%s'; the keys are %s", key, buffer_text(&known));
}

void entry_check_keys(const struct entry *object, const char *const *keys, const char *const *more)
{
    FOR_MEMBERS (member, object)
        if (word_index(keys, member.name) < 0 && (!more || word_index(more, member.name) < 0))
            refuse_key(object, member.name, (const char *const *const[]){keys, more});
}

const char *entry_text(const struct entry *entry)
{
    if (entry->item && !cJSON_IsString(entry->item))
        refuse_type(entry, "a string");
    return cJSON_GetStringValue(entry->item);
}

bool entry_flag(const struct entry *entry, bool fallback)
{
    if (entry->item && !cJSON_IsBool(entry->item))
        refuse_type(entry, "true or false");
    return entry->item ? cJSON_IsTrue(entry->item) : fallback;
}

int64_t entry_int(const struct entry *entry, int64_t fallback)
{
    if (entry->item && !json_as_int(entry->item, &fallback))
        refuse_type(entry, "a whole number");
    return fallback;
}

const char *member_text(const struct entry *object, const char *key)
{
    struct entry member = entry_member(object, key);

    return entry_text(&member);
}

bool member_flag(const struct entry *object, const char *key)
{
    struct entry member = entry_member(object, key);

    return entry_flag(&member, false);
}

struct word_list entry_words(const struct entry *entry)
{
    struct word_list words = {0};

    FOR_ITEMS (word, entry)
        *PUSH(entry->arena, words.items, words.count) = entry_text(&word);
    return words;
}

int64_t entry_size(const struct entry *entry)
{
    int64_t size;

    if (!json_as_int(entry->item, &size) || size < 0)
        refuse_type(entry, "a size (a whole number from 0)");
    return size;
}

void entry_size_range(const struct entry *entry, int64_t *lowest, int64_t *highest)
{
    if (!cJSON_IsArray(entry->item)) {
        *lowest = *highest = entry_size(entry);
        return;
    }
    if (cJSON_GetArraySize(entry->item) != 2)
        refuse_type(entry, "[lowest, highest]");

    FOR_ITEMS (bound, entry)
        *(bound.index ? highest : lowest) = entry_size(&bound);
    if (*lowest > *highest)
        entry_refuse(entry, "the range runs backwards, from %" PRId64 " to %" PRId64, *lowest,
                     *highest);
}
