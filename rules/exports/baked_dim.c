#include "base/limits.h"
#include "fix/dynamic/thaw.h"
#include "rules/common/causes.h"
#include "rules/common/frozen.h"
#include "rules/common/sizes.h"
#include "sizes/pinned.h"
#include "sizes/words.h"

enum { MOST_MERGED = 4 };

/* Dimensions that one node holds share a finding. */
struct group {
    const struct causes *causes;
    size_t symbols[MOST_MERGED], count;
    const struct cause *first;
};

static const struct node *node_of(const struct cause *cause)
{
    return cause->frozen ? cause->frozen->node : cause->pin->origin->node;
}

static const char *name_of(const struct group *group, size_t index)
{
    return dim_symbol_at(group->causes->flow->inference->pool, group->symbols[index])->name;
}

static const char *members_of(struct arena *arena, const struct group *group, size_t index)
{
    struct sizes *sizes = group->causes->sizes;
    uint32_t symbol = (uint32_t)group->symbols[index];

    return sizes && sizes_pin(sizes, symbol) ? set_members_text(arena, &sizes->symbols[symbol].set)
                                             : NULL;
}

/* "can only be 2", "h can only be 8; w only 6"; NULL unless each is held to a few sizes. */
static const char *sizes_text(struct arena *arena, const struct group *group)
{
    struct buffer each = {.arena = arena};
    const char *first = members_of(arena, group, 0);
    bool are_alike = true;

    for (size_t i = 0; i < group->count; i++) {
        const char *own = members_of(arena, group, i);

        if (!own)
            return NULL;
        are_alike &= same_text(own, first);
        buffer_printf(&each, i ? "; %s only %s" : "%s can only be %s", name_of(group, i), own);
    }
    return are_alike ? arena_printf(arena, "can only be %s", first) : buffer_text(&each);
}

/* The first output with an axis that is named after the dimension, and no longer follows it. */
static const struct declaration *held_output(const struct group *group)
{
    const struct inference *plain = group->causes->flow->inference;
    const struct graph *graph = plain->model->graph;

    for (uint32_t i = 0; i < graph->n_outputs; i++)
        for (int axis = 0; axis < inference_fact(plain, graph->outputs[i].value)->rank; axis++)
            if (output_clash(plain, &graph->outputs[i], axis) == (int)group->symbols[0])
                return &graph->outputs[i];
    return NULL;
}

static const char *effect_text(struct lint *lint, const struct group *group)
{
    const struct frozen *frozen = group->first->frozen;
    const char *sizes = sizes_text(lint->arena, group);
    const struct declaration *output = frozen && !group->first->pin ? held_output(group) : NULL;

    if (frozen && frozen->kind == FROZEN_WINDOW)
        return "this pool has the traced window: on a larger input it reads only the start, or a "
               "later node fails";
    if (sizes)
        return sizes;
    if (output)
        return arena_printf(lint->arena, "output '%s' is held to the traced size of %" PRId64,
                            output->name->text, frozen->traced);
    if (frozen && frozen->kind != FROZEN_SHAPE &&
        (!group->first->pin || frozen_is_mendable(frozen)))
        return arena_printf(lint->arena, "%s has %" PRId64 " in the place of %s",
                            frozen->is_in_branch ? "a branch" : "this node", frozen->traced,
                            dim_text(group->causes->flow->thaw->inference->pool, frozen->size));
    if (!group->first->pin)
        return "this Reshape has a fixed shape";
    return arena_printf(lint->arena, "must satisfy %s",
                        dim_text(group->causes->sizes->pool, group->first->pin->holds));
}

static bool is_weight(const struct frozen *frozen)
{
    return frozen->kind == FROZEN_TENSOR && node_has(frozen->node, OP_PRODUCT) &&
           value_tensor(frozen->holder);
}

static void advise(struct finding *finding, const struct frozen *frozen, const char *name)
{
    if (frozen->kind == FROZEN_INPUT && frozen->first < 2 && node_has(frozen->node, OP_RECURRENT) &&
        frozen->slot > 0)
        finding_help(finding,
                     "Make axis %" PRId64 " of input '%s' dynamic, with the name '%s'. A state is "
                     "laid out as [directions, batch, hidden].",
                     frozen->first, frozen->holder->name->text, name);
    else if (frozen->kind == FROZEN_INPUT)
        finding_help(finding,
                     "Make axis %" PRId64
                     " of input '%s' dynamic too: check its key in dynamic_axes.",
                     frozen->first, frozen->holder->name->text);
    else if (frozen->kind == FROZEN_WINDOW)
        finding_help(finding, "Pool with adaptive_avg_pool2d(x, 1), x.mean(...) or x.amax(...), "
                              "which need no window.");
    else if (is_weight(frozen))
        finding_help(finding, "The weight was trained for one size. Declare that size fixed, and "
                              "resize inputs to it.");
    else if (frozen->kind == FROZEN_TENSOR)
        finding_help(finding,
                     "Compute that tensor from the input's shape inside forward, and export again. "
                     "If it was learned for one size, declare that size fixed.");
    else
        finding_help(finding, HELP_SIZE_FROM_TENSOR);
}

