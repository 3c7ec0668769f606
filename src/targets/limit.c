#include "targets/limit.h"

#include "targets/quirks.h"

#include <math.h>

enum outcome limit_keyword(struct word word)
{
    return (enum outcome)(OUTCOME_REFUSED + word_find(word, WORDS("refuses", "plugin", "wrong",
                                                                  "changes", "fallback")));
}

enum outcome limit_outcome(const struct statements *in, struct word word)
{
    enum outcome outcome = limit_keyword(word);

    if (!outcome)
        statement_refuse(in, word);
    return outcome;
}

enum limit_scope limit_scope(struct word subjects)
{
    int index =
        *subjects.start < 'a'
            ? -1
            : word_find(subjects, WORDS("nodes", "initializers", "inputs", "outputs",
                                        "intermediates", "operands", "values", "interface"));

    return index < 0 ? SCOPE_OPERATORS : (enum limit_scope)index;
}

static const char *const *read_words(struct arena *arena, struct word list)
{
    const char **words = NULL;
    size_t count = 0;

    while (list.length)
        *PUSH(arena, words, count) = word_text(arena, word_cut(&list, ','));
    *PUSH(arena, words, count) = NULL;
    return words;
}

/* "1", "0,2" or "1..", as bits. */
static uint32_t read_positions(const struct statements *in, struct word list)
{
    uint32_t bits = 0;

    do {
        double min, max;

        statement_range(in, word_cut(&list, ','), &min, &max);
        bits |=
            UINT32_MAX << (int)fmax(min, 0) & UINT32_MAX >> (LAST_SLOT - (int)fmin(max, LAST_SLOT));
    } while (list.length);
    return bits;
}

static bool drop_prefix(struct word *word, const char *prefix)
{
    size_t length = strlen(prefix);

    if (word->length <= length || !starts_with(word->start, prefix))
        return false;
    *word = (struct word){word->start + length, word->length - length};
    return true;
}

static void read_operand(struct statements *in, struct predicate *predicate)
{
    struct word fallback = statement_word(in), positions = word_cut(&fallback, '=');
    struct word word = word_cut(&positions, '[');
    int kind =
        word_find(word, WORDS("self", "location", "name", "domain", "opset", "inputs", "outputs"));

    if (fallback.length)
        predicate->absent_value = word_text(in->arena, fallback);
    if (positions.length)
        predicate->mask = read_positions(in, word_cut(&positions, ']'));
    if (kind >= 0) {
        predicate->operand = (enum operand_kind)kind;
    } else if (drop_prefix(&word, ".")) {
        predicate->operand = OPERAND_ATTRIBUTE;
        predicate->attribute = word_text(in->arena, word);
    } else {
        predicate->operand = drop_prefix(&word, "out") ? OPERAND_OUTPUT : OPERAND_INPUT;
        if (predicate->operand == OPERAND_INPUT && !drop_prefix(&word, "in"))
            statement_refuse(in, word);
        predicate->slots = word_is(word, "*") ? UINT32_MAX : read_positions(in, word);
    }
}

uint32_t limit_dtypes(const struct statements *in, struct word list)
{
    uint32_t bits = 0;

    while (list.length) {
        struct word name = word_cut(&list, ',');
        enum dtype dtype = 1;

        while (*name.start != *dtype_table[dtype].name || !word_is(name, dtype_table[dtype].name))
            if (++dtype == DTYPE_COUNT)
                statement_refuse(in, name);
        bits |= 1U << dtype;
    }
    return bits;
}

static uint32_t read_storages(const struct statements *in, struct word list)
{
    uint32_t bits = 0;

    while (list.length)
        bits |=
            1U << (STORAGE_RAW +
                   statement_choice(in, word_cut(&list, ','),
                                    WORDS("raw_data", "float_data", "int32_data", "string_data",
                                          "int64_data", "double_data", "uint64_data", "external")));
    return bits;
}

/* A range, or a list. */
static void read_numbers(const struct statements *in, struct word list, struct predicate *predicate)
{
    do {
        double min, max;

        statement_range(in, word_cut(&list, ','), &min, &max);
        if (min < max) {
            predicate->min = min;
            predicate->max = max;
        } else {
            *PUSH(in->arena, predicate->numbers, predicate->n_numbers) = min;
        }
    } while (list.length);
}

static void read_test(struct statements *in, struct predicate *predicate)
{
    predicate->is_negated = statement_takes(in, "not");
    predicate->min = -INFINITY;
    predicate->max = INFINITY;
    predicate->test = (enum test)statement_choice(
        in, statement_word(in),
        WORDS("present", "constant", "derived", "foldable", "fed", "tensor", "type", "storage",
              "rank", "count", "static", "named", "in", "is", "prefix", "contains", "chars", "has",
              "escapes"));
    switch (predicate->test) {
    case TEST_DTYPE:
        predicate->mask = limit_dtypes(in, statement_word(in));
        break;
    case TEST_STORAGE:
        predicate->mask = read_storages(in, statement_word(in));
        break;
    case TEST_STATIC:
        predicate->min = 0;
        if (statement_takes(in, "from"))
            statement_range(in, statement_word(in), &predicate->min, &predicate->max);
        break;
    case TEST_RANK:
    case TEST_COUNT:
    case TEST_NUMBERS:
        read_numbers(in, statement_word(in), predicate);
        break;
    case TEST_QUIRK: {
        struct word name = statement_word(in);

        if (quirk_named(name) < 0)
            statement_refuse(in, name);
        predicate->mask = (uint32_t)quirk_named(name);
        break;
    }
    case TEST_WORD:
        predicate->words = read_words(in->arena, statement_word(in));
        break;
    case TEST_PREFIX:
    case TEST_CONTAINS:
    case TEST_CHARACTERS: {
        const char **words = NEW_ARRAY(in->arena, const char *, 2);

        words[0] = word_text(in->arena, statement_word(in));
        predicate->words = words;
        break;
    }
    default:
        break;
    }
}

static void read_predicates(struct statements *in, struct target_limit *limit)
{
    bool has_demand = statement_choice(in, statement_word(in), WORDS("when", "unless"));
    size_t count = 0;

    do {
        struct predicate *predicate = PUSH(in->arena, limit->demand, count);

        if (count > 1 && statement_takes(in, "it")) {
            predicate->operand = limit->demand->operand;
            predicate->attribute = limit->demand->attribute;
            predicate->takes_slot = true;
        } else {
            read_operand(in, predicate);
        }
        read_test(in, predicate);
    } while (statement_takes(in, count == 1 && has_demand ? "when" : "and"));
    limit->demand->takes_slot = true;
    limit->demand->is_negated ^= !has_demand;
    limit->n_conditions = count - 1;
}

void limit_read(struct statements *in, struct word subjects, struct target_limit *limit)
{
    const char *const *clauses = WORDS("why", "help", "fix");
    const char **texts[] = {&limit->why, &limit->help, &limit->mend};

    limit->outcome = limit_outcome(in, in->keyword);
    limit->scope = limit_scope(subjects);
    if (limit->scope == SCOPE_OPERATORS)
        limit->ops = read_words(in->arena, subjects);
    read_predicates(in, limit);
    for (struct word word; (word = statement_word(in)).length;) {
        int clause = statement_choice(in, word, clauses);

        *texts[clause] = statement_prose(in, clauses);
    }
}
