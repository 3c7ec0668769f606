#include "targets/registry.h"

#include "base/buffer.h"
#include "base/suggest.h"
#include "targets/facts.h"
#include "targets/statement.h"

#include <stdlib.h>

struct embedded {
    char name[24];
    uint32_t offset, first_entry;
};

#include "target_texts.inc"

static struct text_place first_statement(const struct embedded *target)
{
    return (struct text_place){(const char *)embedded_text + target->offset,
                               &embedded_entries[target->first_entry]};
}

struct text_place target_statements(const char *name, size_t length)
{
    for (size_t i = 0; i < ARRAY_LEN(embedded); i++)
        if (word_is((struct word){name, length}, embedded[i].name))
            return first_statement(&embedded[i]);
    return (struct text_place){0};
}

static void read_versions(struct statements *in, struct target *target)
{
    const char **versions = NEW_ARRAY(in->arena, const char *, MOST_RELEASES + 1);
    uint64_t *keys = NEW_ARRAY(in->arena, uint64_t, MOST_RELEASES);

    for (struct word word; (word = statement_word(in)).length;) {
        if (target->n_versions == MOST_RELEASES)
            statement_refuse(in, word);
        keys[target->n_versions] = word_key(word);
        versions[target->n_versions++] = word_text(in->arena, word);
    }
    target->versions = versions;
    target->version_keys = keys;
    target->default_index = target->n_versions - 1;
}

static void read_header(struct arena *arena, const struct embedded *entry, struct target *target)
{
    static const char *const none[] = {NULL};
    struct statements usual = {0}; /* It may come before the releases, which `like` brings in. */

    *target = (struct target){
        .name = entry->name, .versions = none, .statements = first_statement(entry)};
    for (struct statements in = statements_of(arena, target); statement_next(&in);) {
        if (word_is(in.keyword, "label"))
            target->label = in.depth ? target->label : statement_prose(&in, NULL);
        else if (word_is(in.keyword, "about"))
            target->description = in.depth ? target->description : statement_prose(&in, NULL);
        else if (word_is(in.keyword, "releases"))
            read_versions(&in, target);
        else if (word_is(in.keyword, "default"))
            usual = in;
        else if (word_is(in.keyword, "final"))
            target->is_final = true;
        else
            break;
    }
    if (usual.at)
        target->default_index =
            (size_t)statement_choice(&usual, statement_word(&usual), target->versions);
}

const struct target *target_list(struct arena *arena, size_t *count)
{
    struct target *targets = NEW_ARRAY(arena, struct target, *count = ARRAY_LEN(embedded));

    for (size_t i = 0; i < *count; i++)
        read_header(arena, &embedded[i], &targets[i]);
    return targets;
}

static const struct target *target_named(struct arena *arena, const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(embedded); i++) {
        if (same_text(embedded[i].name, name)) {
            struct target *target = NEW(arena, struct target);

            read_header(arena, &embedded[i], target);
            return target;
        }
    }
    return NULL;
}

static struct target_release *new_release(struct arena *arena, const struct target *target,
                                          const char *version, uint64_t surveyed)
{
    struct target_release *release = NEW(arena, struct target_release);
    const char *label = target->label, *gap = strstr(label, "{}");

    if (gap)
        label = arena_printf(arena, "%.*s%s%s", (int)(gap - label), label, version, gap + 2);
    *release = (struct target_release){target, version, label, surveyed, NULL};
    return release;
}

const struct target_release *target_release_at(struct arena *arena, const struct target *target,
                                               size_t index)
{
    return new_release(arena, target, target->n_versions ? target->versions[index] : "",
                       UINT64_C(1) << index);
}

static const char *unknown_name_text(struct arena *arena, const char *name)
{
    struct buffer known = {.arena = arena};
    struct suggestion nearest = {.word = name};

    for (size_t i = 0; i < ARRAY_LEN(embedded); i++) {
        buffer_separate(&known, i, ARRAY_LEN(embedded), " and ");
        buffer_puts(&known, embedded[i].name);
        suggest_offer(&nearest, embedded[i].name);
    }
    return arena_printf(arena, "unknown target '%.80s'%s; the targets are %s", name,
                        nearest.best ? arena_printf(arena, " (did you mean '%s'?)", nearest.best)
                                     : "",
                        buffer_text(&known));
}

