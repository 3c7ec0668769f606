/* Declared outputs and value_info are claims: checked against inference, and seldom trusted. */
#include "model/describe.h"
#include "shapes/walk.h"

/*
 * A declaration that inference contradicts. One cause, such as a Cast to the wrong type or an input
 * resized by hand, contradicts every entry downstream, and those join the first one's finding.
 */
struct dispute {
    struct finding *finding;
    enum dtype declared, inferred; /* Of the first value. */
    size_t n_followers;
    size_t count_note; /* Which of the finding's notes counts them. */
};

static bool shape_differs(struct dim_pool *pool, const struct type *type, const struct fact *fact)
{
    if (fact->container)
        return type->element && dim_is(dim_lt(pool, dim_const(0), fact->container->length), 1) &&
               shape_differs(pool, type->element, &fact->container->element);
    if (type->rank < 0 || fact->rank < 0)
        return false;
    if (type->rank != fact->rank)
        return true;
    for (int i = 0; i < type->rank; i++) {
        const struct declared_dim *declared = &type->dims[i];

        /* Old exporters write 0 for a size that they do not know. */
        if (declared->has_value && declared->value > 0 && !dim_is(fact->dims[i], declared->value) &&
            dim_is(dim_eq(pool, fact->dims[i], dim_const(declared->value)), 0))
            return true;
    }
    return false;
}

static bool type_differs(const struct type *type, const struct fact *fact)
{
    if (!type || !type->kind || !fact->kind)
        return false;
    /* A sparse initializer is inferred as the dense tensor that it becomes. */
    if (type->kind != fact->kind && !(type->kind == TYPE_SPARSE && fact->kind == TYPE_TENSOR))
        return true;
    if (type->dtype && fact->dtype && type->dtype != fact->dtype)
        return true;
    return fact->container && type_differs(type->element, &fact->container->element);
}

static enum fault judge(struct walk *walk, const struct declaration *declaration,
                        const struct fact *fact)
{
    if (!declaration || !declaration->type)
        return FAULT_NONE;
    if (type_differs(declaration->type, fact))
        return FAULT_DECLARED_TYPE_MISMATCH;
    if (walk_may_run(walk) && !fact_is_contested(fact) &&
        shape_differs(walk->pool, declaration->type, fact))
        return FAULT_DECLARED_SHAPE_MISMATCH;
    return FAULT_NONE;
}

static bool is_about_types(const struct dispute *dispute)
{
    return dispute->finding->fault == FAULT_DECLARED_TYPE_MISMATCH;
}

/* A dispute of that kind, or of any for FAULT_NONE, that reaches the value from its producer. */
static struct dispute *upstream_dispute(const struct walk *walk, const struct value *value,
                                        enum fault fault)
{
    const struct node *node = value->producer;

    for (uint32_t i = 0; walk->disputes && node && i < node->n_inputs; i++) {
        struct dispute *dispute = node->inputs[i] ? walk->disputes[node->inputs[i]->id] : NULL;

        if (dispute && (!fault || dispute->finding->fault == fault) &&
            (!is_about_types(dispute) || dispute->inferred == walk->facts[value->id].dtype))
            return dispute;
    }
    return NULL;
}

/* Tools go by an input's or an output's own declaration, and pass over its value_info. */
static enum severity severity_of(const struct walk *walk, const struct value *value,
                                 const struct declaration *declaration, enum fault fault)
{
    bool is_passed_over =
        declaration == value->extra->info && (value->extra->input || value->extra->output);

    return is_passed_over || (fault == FAULT_DECLARED_SHAPE_MISMATCH && !walk_is_certain(walk))
               ? SEVERITY_WARNING
               : SEVERITY_DEFAULT;
}

static void join_dispute(struct dispute *dispute, const struct value *value, enum severity severity)
{
    struct finding *finding = dispute->finding;

    if (severity == SEVERITY_DEFAULT)
        finding->severity = severity;
    if (!dispute->n_followers++) {
        dispute->count_note = finding->n_notes;
        finding_note(finding, "%s", "");
    }
    finding->notes[dispute->count_note] = arena_printf(
        finding->arena, "%zu more declaration%s downstream disagree%s likewise",
        dispute->n_followers, plural(dispute->n_followers), dispute->n_followers == 1 ? "s" : "");
    if (value->extra->output)
        finding_tensor(finding, value->name);
}

static struct dispute *open_dispute(struct walk *walk, const struct value *value,
                                    const struct declaration *declaration, enum fault fault)
{
    struct arena *arena = walk->arena;
    const struct fact *fact = &walk->facts[value->id];
    bool is_output = declaration == value->extra->output;
    struct place place = at_claim(declaration);
    struct dispute *dispute = NEW(arena, struct dispute);
    struct finding *finding =
        walk_draft(walk, fault, place, "%s '%s' is declared as %s, but is %s",
                   is_output ? "output" : "value_info", value->name->text,
                   type_text(arena, declaration->type), fact_text(arena, walk->pool, fact));

    if (!value->producer)
        finding_note(finding, "'%s' is the %s", value->name->text, value_origin(arena, value));
    if (fault == FAULT_DECLARED_TYPE_MISMATCH && value->producer &&
        node_is(value->producer, "Cast") && declaration->type->dtype)
        finding_help(finding, "If %s was meant, change the Cast's 'to'. If not, %s.",
                     dtype_name(declaration->type->dtype),
                     is_output ? "correct the declaration" : "drop the stale entry");
    finding->severity = severity_of(walk, value, declaration, fault);
    *dispute = (struct dispute){finding, declaration->type->dtype, fact->dtype, 0, 0};
    return dispute;
}

