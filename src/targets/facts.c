#include "targets/facts.h"

#include "model/needs.h"

#include <math.h>

/*
 * A release between two surveyed ones is allowed what either allows, and refused what both refuse.
 */
struct reader {
    struct statements in;
    const struct model *model;
    struct target_facts *facts;
    uint64_t surveyed;
    bool is_of_cpu;
    struct name_filter operators;     /* The model's. */
    uint64_t unlisted[OUTCOME_COUNT]; /* The releases for which each outcome is stated. */
};

static const char *domain_text(const char *domain)
{
    return *domain ? domain : op_domain_name(DOMAIN_ONNX);
}

static void read_opsets(const struct statements *in, struct word range, int32_t *first,
                        int32_t *last)
{
    double min = 0, max = INFINITY;

    if (range.length)
        statement_range(in, range, &min, &max);
    *first = (int32_t)fmax(min, 0);
    *last = (int32_t)fmin(max, INT32_MAX);
}

static int32_t read_int(struct statements *in)
{
    int32_t first, last;

    read_opsets(in, statement_word(in), &first, &last);
    return first;
}

static void read_opset_limit(struct statements *in, struct target_facts *facts)
{
    struct opset_limit limit = {.domain = word_text(in->arena, statement_word(in))};

    read_opsets(in, statement_word(in), &limit.first, &limit.last);
    limit.outcome = limit_outcome(in, statement_word(in));
    for (struct opset_limit *same = facts->opsets;
         facts->n_opsets && same < facts->opsets + facts->n_opsets; same++) {
        if (same_text(same->domain, limit.domain)) {
            same->first = MIN(same->first, limit.first);
            same->last = MAX(same->last, limit.last);
            return;
        }
    }
    *PUSH(in->arena, facts->opsets, facts->n_opsets) = limit;
}

/* False if the statement is none of those that open a target's text. */
static bool read_version_statement(struct statements *in, struct target_facts *facts)
{
    bool is_ir = word_is(in->keyword, "ir");

    if (!is_ir && !word_is(in->keyword, "opset"))
        return word_find(in->keyword, WORDS("label", "about", "releases", "default", "final")) >= 0;
    if (!(statement_releases(in) & facts->release->surveyed))
        return true;
    if (is_ir) {
        int32_t last = read_int(in);

        facts->last_ir = MAX(facts->last_ir, last);
    } else {
        read_opset_limit(in, facts);
    }
    return true;
}

static bool is_wanted(const struct reader *reader, struct word op_type)
{
    const struct model *model = reader->model;

    if (model && !filter_passes(&reader->operators, *op_type.start, op_type.length))
        return false;
    for (uint32_t i = 0; model && i < model->n_op_types; i++)
        if (model->op_types[i]->length == op_type.length &&
            word_is(op_type, model->op_types[i]->text))
            return true;
    return !model;
}

static void read_operators(struct reader *reader, bool is_supported)
{
    struct statements *in = &reader->in;
    struct target_facts *facts = reader->facts;
    struct word domain_word = statement_word(in);
    const char *domain = NULL;
    uint64_t releases = 0;

    for (struct word opsets; (opsets = statement_word(in)).length;) {
        struct word name = word_cut(&opsets, ':');

        if (!is_wanted(reader, name))
            continue;
        if (!domain) {
            domain = word_text(in->arena, domain_word);
            releases = statement_releases(in);
        }

        uint32_t id = names_intern(&facts->op_names, name.start, name.length)->id;
        const struct listed_op **list = ITEM_FOR_ID(in->arena, facts->ops, facts->n_ops, id);
        struct listed_op *op = NEW(in->arena, struct listed_op);

        *op = (struct listed_op){domain, 0, 0, releases, is_supported, *list};
        read_opsets(in, opsets, &op->first_opset, &op->last_opset);
        *list = op;
    }
}

static void read_limit(struct reader *reader)
{
    struct statements *in = &reader->in;
    struct word subjects = statement_word(in);
    bool matters = limit_scope(subjects) != SCOPE_OPERATORS;

    for (struct word list = subjects; !matters && list.length;)
        matters = is_wanted(reader, word_cut(&list, ','));
    if (!matters || reader->surveyed & ~statement_releases(in))
        return;

    struct target_limit *limit = PUSH(in->arena, reader->facts->limits, reader->facts->n_limits);
    limit_read(in, subjects, limit);
    limit->is_of_cpu = reader->is_of_cpu && !reader->facts->has_device;
}

static void read_kernel(struct reader *reader)
{
    struct statements *in = &reader->in;
    const char *start = in->at;
    bool matters = is_wanted(reader, statement_word(in));

    in->at = start;
    if (matters)
        *PUSH(in->arena, reader->facts->kernels, reader->facts->n_kernels) = *in;
}

static void read_verdict(struct statements *in, struct target_facts *facts)
{
    struct partition_verdict *verdict = PUSH(in->arena, facts->verdicts, facts->n_verdicts);

    verdict->partitions = (uint32_t)read_int(in);
    verdict->above_percent = (uint32_t)read_int(in);
    verdict->is_certain = statement_choice(in, statement_word(in), WORDS("maybe", "yes"));
}

