#include "targets/registry.h"

#include "base/buffer.h"
#include "base/suggest.h"
#include "targets/facts.h"

#include <math.h>

struct onnx_release {
    int ir_version, opset, ml_opset;
};

#include "targets/targets.inc"

const size_t target_count = ARRAY_LEN(target_table);

static const struct target *target_named(const char *name)
{
    for (size_t i = 0; i < target_count; i++)
        if (same_text(target_table[i].name, name))
            return &target_table[i];
    return NULL;
}

static const char *unknown_name_text(struct arena *arena, const char *name)
{
    struct buffer known = {.arena = arena};
    struct suggestion nearest = {.word = name};

    for (size_t i = 0; i < target_count; i++) {
        buffer_separate(&known, i, target_count, " and ");
        buffer_puts(&known, target_table[i].name);
        suggest_offer(&nearest, target_table[i].name);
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

    if (!*target->default_release->version)
        return arena_printf(arena, "target %s has no versions", target->name);
    for (size_t i = 0; i < target->n_releases; i++) {
        buffer_separate(&known, i, target->n_releases, " and ");
        buffer_puts(&known, target->releases[i].version);
    }
    return arena_printf(arena, "unknown version '%.80s' of %s; the known %s %s", version,
                        target->name, target->n_releases == 1 ? "version is" : "versions are",
                        buffer_text(&known));
}

static bool is_version(const char *asked, const char *version)
{
    if (!*version || !starts_with(asked, version))
        return false;

    const char *patch = asked + strlen(version);
    return !*patch || (patch[0] == '.' && patch[1] && !patch[strspn(patch, ".0123456789")]);
}

/* Gives the release, or else words for the mistake. */
static const char *look_up(struct arena *arena, const char *request,
                           const struct target_release **release)
{
    size_t length = strcspn(request, "@");
    const char *name = arena_strndup(arena, request, length);
    const struct target *target = target_named(name);

    if (!target)
        return unknown_name_text(arena, name);
    *release = target->default_release;
    if (!request[length])
        return NULL;

    const char *version = request + length + 1;
    for (*release = target->releases; *release < target->releases + target->n_releases; ++*release)
        if (is_version(version, (*release)->version))
            return NULL;
    return unknown_version_text(arena, target, version);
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

const struct opset_limit *target_opset_limit_broken(const struct target_facts *facts,
                                                    const struct opset_import *import)
{
    const char *domain =
        import->domain->length ? import->domain->text : op_domain_name(DOMAIN_ONNX);

    for (size_t i = 0; i < facts->n_opsets; i++) {
        const struct opset_limit *limit = &facts->opsets[i];

        if (same_text(limit->domain, domain))
            return import->version < limit->first || import->version > limit->last ? limit : NULL;
    }
    return NULL;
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
    for (size_t i = 0; i < target->n_releases; i++)
        if (!target->releases[i].facts || admits(target->releases[i].facts, model))
            return &target->releases[i];
    return NULL;
}

const char *oldest_runtime_version(const struct model *model)
{
    const struct target_release *release =
        target_oldest_release(target_named("onnxruntime"), model);

    return release ? release->version : NULL;
}

int ir_version_of_opset(enum op_domain domain, int64_t opset)
{
    for (size_t i = 0; i < ARRAY_LEN(onnx_releases); i++) {
        const struct onnx_release *release = &onnx_releases[i];

        if ((domain == DOMAIN_ONNX && opset <= release->opset) ||
            (domain == DOMAIN_ML && opset <= release->ml_opset))
            return release->ir_version;
    }
    return 0;
}