static const char *unknown_version_text(struct arena *arena, const struct target *target,
                                        const char *version)
{
    struct buffer known = {.arena = arena};

    if (!target->n_versions)
        return arena_printf(arena, "target %s has no versions", target->name);
    for (size_t i = 0; i < target->n_versions; i++) {
        buffer_separate(&known, i, target->n_versions, " and ");
        buffer_puts(&known, target->versions[i]);
    }
    return arena_printf(arena, "unknown version '%.80s' of %s; the known %s %s", version,
                        target->name, target->n_versions == 1 ? "version is" : "versions are",
                        buffer_text(&known));
}

enum { MOST_PARTS = 4, MOST_DIGITS = 6 };

struct number {
    long parts[MOST_PARTS];
    size_t count; /* 0 if the text is no release number. */
};

static struct number read_number(const char *text)
{
    struct number number = {0};

    for (size_t digits; number.count < MOST_PARTS; text += digits + 1) {
        digits = strspn(text, "0123456789");
        if (!digits || digits > MOST_DIGITS || (text[digits] && text[digits] != '.'))
            break;
        number.parts[number.count++] = strtol(text, NULL, 10);
        if (!text[digits])
            return number;
    }
    return (struct number){0};
}

/* Equal where one starts with the other. */
static long compare_numbers(struct number a, struct number b)
{
    for (size_t i = 0; i < MIN(a.count, b.count); i++)
        if (a.parts[i] != b.parts[i])
            return a.parts[i] - b.parts[i];
    return 0;
}

/* NULL if the target cannot have such a release. */
static const struct target_release *
release_numbered(struct arena *arena, const struct target *target, const char *version)
{
    struct number asked = read_number(version);
    size_t n_older = 0, n_equal = 0;

    for (size_t i = 0; i < target->n_versions; i++) {
        struct number known = read_number(target->versions[i]);

        if (!asked.count || !known.count)
            return NULL;
        n_older += compare_numbers(known, asked) < 0;
        n_equal += compare_numbers(known, asked) == 0;
    }
    if (n_equal == 1)
        return target_release_at(arena, target, n_older);
    if (n_equal)
        return new_release(arena, target, version,
                           UINT64_MAX >> (MOST_RELEASES - n_equal) << n_older);
    if (n_older && n_older < target->n_versions)
        return new_release(arena, target, version, UINT64_C(3) << (n_older - 1));
    if (!target->n_versions || (n_older && target->is_final))
        return NULL;

    size_t nearest = n_older ? n_older - 1 : 0;
    struct target_release *release = new_release(arena, target, version, UINT64_C(1) << nearest);
    release->stand_in = target->versions[nearest];
    return release;
}

/* Gives the release, or else words for the mistake. */
static const char *look_up(struct arena *arena, const char *request,
                           const struct target_release **release)
{
    size_t length = strcspn(request, "@");
    const char *name = arena_strndup(arena, request, length);
    const struct target *target = target_named(arena, name);

    if (!target)
        return unknown_name_text(arena, name);

    const char *version = request + length + 1;
    int index =
        request[length] ? word_index(target->versions, version) : (int)target->default_index;
    *release = index >= 0 ? target_release_at(arena, target, (size_t)index)
                          : release_numbered(arena, target, arena_strdup(arena, version));
    return *release ? NULL : unknown_version_text(arena, target, version);
}

const char *target_mistake(struct arena *arena, const char *request)
{
    const struct target_release *release;

    return look_up(arena, request, &release);
}

const struct target_release *target_find(struct arena *arena, const char *request)
{
    const struct target_release *release = NULL;
    const char *mistake = look_up(arena, request, &release);

    if (mistake)
        arena_refuse(arena, REFUSAL_BAD_REQUEST, "%s", mistake);
    return release;
}

static bool admits(const struct target_facts *facts, const struct model *model)
{
    for (uint32_t i = 0; i < model->n_opsets; i++)
        if (target_opset_limit_broken(facts, &model->opsets[i]))
            return false;
    return !facts->last_ir || model->ir_version <= facts->last_ir;
}

const struct target_release *target_oldest_release(const struct target *target,
                                                   const struct model *model)
{
    for (size_t i = 0; i < target->n_versions; i++) {
        const struct target_release *release = target_release_at(model->arena, target, i);

        if (admits(target_version_facts(model->arena, release), model))
            return release;
    }
    return NULL;
}

const char *oldest_runtime_version(const struct model *model)
{
    const struct target_release *release =
        target_oldest_release(target_named(model->arena, "onnxruntime"), model);

    return release ? release->version : NULL;
}
