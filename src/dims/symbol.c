/* Symbols, and the identifiers that stand for them. */
#include "dims/expr.h"

enum { MAX_NAME = 64 };

static const char *const reserved[] = {
    "False",   "None",  "True",     "and",      "as",    "assert", "async", "await",
    "break",   "class", "continue", "def",      "del",   "elif",   "else",  "except",
    "finally", "for",   "from",     "global",   "if",    "import", "in",    "is",
    "lambda",  "max",   "min",      "nonlocal", "not",   "or",     "pass",  "raise",
    "return",  "try",   "while",    "with",     "yield", NULL,
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool fits_identifier(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/* Each inner run of other characters becomes one underscore. */
static const char *identifier_from(struct arena *arena, const char *label)
{
    char text[MAX_NAME + 2];
    size_t length = 0;

    for (const char *c = label; *c && length < MAX_NAME; c++) {
        if (!fits_identifier(*c))
            continue;
        if (length && !fits_identifier(c[-1]))
            text[length++] = '_';
        text[length++] = *c;
    }
    text[length] = '\0';
    return arena_printf(arena, "%s%s%s", !length || is_digit(*text) ? "dim" : "", text,
                        word_index(reserved, text) >= 0 ? "_" : "");
}

static const char *unique_name(struct dim_pool *pool, const char *wanted)
{
    struct names *names = &pool->symbol_names;
    const struct name *taken = names_find(names, wanted);
    const char *text = wanted;

    while (taken && names_find(names, text))
        text = arena_printf(pool->arena, "%s_%" PRIu32, wanted, ++pool->name_uses[taken->id]);

    size_t count = names->count;
    *PUSH(pool->arena, pool->name_uses, count) = 1;
    return names_intern_text(names, text)->text;
}

struct dim dim_new_symbol(struct dim_pool *pool, const char *label, enum symbol_kind kind,
                          struct dim lowest, struct dim highest)
{
    struct dim_symbol *symbol = NEW(pool->arena, struct dim_symbol);
    struct dim index = dim_const((int64_t)pool->n_symbols);

    *symbol = (struct dim_symbol){
        .name = unique_name(pool, identifier_from(pool->arena, label)),
        .label = arena_strdup(pool->arena, label),
        .kind = kind,
        .lowest = lowest,
        .highest = highest,
        .dim = expr_intern(pool, KIND_SYMBOL, &index, 1),
    };

    struct expr *expr = expr_at(pool, symbol->dim.expr);
    expr->symbol = (uint32_t)pool->n_symbols;
    expr->symbol_kinds = (uint8_t)(1 << kind);
    expr->symbol_bits = (uint64_t)1 << (expr->symbol % 64) | dim_symbol_bits(pool, lowest) |
                        dim_symbol_bits(pool, highest);
    *PUSH(pool->arena, pool->symbols, pool->n_symbols) = symbol;
    return symbol->dim;
}

size_t dim_symbol_count(const struct dim_pool *pool)
{
    return pool->n_symbols;
}

const struct dim_symbol *dim_symbol_at(const struct dim_pool *pool, size_t index)
{
    return pool->symbols[index];
}

int dim_as_symbol(const struct dim_pool *pool, struct dim a)
{
    return expr_kind(pool, a) == KIND_SYMBOL ? (int)expr_at(pool, a.expr)->symbol : -1;
}

bool dim_mentions(const struct dim_pool *pool, struct dim a, size_t symbol)
{
    return expr_mentions(pool, a, pool->symbols[symbol]->dim.expr);
}

bool dim_depends_on(const struct dim_pool *pool, struct dim a, enum symbol_kind kind)
{
    return dim_is_symbolic(a) && expr_at(pool, a.expr)->symbol_kinds & (1 << kind);
}
