#include "dims/parse.h"

#include "dims/expr.h"

#define DIGITS "0123456789"
#define NAME_LETTERS DIGITS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct parser {
    struct dim_pool *pool;
    const char *next;
    dim_lookup *lookup;
    void *data;
    int depth;
    bool has_failed;
};

static struct dim parse_sum(struct parser *p);

static bool accept(struct parser *p, const char *token)
{
    p->next += strspn(p->next, " ");
    if (p->has_failed || !starts_with(p->next, token))
        return false;
    p->next += strlen(token);
    return true;
}

static struct dim sum_before(struct parser *p, const char *end)
{
    p->has_failed |= ++p->depth > MAX_DEPTH;

    struct dim result = p->has_failed ? DIM_UNKNOWN : parse_sum(p);
    p->depth--;
    p->has_failed |= !accept(p, end);
    return result;
}

static struct dim parse_number(struct parser *p, const char *word)
{
    int64_t value = 0;

    for (; *word; word++)
        p->has_failed |= !strchr(DIGITS, *word) || !checked_mul(value, 10, &value) ||
                         !checked_add(value, *word - '0', &value);
    return dim_const(value);
}

static struct dim parse_atom(struct parser *p)
{
    if (accept(p, "("))
        return sum_before(p, ")");

    size_t length = strspn(p->next, NAME_LETTERS);
    const char *word = arena_strndup(p->pool->arena, p->next, length);
    p->next += length;
    p->has_failed |= !length;
    if (p->has_failed)
        return DIM_UNKNOWN;
    if (!dim_text_is_name(word))
        return parse_number(p, word);
    if (!(same_text(word, "min") || same_text(word, "max")) || !accept(p, "("))
        return p->lookup(p->data, word);

    struct dim first = sum_before(p, ",");
    struct dim second = sum_before(p, ")");
    return (same_text(word, "min") ? dim_min : dim_max)(p->pool, first, second);
}

static struct dim parse_product(struct parser *p)
{
    struct dim result = parse_atom(p);

    for (;;) {
        dim_operation *operation = accept(p, "*")    ? dim_mul
                                   : accept(p, "//") ? dim_floor_div
                                   : accept(p, "%")  ? dim_mod
                                                     : NULL;

        if (!operation)
            return result;
        result = operation(p->pool, result, parse_atom(p));
    }
}

static struct dim parse_sum(struct parser *p)
{
    struct dim result = parse_product(p);

    for (;;) {
        dim_operation *operation = accept(p, "+") ? dim_add : accept(p, "-") ? dim_sub : NULL;

        if (!operation)
            return result;
        result = operation(p->pool, result, parse_product(p));
    }
}

bool dim_parse(struct dim_pool *pool, const char *text, dim_lookup *lookup, void *data,
               struct dim *result)
{
    struct parser p = {.pool = pool, .next = text, .lookup = lookup, .data = data};

    *result = sum_before(&p, "");
    return !p.has_failed && !*p.next;
}

bool dim_text_is_name(const char *text)
{
    return *text && !strchr(DIGITS, *text) && !text[strspn(text, NAME_LETTERS)];
}