static void record_dispute(struct walk *walk, const struct value *value, struct dispute *dispute,
                           bool is_wrong)
{
    if (dispute && !walk->disputes) {
        walk->disputes = NEW_ARRAY(walk->arena, struct dispute *, walk->model->n_values);
        walk->result->disputed =
            NEW_ARRAY(walk->arena, const struct finding *, walk->model->n_values);
    }
    if (walk->disputes)
        walk->disputes[value->id] = dispute;
    if (dispute && is_wrong)
        walk->result->disputed[value->id] = dispute->finding;
}

void declared_check(struct walk *walk, const struct value *value, bool has_failed)
{
    const struct fact *fact = &walk->facts[value->id];
    const struct declaration *declaration = value->extra->output;
    struct dispute *dispute = NULL;

    if (walk->pass != PASS_FINAL)
        return;

    enum fault fault = judge(walk, declaration, fact);
    if (!fault) {
        declaration = value->extra->info;
        fault = judge(walk, declaration, fact);
    }
    if (fault || !(value->extra->info || value->extra->output))
        dispute = upstream_dispute(walk, value, fault);
    if (fault && dispute) {
        join_dispute(dispute, value, severity_of(walk, value, declaration, fault));
    } else if (fault) {
        dispute = open_dispute(walk, value, declaration, fault);
        /* At a node with a fault, the declaration may well be what was meant. */
        dispute->finding->is_stale = !has_failed;
        if (!has_failed)
            walk_report(walk, dispute->finding);
    }
    record_dispute(walk, value, dispute, fault != FAULT_NONE);
}

void declared_yield_to(struct walk *walk, struct finding *failure, const struct value *value)
{
    const struct findings *faults = &walk->result->faults;
    struct dispute *dispute = walk->disputes ? walk->disputes[value->id] : NULL;

    if (!dispute || !value->extra->initializer || !value->extra->info || value->extra->output ||
        dispute->finding->fault != FAULT_DECLARED_SHAPE_MISMATCH || dispute->n_followers ||
        !finding_is_size_failure(failure) || !faults->count ||
        faults->items[faults->count - 1] != failure)
        return;
    finding_note(failure, "the value_info of '%s' says %s, so the weight was probably replaced",
                 value->name->text, type_text(walk->arena, value->extra->info->type));
    dispute->finding->fault = FAULT_NONE;
    dispute->finding->is_stale = false;
}

static struct dispute *type_dispute(const struct infer *in, uint32_t slot)
{
    struct dispute *const *disputes = in->walk->disputes;
    struct dispute *dispute = disputes ? disputes[in->node->inputs[slot]->id] : NULL;

    return dispute && is_about_types(dispute) ? dispute : NULL;
}

bool declared_explains_type(struct infer *in, uint32_t slot, uint32_t wanted)
{
    struct dispute *dispute = type_dispute(in, slot);

    if (!dispute || !dispute->declared || !(wanted >> dispute->declared & 1))
        return false;
    if (dispute->finding->is_stale) {
        finding_note(dispute->finding, "%s needs %s too, so the declaration looks right",
                     node_label(in->arena, in->node), dtype_name(dispute->declared));
        finding_remedy(dispute->finding,
                       (struct remedy){.kind = REMEDY_CONVERT_VALUE, .dtype = dispute->declared});
        if (!dispute->finding->help)
            finding_help(dispute->finding,
                         "Find the input, weight or Cast that brings in %s, and make it %s.",
                         dtype_name(dispute->inferred), dtype_name(dispute->declared));
    }
    dispute->finding->is_stale = false;
    in->has_failed = true;
    return true;
}

/*
 * A shape with fewer free axes than the inputs upstream have may date from before those were made
 * dynamic. Its numbers still hold if nothing that the node reads can vary.
 */
static bool numbers_hold(const struct infer *in, const struct type *type)
{
    int n_free = 0;

    for (int i = 0; i < type->rank; i++)
        n_free += !declared_is_fixed(&type->dims[i]);
    if (n_free >= MIN(in->lineage.free_axes, MAX(type->rank - 1, 1)))
        return true;
    if (in->walk->has_fixed_axes)
        return false;
    for (uint32_t i = 0; i < in->node->n_inputs; i++)
        if (infer_has_input(in, i) && !dim_is_const(fact_count(in->pool, infer_input(in, i))))
            return false;
    return true;
}

void declared_adopt(struct infer *in, const struct value *value)
{
    const struct declaration *declaration =
        value->extra->output ? value->extra->output : value->extra->info;

    if (value->extra->info && (!declaration->type || declaration->type->rank < 0))
        declaration = value->extra->info;
    if (!declaration || !declaration->type)
        return;

    const struct type *type = declaration->type;
    struct fact *fact = infer_output(in, value->slot);
    struct fact declared = fact_of_type(in->arena, type);
    if (fact_types_differ(fact, &declared))
        return;
    if (!fact->dtype)
        *fact = fact_type(in->arena, &declared);
    if (declared.rank < 0)
        return;

    bool trusts_numbers = numbers_hold(in, type);
    struct dim *dims = infer_set_rank(in, value->slot, declared.rank);
    for (int i = 0; i < declared.rank && !in->walk->options->takes_any_feed; i++) {
        if (!dim_is_known(declared.dims[i]) && !value->graph->function)
            dims[i] = inputs_named_size(in->walk, type->dims[i].param);
        else if (trusts_numbers && !dim_is(declared.dims[i], 0))
            dims[i] = declared.dims[i];
    }
}
