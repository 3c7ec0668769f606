#include "fix/fixer.h"

/* Removals go first, so that nothing is repaired only to be dropped. */
static const struct repair *const families[] = {
    removal_repairs,     order_repairs,       operand_repairs,
    initializer_repairs, declaration_repairs, name_repairs,
};

static const struct repair *repair_for(const struct rule *rule)
{
    for (size_t i = 0; i < ARRAY_LEN(families); i++)
        for (const struct repair *repair = families[i]; repair->rule; repair++)
            if (same_text(repair->rule, rule->name))
                return repair;
    return NULL;
}

void fix_mark_findings(struct lint *lint)
{
    const struct rule *rule = NULL;
    const struct repair *repair = NULL;

    for (size_t i = 0; i < lint->findings.count; i++) {
        struct finding *finding = lint->findings.items[i];

        if (finding->rule != rule)
            repair = repair_for(rule = finding->rule);
        finding->fixable =
            repair && lint->inference && (!repair->can_mend || repair->can_mend(lint, finding));
    }
}

void mend_findings(struct fixer *fixer)
{
    const struct findings *findings = &fixer->lint->findings;

    for (size_t i = 0; i < ARRAY_LEN(families); i++) {
        for (const struct repair *repair = families[i]; repair->rule; repair++) {
            fixer->repair = repair->rule;
            for (size_t k = 0; k < findings->count; k++)
                if (findings->items[k]->fixable &&
                    same_text(findings->items[k]->rule->name, repair->rule))
                    repair->mend(fixer, findings->items[k]);
        }
    }
}

void fixer_log(struct fixer *fixer, const char *format, ...)
{
    struct fix_result *result = fixer->result;
    va_list arguments;

    va_start(arguments, format);
    *PUSH(fixer->result_arena, result->changes, result->n_changes) =
        (struct change){fixer->repair, arena_vprintf(fixer->result_arena, format, arguments)};
    va_end(arguments);
}

bool fixer_claim(struct fixer *fixer, struct span span)
{
    return names_add(&fixer->claims, &span.offset, sizeof span.offset);
}

bool fixer_first_visit(struct fixer *fixer, const struct graph *graph)
{
    const void *key[] = {fixer->repair, graph};

    return names_add(&fixer->claims, key, sizeof key);
}

const struct name *fixer_fresh_name(struct fixer *fixer, const char *wanted)
{
    struct names *names = &fixer->model->names;
    uint32_t n_stems = fixer->stems.count;
    uint32_t stem = names_intern_text(&fixer->stems, wanted)->id;
    const char *text = wanted;

    /* Counting on from the last number keeps many clashes of one name linear. */
    if (stem == n_stems)
        PUSH(fixer->arena, fixer->last_suffix, n_stems);
    while (names_find(names, text))
        text = arena_printf(fixer->arena, "%s_%" PRIu32, wanted, ++fixer->last_suffix[stem]);
    return names_intern_text(names, text);
}

void fixer_declare(struct fixer *fixer, const struct graph *graph, uint32_t field,
                   const struct name *name, const struct type *type)
{
    struct buffer *out = splice_back(fixer->splice, graph->span);
    size_t start = encode_open(out, field);

    encode_name(out, VALUE_INFO_NAME, name);
    if (type)
        encode_type(out, VALUE_INFO_TYPE, type);
    encode_close(out, start);
}

const struct type *type_of_stored(struct arena *arena, enum dtype dtype, const int64_t *dims,
                                  int rank)
{
    struct declared_dim *declared = NEW_ARRAY(arena, struct declared_dim, rank);
    struct type type = {TYPE_TENSOR, dtype, (int32_t)dtype, rank, declared, NULL};

    for (int i = 0; i < rank; i++)
        declared[i] = (struct declared_dim){.has_value = true, .value = dims[i]};
    return arena_copy(arena, &type, 1, sizeof type);
}
