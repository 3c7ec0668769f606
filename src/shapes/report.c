/* Conditions and faults, and what they come to in code that may not run. */
#include "shapes/walk.h"

#include "base/hash.h"

enum key_kind { KEY_CONDITION, KEY_CALL, KEY_MESSAGE };

static bool is_new(struct walk *walk, enum key_kind kind, uint64_t a, uint64_t b)
{
    const uint64_t key[] = {kind, a, b};

    return names_add(&walk->seen, key, sizeof key);
}

void walk_mark_incomplete(const struct infer *in)
{
    const struct walk *walk = in->walk;

    if (!walk->result->incomplete_at && walk->pass != PASS_TRIAL && walk_may_run(walk))
        walk->result->incomplete_at = in->node;
}

static void record_condition(struct infer *in, struct dim holds)
{
    struct walk *walk = in->walk;
    struct inference *result = walk->result;

    if (walk->region)
        holds = dim_or(in->pool, dim_not(in->pool, walk->region->guard), holds);
    if (!dim_is_known(holds))
        walk_mark_incomplete(in);
    if (!dim_is_known(holds) || dim_is_const(holds) ||
        !is_new(walk, KEY_CONDITION, holds.expr, (uint64_t)holds.constant))
        return;
    *PUSH(in->arena, result->conditions, result->n_conditions) =
        (struct condition){holds, in->node, infer_called_from(in)};
    if (walk->assumes && walk_is_certain(walk))
        dim_assume(in->pool, holds);
}

bool infer_require(struct infer *in, struct dim condition)
{
    if (dim_is_const(condition))
        return condition.constant != 0;
    if (in->walk->pass != PASS_TRIAL && !in->has_failed)
        record_condition(in, condition);
    return true;
}

bool infer_require_equal(struct infer *in, struct dim a, struct dim b)
{
    if (dim_same(a, b))
        return true;

    struct dim equal = dim_eq(in->pool, a, b);
    /* Free sizes are taken to be at least 1, but a node that asks for 0 outright means it. */
    if (dim_is(equal, 0) && (dim_is(a, 0) || dim_is(b, 0)) &&
        dim_as_symbol(in->pool, dim_is(a, 0) ? b : a) >= 0 && !in->walk->has_fixed_axes)
        equal = DIM_UNKNOWN;
    return infer_require(in, equal);
}

static struct finding *draft(struct walk *walk, enum fault fault, struct place place,
                             const char *format, va_list arguments)
{
    struct finding *finding = findings_vadd(&walk->unreported, fault, place, format, arguments);

    finding->called_from = walk->frame ? walk->frame->site : NULL;
    return finding;
}

struct finding *walk_draft(struct walk *walk, enum fault fault, struct place place,
                           const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct finding *finding = draft(walk, fault, place, format, arguments);
    va_end(arguments);
    return finding;
}

/* A loop body is inferred more than once, and a broken function is broken in every call. */
static bool is_repeat(struct walk *walk, const struct finding *finding)
{
    uint64_t where[] = {(uintptr_t)finding->node, finding->span.offset, finding->fault,
                        finding->n_tensors ? finding->tensors[0]->id : 0};
    uint64_t place = hash_bytes(where, sizeof where, 0);
    uint64_t message = hash_bytes(finding->message, strlen(finding->message), 0);
    const struct node *call = finding->called_from ? finding->called_from->node : NULL;
    bool is_new_call = is_new(walk, KEY_CALL, place, (uintptr_t)call);

    return !is_new(walk, KEY_MESSAGE, place, message) || (finding->node && !is_new_call);
}

static const struct declaration *empty_input(const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_inputs; i++)
        if (declares_zero_size(&graph->inputs[i]))
            return &graph->inputs[i];
    return NULL;
}

/* A 0 that was meant as "unknown" breaks every layer in turn, and the first is enough to show. */
static void note_first_failure(struct walk *walk, struct finding *finding)
{
    const struct declaration *input = empty_input(walk->model->graph);

    walk->has_failure = true;
    walk->n_conditions_at_failure = walk->result->n_conditions;
    walk->fails_on_empty_input = input;
    if (!input)
        return;
    finding_note(finding, "input '%s' is declared %s, and that 0 may be the cause",
                 input->name->text, type_text(walk->arena, input->type));
    finding_tensor(finding, input->name);
}

void walk_report(struct walk *walk, struct finding *finding)
{
    struct findings *faults = &walk->result->faults;

    if (walk->pass == PASS_TRIAL || is_repeat(walk, finding))
        return;
    if (walk->fails_on_empty_input && fault_has(finding->fault, FAULT_OF_SIZES))
        return;
    for (const struct call_site *site = finding->called_from; site; site = site->outer)
        if (site->node->n_outputs && (site == finding->called_from || !site->outer))
            finding_tensor(finding, site->node->output_names[0]);
    *PUSH(walk->arena, faults->items, faults->count) = finding;
    if (!walk->has_failure && finding_is_size_failure(finding))
        note_first_failure(walk, finding);
}

void walk_raise(struct infer *in, struct finding *finding)
{
    struct region *region = in->walk->region;

    if (in->has_failed)
        return;
    in->has_failed = true;
    if (!region || !fault_has(finding->fault, FAULT_OF_SIZES))
        walk_report(in->walk, finding);
    else if (!region->failure)
        region->failure = finding;
}

struct finding *infer_fail(struct infer *in, enum fault fault, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct finding *finding = draft(in->walk, fault, at_node(in->node), format, arguments);
    va_end(arguments);
    walk_raise(in, finding);
    return finding;
}

const char *infer_input_name(const struct infer *in, uint32_t slot)
{
    const struct op_formal *formal =
        in->node->signature ? op_input(in->node->signature, slot) : NULL;

    if (formal && formal->presence != FORMAL_VARIADIC)
        return formal->name;
    return arena_printf(in->arena, "input %" PRIu32, slot);
}

const char *infer_shape_text(struct infer *in, uint32_t slot)
{
    const struct fact *input = infer_input(in, slot);

    return input->rank < 0 ? "[...]" : dims_text(in->pool, input->dims, input->rank);
}

void infer_blame(struct infer *in, struct finding *finding, uint32_t slot)
{
    if (!infer_has_input(in, slot))
        return;

    const struct value *value = in->node->inputs[slot];
    bool is_claimed = value->producer && value->producer->status == NODE_CUSTOM;
    finding_tensor(finding, value->name);
    finding_note(finding, "%s is '%s': %s, %s%s", infer_input_name(in, slot), value->name->text,
                 fact_text(in->arena, in->pool, infer_input(in, slot)),
                 value_origin(in->arena, value), is_claimed ? ", as declared" : "");
    declared_yield_to(in->walk, finding, value);
}
