#include "dims/write.h"

/* How tightly a text binds. It gets brackets in a place that asks for more. */
enum level {
    LEVEL_SELECT,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_COMPARISON,
    LEVEL_SUM,
    LEVEL_QUOTIENT,
    LEVEL_PRODUCT,
    LEVEL_ATOM,
};

/* A term as written: a multiple of `value`, or of `value % modulus`. */
struct piece {
    struct dim value;
    int64_t times, modulus;
};

struct pieces {
    int count;
    int64_t constant;
    struct piece items[MAX_OPERANDS];
};

static void write_at(struct writer *writer, struct dim a, enum level place);

static void put(struct writer *writer, const char *text)
{
    buffer_puts(&writer->text, text);
}

static void bracket(struct writer *writer, enum level level, enum level place, const char *text)
{
    if (level < place)
        put(writer, text);
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* What `quotient` is the quotient of by `*modulus`: its own top, or a coarser term of the sum. */
static struct dim dividend_in(const struct dim_pool *pool, const struct sum *sum,
                              const struct expr *quotient, int64_t *modulus)
{
    struct dim top = quotient->operands[0];

    *modulus = expr_divisor(quotient);
    for (int i = 0; i < sum->count; i++) {
        const struct expr *other = expr_at(pool, sum->terms[i].atom);
        int64_t step = expr_divisor(other);

        if (step && step < *modulus && *modulus % step == 0 &&
            dim_same(other->operands[0], (struct dim){top.expr, top.constant % step})) {
            *modulus /= step;
            return (struct dim){sum->terms[i].atom, top.constant / step};
        }
    }
    return top;
}

/* Takes k*x - k*c*(x//c) out of the sum, as k*(x%c). */
static bool take_remainder(struct dim_pool *pool, struct sum *sum, struct term term,
                           struct piece *piece)
{
    const struct expr *quotient = expr_at(pool, term.atom);
    struct sum rest;
    struct sum top;

    if (!expr_divisor(quotient))
        return false;
    sum_copy(&rest, sum);
    piece->value = dividend_in(pool, sum, quotient, &piece->modulus);
    piece->times = -term.times / piece->modulus;
    sum_start(pool, &top, piece->value);
    sum_add(pool, &rest, dim_of(term.atom), -term.times);
    sum_add(pool, &rest, piece->value, -piece->times);
    if (term.times % piece->modulus != 0 || rest.count != sum->count - 1 - top.count)
        return false;

    /* Padding: c-1 - (x+c-1)%c is -x%c. */
    if (piece->times < 0 && piece->value.constant == piece->modulus - 1) {
        piece->value = dim_add_scaled(pool, dim_const(0), dim_of(piece->value.expr), -1);
        sum_add(pool, &rest, dim_const(piece->modulus - 1), piece->times);
        piece->times = -piece->times;
    }
    if (rest.is_unknown || !dim_is_known(piece->value))
        return false;
    *sum = rest;
    return true;
}

static const char *symbol_name(const struct dim_pool *pool, struct dim a)
{
    int symbol = dim_as_symbol(pool, a);

    return symbol < 0 ? NULL : pool->symbols[symbol]->name;
}

/* What is added comes first, and symbols in alphabetical order. */
static bool is_written_before(const struct dim_pool *pool, struct piece a, struct piece b)
{
    const char *first = a.modulus ? NULL : symbol_name(pool, a.value);
    const char *second = b.modulus ? NULL : symbol_name(pool, b.value);

    if ((a.times > 0) != (b.times > 0))
        return a.times > 0;
    return first && (!second || strcmp(first, second) < 0);
}

static void add_piece(const struct dim_pool *pool, struct pieces *pieces, struct piece piece)
{
    int at = pieces->count++;

    for (; at > 0 && is_written_before(pool, piece, pieces->items[at - 1]); at--)
        pieces->items[at] = pieces->items[at - 1];
    pieces->items[at] = piece;
}

static void find_pieces(struct dim_pool *pool, struct dim a, struct pieces *pieces)
{
    struct sum sum;
    struct piece piece;

    pieces->count = 0;
    sum_start(pool, &sum, a);
    for (int i = sum.count - 1; i >= 0; i = MIN(i, sum.count) - 1)
        if (take_remainder(pool, &sum, sum.terms[i], &piece))
            add_piece(pool, pieces, piece);
    for (int i = 0; i < sum.count; i++)
        add_piece(pool, pieces, (struct piece){dim_of(sum.terms[i].atom), sum.terms[i].times, 0});
    pieces->constant = sum.constant;
}

static void write_division(struct writer *writer, struct dim top, const char *sign,
                           struct dim bottom, enum level place)
{
    bracket(writer, LEVEL_QUOTIENT, place, "(");
    write_at(writer, top, LEVEL_PRODUCT);
    put(writer, sign);
    write_at(writer, bottom, LEVEL_ATOM);
    bracket(writer, LEVEL_QUOTIENT, place, ")");
}

static void write_piece(struct writer *writer, struct piece piece, enum level place)
{
    if (magnitude(piece.times) != 1) {
        char digits[INT_TEXT_BYTES];

        put(writer, int_text(digits, piece.times) + (piece.times < 0));
        put(writer, "*");
        place = LEVEL_PRODUCT;
    }
    if (piece.modulus)
        write_division(writer, piece.value, "%", dim_const(piece.modulus), place);
    else
        write_at(writer, piece.value, place);
}

static void write_pieces(struct writer *writer, const struct pieces *pieces, enum level place)
{
    if (pieces->count == 1 && !pieces->constant && pieces->items[0].times == 1) {
        write_piece(writer, pieces->items[0], place);
        return;
    }

    bool leads = pieces->count == 0 || (pieces->items[0].times < 0 && pieces->constant > 0);
    enum level level = pieces->count + (pieces->constant != 0) > 1 ? LEVEL_SUM
                       : pieces->count || pieces->constant < 0     ? LEVEL_PRODUCT
                                                                   : LEVEL_ATOM;
    bracket(writer, level, place, "(");
    if (leads)
        buffer_put_int(&writer->text, pieces->constant);
    for (int i = 0; i < pieces->count; i++) {
        struct piece piece = pieces->items[i];
        bool is_first = i == 0 && !leads;

        put(writer, piece.times < 0 ? "-" : is_first ? "" : "+");
        /* A leading minus binds tighter than a division. */
        write_piece(writer, piece, is_first && piece.times < 0 ? LEVEL_PRODUCT : LEVEL_QUOTIENT);
    }
    if (!leads && pieces->constant) {
        put(writer, pieces->constant > 0 ? "+" : "");
        buffer_put_int(&writer->text, pieces->constant);
    }
    bracket(writer, level, place, ")");
}

/* "a+b <= 128", "a == b+1": what is subtracted goes to the other side. */
static void write_comparison(struct writer *writer, const struct expr *expr)
{
    struct pieces all;
    struct pieces sides[2] = {0};

    find_pieces(writer->pool, expr->operands[0], &all);
    for (int i = 0; i < all.count; i++) {
        struct pieces *side = &sides[all.items[i].times < 0];

        side->items[side->count] = all.items[i];
        side->items[side->count++].times = (int64_t)magnitude(all.items[i].times);
    }

    bool is_turned = sides[0].count == 0;
    if (is_turned || all.constant == INT64_MIN || (sides[1].count && all.constant > 0))
        sides[0].constant = all.constant;
    else
        sides[1].constant = -all.constant;
    write_pieces(writer, &sides[is_turned], LEVEL_SUM);
    put(writer, expr->kind == KIND_EQ   ? " == "
                : expr->kind == KIND_NE ? " != "
                : is_turned             ? " <= "
                                        : " >= ");
    write_pieces(writer, &sides[!is_turned], LEVEL_SUM);
}

/* Factors are written in the order of their symbols: batch*height*width. */
static void write_product(struct writer *writer, const struct expr *product)
{
    struct dim order[MAX_OPERANDS];

    for (int i = 0; i < product->count; i++) {
        uint64_t bits = dim_symbol_bits(writer->pool, product->operands[i]);

        order[i] = (struct dim){(uint32_t)(63 - __builtin_clzll(bits)), i};
    }
    dims_sort(order, product->count);
    for (int i = 0; i < product->count; i++) {
        put(writer, i ? "*" : "");
        write_at(writer, product->operands[order[i].constant], LEVEL_PRODUCT);
    }
}

static void write_chain(struct writer *writer, struct dim a, const char *between, enum level place)
{
    struct chain chain = {0};

    chain_gather(writer->pool, expr_at(writer->pool, a.expr)->kind, a, &chain);
    dims_sort(chain.items, chain.count);
    /* A constant sorts first, and reads better last. */
    for (int i = 0; i < chain.count; i++) {
        put(writer, i ? between : "");
        write_at(writer, chain.items[(i + dim_is_const(chain.items[0])) % chain.count], place);
    }
}

static void write_call(struct writer *writer, const char *start, struct dim a)
{
    put(writer, start);
    write_chain(writer, a, ",", LEVEL_OR);
    put(writer, ")");
}

static void write_select(struct writer *writer, struct dim a, struct dim condition,
                         const char *test, struct dim b)
{
    write_at(writer, a, LEVEL_OR);
    put(writer, " if ");
    write_at(writer, condition, *test ? LEVEL_SUM : LEVEL_OR);
    put(writer, test);
    put(writer, " else ");
    write_at(writer, b, LEVEL_SELECT);
}

/* Sizes that cannot be 0 broadcast to the greater. */
static bool is_like_max(struct dim_pool *pool, const struct expr *expr)
{
    return dim_range(pool, expr->operands[0]).lowest >= 1 &&
           dim_range(pool, expr->operands[1]).lowest >= 1;
}

static enum level level_of(struct dim_pool *pool, const struct expr *expr)
{
    switch (expr->kind) {
    case KIND_PRODUCT:
        return LEVEL_PRODUCT;
    case KIND_BROADCAST:
        return is_like_max(pool, expr) ? LEVEL_ATOM : LEVEL_SELECT;
    case KIND_SELECT:
        return LEVEL_SELECT;
    case KIND_AND:
        return LEVEL_AND;
    case KIND_OR:
        return LEVEL_OR;
    default:
        return expr->kind >= KIND_GE ? LEVEL_COMPARISON : LEVEL_ATOM;
    }
}

static void write_atom(struct writer *writer, struct dim a, enum level place)
{
    const struct expr *expr = expr_at(writer->pool, a.expr);
    const struct dim *operands = expr->operands;
    enum level level = level_of(writer->pool, expr);

    bracket(writer, level, place, "(");
    if (expr->kind == KIND_SYMBOL)
        put(writer, symbol_name(writer->pool, a));
    else if (expr->kind == KIND_PRODUCT)
        write_product(writer, expr);
    else if (expr->kind == KIND_DIV || expr->kind == KIND_MOD)
        write_division(writer, operands[0], expr->kind == KIND_DIV ? "//" : "%", operands[1],
                       place);
    else if (expr->kind == KIND_SELECT)
        write_select(writer, operands[0], operands[2], "", operands[1]);
    else if (level == LEVEL_SELECT)
        write_select(writer, operands[0], operands[1], " == 1", operands[1]);
    else if (expr_is_choice(expr))
        write_call(writer, expr->kind == KIND_MIN ? "min(" : "max(", a);
    else if (level == LEVEL_COMPARISON)
        write_comparison(writer, expr);
    else
        write_chain(writer, a, expr->kind == KIND_AND ? " and " : " or ", LEVEL_COMPARISON);
    bracket(writer, level, place, ")");
}

/* (h+1)//2-1 reads better as (h-1)//2, and max(h,3)-3 as max(h-3,0). False if nothing is gained. */
static bool write_with_constant_inside(struct writer *writer, struct dim a, enum level place)
{
    const struct expr *expr = expr_at(writer->pool, a.expr);
    struct dim first = expr->operands[0];
    int64_t amount;

    if (expr_divisor(expr) && first.constant &&
        checked_mul(a.constant, expr_divisor(expr), &amount) &&
        dim_is_known(dim_plus(first, amount))) {
        write_division(writer, dim_plus(first, amount), "//", expr->operands[1], place);
        return true;
    }
    if ((expr->kind == KIND_MIN || expr->kind == KIND_MAX) && dim_is_const(first) &&
        dim_is_known(dim_plus(first, a.constant)) &&
        dim_is_known(dim_plus(expr->operands[1], a.constant))) {
        write_call(writer, expr->kind == KIND_MIN ? "min(" : "max(", a);
        return true;
    }
    return false;
}

static void write_whole(struct writer *writer, struct dim a, enum level place)
{
    struct pieces pieces;

    if (!dim_is_known(a)) {
        put(writer, "?");
    } else if (expr_kind(writer->pool, a) != KIND_NONE && expr_kind(writer->pool, a) != KIND_SUM) {
        write_atom(writer, a, place);
    } else if (dim_is_const(a) || !write_with_constant_inside(writer, a, place)) {
        find_pieces(writer->pool, a, &pieces);
        write_pieces(writer, &pieces, place);
    }
}

static void write_at(struct writer *writer, struct dim a, enum level place)
{
    if (writer->text.length > writer->limit)
        return;

    const char *name = writer->rename && expr_kind(writer->pool, a) != KIND_NONE
                           ? writer->rename(writer->data, a.expr)
                           : NULL;
    if (name)
        put(writer, name);
    else
        write_whole(writer, a, place);
}

void write_dim(struct writer *writer, struct dim a)
{
    write_whole(writer, a, LEVEL_SELECT);
}
