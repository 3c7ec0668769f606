#include "targets/kernels.h"

enum { TYPE_UNBOUND = DTYPE_COUNT };

/* All that the choice of a kernel rests on. It is compared as bytes. */
struct call {
    uint16_t signature, opset;
    uint8_t types[OP_MOST_CONSTRAINTS]; /* By type variable. */
};

struct verdict {
    struct kernel_gap *gap;
    bool is_unjudged;
};

struct matcher {
    struct evaluation *evaluation;
    struct arena *arena;
    struct names calls;
    struct verdict *verdicts; /* By id in `calls`. */
    size_t n_verdicts;
};

static void bind(struct call *call, const struct op_formal *formal, const struct fact *fact)
{
    if (!formal || !formal->is_homogeneous || (fact->kind && fact->kind != TYPE_TENSOR))
        return;

    uint8_t *type = &call->types[formal->constraint];
    if (*type == TYPE_UNBOUND || *type == DTYPE_UNKNOWN)
        *type = (uint8_t)(fact->is_tainted ? DTYPE_UNKNOWN : fact->dtype);
}

static struct call call_of(const struct inference *inference, const struct node *node)
{
    const struct op_signature *signature = node->op->signature;
    struct call call = {(uint16_t)(signature - op_signatures), (uint16_t)node->op->opset, {0}};

    memset(call.types, TYPE_UNBOUND, signature->n_constraints);
    for (uint32_t slot = 0; slot < MIN(node->n_inputs, signature->n_inputs); slot++)
        if (node->inputs[slot])
            bind(&call, op_input(signature, slot), inference_fact(inference, node->inputs[slot]));
    if (node_output(node, 0))
        bind(&call, op_output(signature, 0), inference_fact(inference, node->outputs[0]));
    return call;
}

/* How a call fares against one row of a statement. */
struct fit {
    size_t n_mismatches;
    bool is_unjudged;
    struct kernel_gap gap; /* For the first mismatch. */
};

/* A demand is "T=float,double" or "T!=bfloat16". */
static void fit_demand(const struct statements *in, struct word types, const struct call *call,
                       struct fit *fit)
{
    const struct op_signature *signature = &op_signatures[call->signature];
    struct word name = word_cut(&types, '=');
    bool is_negated = name.start[name.length - 1] == '!';

    name.length -= is_negated;
    for (size_t i = 0; i < signature->n_constraints; i++) {
        const struct op_constraint *variable = &op_constraints(signature)[i];
        uint32_t allowed = variable->allowed[FORM_TENSOR];
        enum dtype dtype = (enum dtype)call->types[i];

        if (!word_is(name, variable->name) || call->types[i] == TYPE_UNBOUND)
            continue;

        uint32_t listed = limit_dtypes(in, types),
                 taken = allowed & (is_negated ? ~listed : listed);
        fit->is_unjudged |= !dtype;
        /* A type that the signature forbids is reported as that. */
        if ((allowed & ~taken) >> dtype & 1 && !fit->n_mismatches++)
            fit->gap = (struct kernel_gap){.variable = variable, .dtype = dtype, .offered = taken};
    }
}

/* The row that comes closest. `in` has been read up to the rows. */
static struct fit fit_rows(struct statements *in, const struct call *call)
{
    struct fit best = {.n_mismatches = SIZE_MAX};

    if (statement_takes(in, "none"))
        return best;
    for (struct word word = {.length = 1}; word.length;) {
        struct fit fit = {0};

        while ((word = statement_word(in)).length && !word_is(word, "or"))
            fit_demand(in, word, call, &fit);
        if (fit.n_mismatches < best.n_mismatches)
            best = fit;
        else if (fit.n_mismatches == best.n_mismatches && fit.gap.variable == best.gap.variable)
            best.gap.offered |= fit.gap.offered;
    }
    return best;
}

/* Which of `releases` refuse the call at that opset. `own` is how it fares in those judged. */
static uint64_t refusing(const struct matcher *matcher, const struct call *call, int opset,
                         uint64_t releases, struct fit *own)
{
    const struct target_facts *facts = matcher->evaluation->facts;
    const struct op_signature *signature = &op_signatures[call->signature];
    uint64_t found = 0;

    for (size_t i = 0; i < facts->n_kernels; i++) {
        struct statements in = facts->kernels[i];
        double first, last;

        if (*(in.at + 1) != *signature->name || !statement_takes(&in, signature->name) ||
            !statement_takes(&in, op_domain_name(signature->domain)))
            continue;
        statement_range(&in, statement_word(&in), &first, &last);

        uint64_t stated = opset < first || opset > last ? 0 : statement_releases(&in) & releases;
        if (!stated)
            continue;

        struct fit fit = fit_rows(&in, call);
        found |= fit.n_mismatches ? stated : 0;
        if (own)
            *own = fit;
    }
    return found;
}

