/* Texts of dims: short ones for messages, and whole ones with abbreviations. */
#include "dims/printer.h"

#include "dims/formula_text.h"
#include "dims/write.h"

enum {
    MESSAGE_LIMIT = 160,
    LONGEST_PART = 72, /* A part whose text is longer gets a name. */
};

struct printed {
    const char *text;
    const char *name; /* Once it has been abbreviated. */
};

struct dim_printer {
    struct dim_pool *pool;
    struct names keys; /* Of the dims printed so far; the ids index `printed`. */
    struct printed **printed;
    size_t n_printed;
    struct names used; /* The names of the symbols printed so far. */
    struct dim_abbreviation *abbreviations;
    size_t n_abbreviations;
    struct names steps; /* Their texts; the ids index `step_names`. */
    const char **step_names;
    unsigned last_number, last_step;
};

static struct buffer message_text(struct dim_pool *pool, struct dim a)
{
    struct writer writer = {.pool = pool, .text.arena = pool->arena, .limit = MESSAGE_LIMIT};

    write_dim(&writer, a);
    return writer.text;
}

const char *dim_text(struct dim_pool *pool, struct dim a)
{
    struct buffer text = message_text(pool, a);

    if (text.length > MESSAGE_LIMIT)
        return arena_printf(pool->arena, "%.*s...", MESSAGE_LIMIT - 3, text.data);
    return buffer_text(&text);
}

const char *dim_whole_text(struct dim_pool *pool, struct dim a)
{
    struct buffer text = message_text(pool, a);

    return text.length > MESSAGE_LIMIT ? NULL : buffer_text(&text);
}

const char *dims_text(struct dim_pool *pool, const struct dim *dims, int count)
{
    struct buffer text = {.arena = pool->arena};

    buffer_puts(&text, "[");
    for (int i = 0; i < count; i++)
        buffer_printf(&text, "%s%s", i ? "," : "", dim_text(pool, dims[i]));
    buffer_puts(&text, "]");
    return buffer_text(&text);
}

struct dim_printer *dim_printer_new(struct dim_pool *pool)
{
    struct dim_printer *printer = NEW(pool->arena, struct dim_printer);

    printer->pool = pool;
    printer->keys.arena = printer->used.arena = printer->steps.arena = pool->arena;
    return printer;
}

static const char *abbreviate(void *data, uint32_t expr);

static const char *define(struct dim_printer *printer, struct dim_abbreviation abbreviation)
{
    *PUSH(printer->pool->arena, printer->abbreviations, printer->n_abbreviations) = abbreviation;
    return abbreviation.name;
}

static const char *unused_name(struct dim_pool *pool, const char *prefix, unsigned *last_number)
{
    const char *name;

    do
        name = arena_printf(pool->arena, "%s%u", prefix, ++*last_number);
    while (names_find(&pool->symbol_names, name));
    return name;
}

const char *dim_printer_step(struct dim_printer *printer, const char *text)
{
    size_t count = printer->steps.count;
    uint32_t id = names_intern_text(&printer->steps, text)->id;

    if (id == count) {
        const char *name = unused_name(printer->pool, "step", &printer->last_step);

        *PUSH(printer->pool->arena, printer->step_names, count) =
            define(printer, (struct dim_abbreviation){name, text, .is_step = true});
    }
    return printer->step_names[id];
}

static void use_symbol(struct dim_printer *printer, const struct dim_symbol *symbol)
{
    struct arena *arena = printer->pool->arena;

    if (!symbol->formula) {
        names_intern_text(&printer->used, symbol->name);
        return;
    }

    const char *formula = formula_text(arena, printer, symbol->formula);
    define(printer, (struct dim_abbreviation){symbol->name,
                                              formula_spell_out(arena, printer, symbol->formula),
                                              .formula = formula});
}

static struct printed *print(struct dim_printer *printer, struct dim a)
{
    struct arena *arena = printer->pool->arena;
    const int64_t key[] = {a.expr, a.constant};
    uint32_t id = names_intern(&printer->keys, key, sizeof key)->id;

    if (id < printer->n_printed)
        return printer->printed[id];

    struct printed *printed = NEW(arena, struct printed);
    struct writer writer = {printer->pool, {.arena = arena}, SIZE_MAX, abbreviate, printer};
    *PUSH(arena, printer->printed, printer->n_printed) = printed;
    write_dim(&writer, a);
    printed->text = buffer_text(&writer.text);

    int symbol = dim_as_symbol(printer->pool, a);
    if (symbol >= 0)
        use_symbol(printer, printer->pool->symbols[symbol]);
    return printed;
}

static const char *abbreviate(void *data, uint32_t expr)
{
    struct dim_printer *printer = data;
    struct dim_pool *pool = printer->pool;
    struct printed *printed = print(printer, dim_of(expr));

    if (printed->name || strlen(printed->text) <= LONGEST_PART ||
        expr_at(pool, expr)->kind == KIND_SYMBOL)
        return printed->name;
    printed->name = unused_name(pool, "e", &printer->last_number);
    return define(printer, (struct dim_abbreviation){.name = printed->name, .text = printed->text});
}

struct dim dim_printer_shorten(struct dim_printer *printer, struct dim a)
{
    struct dim_pool *pool = printer->pool;
    struct dim resolved = dim_resolve(pool, a);

    return dim_is_known(resolved) && dim_weight(pool, resolved) < dim_weight(pool, a) &&
                   dim_has_kind(pool, a, KIND_MIN, KIND_SELECT)
               ? resolved
               : a;
}

const char *dim_print(struct dim_printer *printer, struct dim a)
{
    return dim_is_known(a) ? print(printer, a)->text : NULL;
}

const struct dim_abbreviation *dim_printer_abbreviations(const struct dim_printer *printer,
                                                         size_t *count)
{
    *count = printer->n_abbreviations;
    return printer->abbreviations;
}

bool dim_printer_used(const struct dim_printer *printer, size_t symbol)
{
    return names_find(&printer->used, printer->pool->symbols[symbol]->name) != NULL;
}
