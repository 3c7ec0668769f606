/* Conditions and faults, and what they come to in code that may not run. */
#include "shapes/walk.h"

#include "base/hash.h"
#include "dims/expr.h"
#include "model/describe.h"

enum key_kind { KEY_CONDITION, KEY_CALL, KEY_MESSAGE };

static bool is_new(struct walk *walk, enum key_kind kind, uint64_t a, uint64_t b)
{
    const uint64_t key[] = {kind, a, b};

    return names_add(&walk->seen, key, sizeof key);
}

void walk_mark_unvouched(struct walk *walk, const struct node *node)
{
    for (uint32_t i = 0; i < node->n_inputs; i++) {
        const struct fact *input = inference_fact(walk->result, node->inputs[i]);

        for (int axis = 0; axis < input->rank; axis++)
            walk->unvouched |= dim_symbol_bits(walk->pool, input->dims[axis]);
    }
}

void walk_mark_incomplete(const struct infer *in)
{
    struct walk *walk = in->walk;

    if (in->is_foreseen || walk->n_summaries || !walk_may_run(walk))
        return;
    if (walk->attempt)
        walk->attempt->needs = DIM_UNKNOWN;
    if (walk->pass == PASS_TRIAL)
        return;
    if (!walk->result->incomplete_at)
        walk->result->incomplete_at = in->node;
    walk_mark_unvouched(walk, in->node);
}

static void record_condition(struct infer *in, struct dim holds)
{
    struct walk *walk = in->walk;
    struct inference *result = walk->result;

    if (result->n_conditions == LIMIT_CONDITIONS)
        holds = DIM_UNKNOWN;
    if (walk->region)
        holds = dim_or(in->pool, dim_not(in->pool, walk->region->guard), holds);
    if (!dim_is_known(holds))
        walk_mark_incomplete(in);
    if (!dim_is_known(holds) || dim_is_const(holds) ||
        !is_new(walk, KEY_CONDITION, holds.expr, (uint64_t)holds.constant))
        return;
    *PUSH(in->arena, result->conditions, result->n_conditions) =
        (struct condition){holds, in->node, infer_called_from(in), false};
    if (walk->assumes && walk_is_certain(walk))
        dim_assume(in->pool, holds);
}

bool infer_require(struct infer *in, struct dim condition)
{
    if (dim_is_const(condition))
        return condition.constant != 0;
    if (in->walk->pass != PASS_TRIAL && !in->has_failed && !in->walk->n_summaries)
        record_condition(in, condition);

    /* Within a body, it may be a guess on the way to a fixed point. */
    struct attempt *attempt = in->walk->attempt;
    if (attempt)
        attempt->needs =
            attempt->node == in->node ? dim_and(in->pool, attempt->needs, condition) : DIM_UNKNOWN;
    return true;
}

bool infer_require_a_case(struct infer *in, struct dim cases)
{
    struct inference *result = in->walk->result;
    size_t before = result->n_conditions;
    bool may_hold = infer_require(in, cases);

    if (result->n_conditions > before)
        result->conditions[before].means_each_case = true;
    return may_hold;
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

static const struct value *first_input_with(const struct walk *walk, const struct node *node,
                                            enum doubt doubt)
{
    for (uint32_t i = 0; node && i < node->n_inputs; i++)
        if (inference_fact(walk->result, node->inputs[i])->lineage.doubts & doubt)
            return node->inputs[i];
    return NULL;
}

static void note_empty_input(struct walk *walk, struct finding *finding)
{
    const struct value *value = first_input_with(walk, finding->node, DOUBT_EMPTY_INPUT);

    for (uint32_t i = 0; i < walk->model->n_nodes && value && value->producer; i++)
        value = first_input_with(walk, value->producer, DOUBT_EMPTY_INPUT);
    if (!value || !value->extra->input || value->graph != walk->model->graph)
        return;
    finding_note(finding, "input '%s' is declared %s, and that 0 may be the cause",
                 value->name->text, type_text(walk->arena, value->extra->input->type));
    finding_tensor(finding, value->name);
}

/* A 0 that was meant as "unknown" breaks every layer in turn, and the first is enough to show. */
static bool follows_empty_failure(const struct walk *walk, const struct finding *finding)
{
    const struct value *input = first_input_with(walk, finding->node, DOUBT_EMPTY_INPUT);

    return input && walk->facts[input->id].is_tainted && fault_has(finding->fault, FAULT_OF_SIZES);
}

static void note_failure(struct walk *walk, struct finding *finding)
{
    if (!walk->has_failure)
        walk->n_conditions_at_failure = walk->result->n_conditions;
    walk->has_failure = true;
    walk_mark_unvouched(walk, finding->node);
    note_empty_input(walk, finding);
}

void walk_report(struct walk *walk, struct finding *finding)
{
    struct findings *faults = &walk->result->faults;

    if (walk->pass == PASS_TRIAL || follows_empty_failure(walk, finding) ||
        is_repeat(walk, finding))
        return;
    for (const struct call_site *site = finding->called_from; site; site = site->outer)
        if (site->node->n_outputs && (site == finding->called_from || !site->outer))
            finding_tensor(finding, node_output_name(site->node, 0));
    *PUSH(walk->arena, faults->items, faults->count) = finding;
    if (finding_is_size_failure(finding))
        note_failure(walk, finding);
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

struct finding *infer_warn(struct infer *in, enum fault fault, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct finding *finding = draft(in->walk, fault, at_node(in->node), format, arguments);
    va_end(arguments);
    finding->severity = SEVERITY_WARNING;
    if (walk_may_run(in->walk) && !in->has_failed)
        walk_report(in->walk, finding);
    return finding;
}

const char *infer_input_name(const struct infer *in, uint32_t slot)
{
    const struct op_formal *formal =
        in->node->op->signature ? op_input(in->node->op->signature, slot) : NULL;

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
    bool is_claimed = value->producer && value->producer->op->status == NODE_CUSTOM;
    finding_tensor(finding, value->name);
    finding_note(finding, "%s is '%s': %s, %s%s", infer_input_name(in, slot), value->name->text,
                 fact_text(in->arena, in->pool, infer_input(in, slot)),
                 value_origin(in->arena, value), is_claimed ? ", as declared" : "");
    declared_yield_to(in->walk, finding, value);
}