static void read_statement(struct reader *reader)
{
    struct statements *in = &reader->in;
    struct target_facts *facts = reader->facts;
    struct word keyword = in->keyword;

    if (word_is(keyword, "kernel"))
        read_kernel(reader);
    else if (limit_keyword(keyword))
        read_limit(reader);
    else if (word_is(keyword, "cpu"))
        facts->has_kernels = reader->is_of_cpu = true;
    else if (word_is(keyword, "device"))
        facts->has_device = true;
    else if (word_is(keyword, "has") || word_is(keyword, "lacks"))
        read_operators(reader, word_is(keyword, "has"));
    else if (word_is(keyword, "unlisted"))
        reader->unlisted[limit_outcome(in, statement_word(in))] |= statement_releases(in);
    else if (word_is(keyword, "by-name"))
        facts->ignores_domain |= statement_releases(in) & reader->surveyed ? true : false;
    else if (word_is(keyword, "folds-badly"))
        facts->folds_badly |= statement_releases(in) & reader->surveyed ? true : false;
    else if (word_is(keyword, "prunes"))
        facts->drops_dead_nodes = true;
    else if (word_is(keyword, "functions"))
        facts->takes_functions |= statement_releases(in);
    else if (word_is(keyword, "pays"))
        read_verdict(in, facts);
    else if (!read_version_statement(in, facts))
        statement_refuse(in, keyword);
}

/* The mildest that is stated, if one is stated for each of the releases. */
static enum outcome unlisted_outcome(const struct reader *reader)
{
    enum outcome mildest = OUTCOME_UNKNOWN;
    uint64_t stated = 0;

    for (enum outcome outcome = OUTCOME_REFUSED; outcome < OUTCOME_COUNT; outcome++) {
        stated |= reader->unlisted[outcome];
        if (reader->unlisted[outcome] & reader->surveyed)
            mildest = outcome;
    }
    return reader->surveyed & ~stated ? OUTCOME_UNKNOWN : mildest;
}

static struct target_facts *new_facts(struct arena *arena, const struct target_release *release)
{
    struct target_facts *facts = NEW(arena, struct target_facts);

    facts->release = release;
    facts->op_names.arena = arena;
    return facts;
}

const struct target_facts *target_facts(struct arena *arena, const struct target_release *release,
                                        const struct model *model)
{
    struct reader reader = {.in = statements_of(arena, release->target),
                            .model = model,
                            .facts = new_facts(arena, release),
                            .surveyed = release->surveyed};

    for (uint32_t i = 0; model && i < model->n_op_types; i++)
        filter_add(&reader.operators, *model->op_types[i]->text, model->op_types[i]->length);
    reader.in.operators = model ? &reader.operators : NULL;
    while (statement_next(&reader.in))
        read_statement(&reader);
    reader.facts->unlisted = unlisted_outcome(&reader);
    return reader.facts;
}

const struct target_facts *target_version_facts(struct arena *arena,
                                                const struct target_release *release)
{
    struct target_facts *facts = new_facts(arena, release);
    struct statements in = statements_of(arena, release->target);

    while (statement_next(&in) && read_version_statement(&in, facts))
        ;
    return facts;
}

uint64_t target_releases_listing(const struct target_facts *facts, const char *domain,
                                 const char *op_type, int64_t opset, bool as_supported)
{
    const struct name *name = names_find(&facts->op_names, op_type);
    uint64_t releases = 0;

    for (const struct listed_op *op = name ? facts->ops[name->id] : NULL; op; op = op->next)
        if (op->is_supported == as_supported &&
            (facts->ignores_domain || same_text(op->domain, domain_text(domain))) &&
            (!opset || (opset >= op->first_opset && opset <= op->last_opset)))
            releases |= op->releases;
    return releases;
}

const struct opset_limit *target_opset_limit_broken(const struct target_facts *facts,
                                                    const struct opset_import *import)
{
    for (size_t i = 0; i < facts->n_opsets; i++) {
        const struct opset_limit *limit = &facts->opsets[i];

        if (same_text(limit->domain, domain_text(import->domain->text)))
            return import->version < limit->first || import->version > limit->last ? limit : NULL;
    }
    return NULL;
}

int ir_version_of_opset(enum op_domain domain, int64_t opset)
{
    /* The last opsets that came out with each IR version. */
    static const struct {
        int ir_version, opset, ml_opset;
    } releases[] = {{3, 8, 1},  {4, 9, 1},   {5, 10, 1},  {6, 11, 2},  {7, 14, 2}, {8, 18, 3},
                    {9, 20, 4}, {10, 22, 5}, {11, 23, 5}, {12, 24, 5}, {13, 27, 5}};

    for (size_t i = 0; i < ARRAY_LEN(releases); i++)
        if ((domain == DOMAIN_ONNX && opset <= releases[i].opset) ||
            (domain == DOMAIN_ML && opset <= releases[i].ml_opset))
            return releases[i].ir_version;
    return 0;
}

int lowest_ir_version(const struct model *model)
{
    enum { FIRST_WITH_FREE_INITIALIZERS = 4 };
    int version = MAX(model_ir_need(model).version, FIRST_WITH_FREE_INITIALIZERS);

    for (uint32_t i = 0; i < model->n_opsets; i++) {
        enum op_domain domain = op_domain_from_name(model->opsets[i].domain->text);

        version = MAX(version, ir_version_of_opset(domain, model->opsets[i].version));
    }
    return version;
}
