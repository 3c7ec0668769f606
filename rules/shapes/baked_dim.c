#include "base/limits.h"
#include "rules/common/sizes.h"
#include "sizes/pinned.h"
#include "sizes/words.h"

enum { MOST_TRACED = 64, MOST_MERGED = 4 };

static bool is_static(const struct fact *fact)
{
    for (int i = 0; i < fact->rank; i++)
        if (!dim_is_const(fact->dims[i]))
            return false;
    return fact->rank > 0;
}

static bool has_axis(const struct lint *lint, const struct value *value, uint32_t symbol)
{
    const struct fact *fact = lint_fact(lint, value);

    for (int i = 0; i < fact->rank; i++)
        if (dim_as_symbol(lint->pool, fact->dims[i]) == (int)symbol)
            return true;
    return false;
}

/* A Reshape to [1,-1] takes any batch, and folds it into an axis on which a later node fails. */
static const struct node *folding_reshape(const struct lint *lint, const struct node *node,
                                          uint32_t symbol)
{
    for (int i = 0; i < MOST_TRACED && node && node_input(node, 0); i++) {
        if (has_axis(lint, node_input(node, 0), symbol))
            return node_is(node, "Reshape") && !has_axis(lint, node_output(node, 0), symbol) ? node
                                                                                             : NULL;
        node = node_input(node, 0)->producer;
    }
    return NULL;
}

static bool takes_shape(const struct node *node)
{
    return node_is(node, "Reshape") || node_is(node, "Expand") || node_is(node, "Split");
}

/* What holds the traced size: a target shape, a static operand, or one without the symbol. */
static const struct value *constant_of(const struct lint *lint, const struct node *node,
                                       uint32_t symbol)
{
    const struct value *best = NULL;
    int best_score = 0;

    if (takes_shape(node))
        return node_input(node, 1);
    for (uint32_t i = 0; i < node->n_inputs; i++) {
        const struct fact *fact = lint_fact(lint, node->inputs[i]);
        int score = fact->rank + (is_static(fact) ? LIMIT_RANK : 0);

        if (score > best_score && !fact_mentions(lint->pool, fact, symbol)) {
            best = node->inputs[i];
            best_score = score;
        }
    }
    return best;
}

static void name_constant(struct lint *lint, struct finding *finding, const struct node *node,
                          uint32_t symbol)
{
    const struct value *constant = constant_of(lint, node, symbol);
    const struct fact *fact = lint_fact(lint, constant);
    size_t count = 0;

    if (!constant)
        return;

    const struct dim *elements =
        takes_shape(node) ? fact_elements(lint->arena, fact, &count) : NULL;
    finding_tensor(finding, constant->name);
    finding_note(finding, "the size is fixed by '%s': %s, %s", constant->name->text,
                 elements ? dims_text(lint->pool, elements, (int)count)
                          : fact_text(lint->arena, lint->pool, fact),
                 value_origin(lint->arena, constant));
    if (node_is(node, "Reshape"))
        finding_help(finding,
                     "Put -1 or 0 in the shape in place of the traced size, or take the size "
                     "from the input when exporting. If one size is meant, declare it fixed.");
}

static void report(struct lint *lint, const struct demand *pin, const char *names, size_t n_names,
                   const char *what)
{
    const struct node *node = pin->origin->node;
    const struct node *reshape = folding_reshape(lint, node, pin->symbols[0]);
    struct finding *finding = lint_report_demand(lint, pin, "%s %s declared dynamic, but %s", names,
                                                 n_names == 1 ? "is" : "are", what);

    if (reshape && reshape != node)
        finding_note(finding, "%s folds it into another axis", node_label(lint->arena, reshape));
    name_constant(lint, finding, reshape ? reshape : node, pin->symbols[0]);
}

/* Symbols that one node holds share a finding. Gives how many, from `first` on. */
static uint32_t report_symbols(struct lint *lint, struct sizes *sizes, uint32_t first,
                               const struct demand *pin)
{
    struct buffer names = {.arena = lint->arena};
    struct buffer each = {.arena = lint->arena};
    const char *members = set_members_text(lint->arena, &sizes->symbols[first].set);
    bool are_alike = true;
    uint32_t count = 1;

    for (; count < MOST_MERGED && first + count < sizes->n_symbols; count++) {
        const struct demand *next = sizes_pin(sizes, first + count);

        if (!next || next->origin->node != pin->origin->node)
            break;
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct size_symbol *symbol = &sizes->symbols[first + i];
        const char *own = set_members_text(lint->arena, &symbol->set);

        are_alike &= same_text(own, members);
        buffer_separate(&names, i, count, " and ");
        buffer_puts(&names, symbol->name);
        buffer_printf(&each, i ? "; %s only %s" : "%s can only be %s", symbol->name, own);
    }
    report(lint, pin, buffer_text(&names), count,
           are_alike ? arena_printf(lint->arena, "can only be %s", members) : buffer_text(&each));
    return count;
}

static void check_model(struct lint *lint)
{
    /* Sizes that were asked for may themselves pin the others. */
    struct sizes *sizes = lint_has_sizes(lint) ? NULL : lint_sizes(lint);

    if (!sizes || sizes->conflict.count)
        return;
    for (uint32_t i = 0; i < sizes->n_symbols;) {
        const struct demand *pin = sizes_pin(sizes, i);

        i += pin ? report_symbols(lint, sizes, i, pin) : 1;
    }
    for (size_t i = 0; i < sizes->constraints.count; i++) {
        const struct demand *tie = sizes->constraints.items[i];

        if (sizes_is_pin(sizes, tie))
            report(lint, tie, sizes_symbols_text(sizes, tie), tie->n_symbols,
                   arena_printf(lint->arena, "must satisfy %s", dim_text(sizes->pool, tie->holds)));
    }
}

const struct rule rule_baked_dim = {
    .name = "baked-dim",
    .severity = SEVERITY_WARNING,
    .summary =
        "An input dimension is declared dynamic, but a constant holds it to one size or a few.",
    .why = "The model passes a test at the size it was traced with, and fails at any other.",
    .help =
        "Compute the constant from the input's shape when exporting, or declare the size fixed.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[batch,8,4] x) => (float[1,32] y) <int64[2] shape = {1, 32}> {\n"
               "  y = Reshape(x, shape)\n"
               "}\n",
    .check_model = check_model,
};