static int last_opset(const struct target_facts *facts, enum op_domain domain)
{
    for (size_t i = 0; i < facts->n_opsets; i++)
        if (same_text(facts->opsets[i].domain, op_domain_name(domain)))
            return facts->opsets[i].last;
    return op_newest_opset(domain);
}

static void find_remedies(const struct matcher *matcher, const struct call *call,
                          struct kernel_gap *gap)
{
    const struct target_release *release = matcher->evaluation->release;
    const struct op_signature *signature = &op_signatures[call->signature];
    uint64_t lacking = refusing(matcher, call, call->opset, UINT64_MAX, NULL);

    for (int i = (int)release->target->n_versions - 1; !(release->surveyed >> i); i--)
        gap->release = lacking >> i & 1 ? gap->release : i;
    for (int opset = last_opset(matcher->evaluation->facts, signature->domain); opset > call->opset;
         opset--) {
        const struct op_signature *later = op_find(signature->domain, signature->name, opset);

        if (!later->is_deprecated && !refusing(matcher, call, opset, release->surveyed, NULL))
            gap->opset = opset;
    }
}

static struct verdict judge_call(struct matcher *matcher, const struct call *call)
{
    uint64_t surveyed = matcher->evaluation->release->surveyed;
    struct fit fit = {0};

    /* An opset that is too new is reported as that. */
    if (call->opset >
            last_opset(matcher->evaluation->facts, op_signatures[call->signature].domain) ||
        refusing(matcher, call, call->opset, surveyed, &fit) != surveyed)
        return (struct verdict){.is_unjudged = fit.is_unjudged};

    struct kernel_gap *gap = arena_copy(matcher->arena, &fit.gap, 1, sizeof *gap);
    find_remedies(matcher, call, gap);

    return (struct verdict){.gap = gap};
}

/* The optimiser removes these before it looks for kernels, unless they name an output. */
static bool is_removed(const struct node *node)
{
    return (node_is(node, "Identity") || node_is(node, "Dropout")) && node->n_outputs == 1 &&
           node->outputs[0] && !node->outputs[0]->is_returned;
}

static void match_node(struct matcher *matcher, struct node *node)
{
    struct evaluation *evaluation = matcher->evaluation;

    if (node->op->status != NODE_OPERATOR || node->is_misfit || !runs_on_cpu(evaluation, node))
        return;

    struct call call = call_of(evaluation->judge->inference, node);
    size_t size = offsetof(struct call, types) + node->op->signature->n_constraints;
    uint32_t id = names_intern(&matcher->calls, &call, size)->id;

    if (id == matcher->n_verdicts) {
        struct verdict verdict = judge_call(matcher, &call);

        *PUSH(matcher->arena, matcher->verdicts, matcher->n_verdicts) = verdict;
    }

    struct kernel_gap *gap = matcher->verdicts[id].gap;
    evaluation->is_unjudged[node->id] |= matcher->verdicts[id].is_unjudged;
    if (!gap || is_removed(node))
        return;
    if (!gap->n_nodes)
        *PUSH(matcher->arena, evaluation->gaps, evaluation->n_gaps) = gap;
    *PUSH(matcher->arena, gap->nodes, gap->n_nodes) = node;
}

void find_kernel_gaps(struct evaluation *evaluation)
{
    struct arena *arena = evaluation->judge->arena;
    struct matcher matcher = {.evaluation = evaluation, .arena = arena, .calls.arena = arena};

    for (size_t g = 0; evaluation->facts->n_kernels && g < evaluation->n_graphs; g++)
        for (uint32_t i = 0; i < evaluation->graphs[g]->n_nodes; i++)
            match_node(&matcher, evaluation->graphs[g]->nodes[i]);
}

static bool has_variable(const struct kernel_gap *gap, const struct node *node,
                         const struct op_formal *formal)
{
    return formal && &op_constraints(node->op->signature)[formal->constraint] == gap->variable;
}

const struct value *kernel_gap_operand(const struct kernel_gap *gap, const struct node *node)
{
    for (uint32_t slot = 0; slot < node->n_inputs; slot++)
        if (node->inputs[slot] && has_variable(gap, node, op_input(node->op->signature, slot)))
            return node->inputs[slot];
    return gap->variable ? node_output(node, 0) : NULL;
}