/* With no stored size found, the operands that have none of their own are the suspects. */
static void name_operands(struct lint *lint, struct finding *finding,
                          const struct inference *inference, size_t symbol)
{
    for (uint32_t i = 0; i < finding->node->n_inputs && finding->n_notes < 2; i++) {
        const struct value *operand = finding->node->inputs[i];
        const struct fact *fact = inference_fact(inference, operand);

        if (fact->rank < 1 || fact_mentions(inference->pool, fact, symbol) ||
            node_has(finding->node, OP_RECURRENT))
            continue;
        finding_tensor(finding, operand->name);
        finding_note(finding, "the size is fixed by '%s': %s, %s", operand->name->text,
                     inference_text(inference, operand), value_origin(lint->arena, operand));
    }
}

static void report(struct lint *lint, const struct group *group)
{
    const struct cause *cause = group->first;
    struct buffer names = {.arena = lint->arena};

    for (size_t i = 0; i < group->count; i++) {
        buffer_separate(&names, i, group->count, " and ");
        buffer_puts(&names, name_of(group, i));
    }

    struct finding *finding = lint_report(
        lint, at_node(node_of(cause)), "%s %s declared dynamic, but %s", buffer_text(&names),
        group->count == 1 ? "is" : "are", effect_text(lint, group));
    finding->called_from =
        cause->frozen ? cause->frozen->called_from : cause->pin->origin->called_from;
    if (!cause->frozen && node_is(finding->node, "Squeeze")) {
        finding_help(
            finding,
            "This node removes the axis. Drop the squeeze, or the unbind or Python loop that it "
            "stands for, and export again; or declare the size fixed.");
        return;
    }
    if (!cause->frozen) {
        name_operands(lint, finding, group->causes->flow->inference, group->symbols[0]);
        return;
    }
    describe_frozen(lint, finding, cause->frozen);
    if (cause->pin && cause->pin->origin->node != finding->node &&
        cause->pin->origin->node != cause->frozen->met_at)
        finding_note(finding, "at other sizes, %s fails",
                     node_label(lint->arena, cause->pin->origin->node));
    describe_others(lint, finding, group->symbols[0]);
    advise(finding, cause->frozen, name_of(group, 0));
}

static void check_model(struct lint *lint)
{
    const struct causes *causes = lint_causes(lint);
    bool *is_done = NEW_ARRAY(lint->arena, bool, causes->count);

    for (size_t i = 0; i < causes->count; i++) {
        struct group group = {.causes = causes, .first = &causes->items[i]};

        if (group.first->kind != CAUSE_BAKED || is_done[i])
            continue;
        for (size_t j = i; j < MIN(causes->count, i + LIMIT_RANK) && group.count < MOST_MERGED;
             j++) {
            if (causes->items[j].kind == CAUSE_BAKED &&
                node_of(&causes->items[j]) == node_of(group.first)) {
                group.symbols[group.count++] = j;
                is_done[j] = true;
            }
        }
        /* At the sizes that were asked for, a node that is held either runs or has its own finding.
         */
        if (!lint_has_sizes(lint) || (!group.first->pin && held_output(&group)))
            report(lint, &group);
    }
}

const struct rule rule_baked_dim = {
    .name = "baked-dim",
    .severity = SEVERITY_WARNING,
    .summary = "An input dimension is declared dynamic, but a number stored by tracing stands in "
               "its place.",
    .why = "The model passes a test at the size it was traced with, and at any other it fails, or "
           "gives an output of the traced size.",
    .help =
        "Compute the constant from the input's shape when exporting, or declare the size fixed.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[batch,8,4] x) => (float[1,32] y) <int64[2] shape = {1, 32}> {\n"
               "  y = Reshape(x, shape)\n"
               "}\n",
    .repair = &repair_traced_sizes,
    .check_model = check_model,
};
