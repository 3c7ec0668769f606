/* --target: mends what the target refuses or gets wrong. What cannot be mended is left to report.
 */
#include "fix/lower/lower.h"
#include "fix/target/mends.h"
#include "model/needs.h"
#include "targets/kernels.h"

extern const struct pass pass_inline, pass_opset, pass_simplify;

enum { MOST_ROUNDS = 16 };

/*
 * A round does the first of these that there is call for. Simplifying would undo the last, so it
 * follows only on a change of the third kind.
 */
struct progress {
    bool has_inlined, is_simplified;
};

static bool needs_mending(const struct breach *breach)
{
    return breach->outcome != OUTCOME_FALLBACK || !breach->limit;
}

/* Whether folding constants and shapes could take the subject away, or store its operand. */
static bool may_fold(struct judge *judge, const struct breach *breach)
{
    const struct node *node = breach->subject.node;
    const struct target_limit *limit = breach->limit;
    const struct value *operand = limit ? operand_of(limit->demand, breach->subject).value : NULL;
    enum test test = limit ? limit->demand->test : TEST_PRESENT;

    if (limit && limit->mend)
        return same_text(limit->mend, "simplify");
    if (!node)
        return breach->outcome == OUTCOME_REFUSED &&
               breach->subject.value->graph == judge->inference->model->graph &&
               !breach->subject.value->extra->input && !breach->subject.value->extra->output;
    if (operand && (test == TEST_CONSTANT || test == TEST_FOLDABLE))
        return is_fed(judge, operand) != TRUTH_YES;
    return node_has_subgraph(node) || node_has(node, OP_VIEW) ||
           strstr(node->op->type->text, "Sequence") ||
           (node_output(node, 0) && is_fed(judge, node->outputs[0]) != TRUTH_YES);
}

static bool has_foldable_node(struct judge *judge, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        if (!node_is(node, "Constant") && node_output(node, 0) &&
            is_fed(judge, node->outputs[0]) == TRUTH_NO)
            return true;
    }
    return false;
}

static bool respell(struct fixer *fixer, const struct breach *breach)
{
    const struct node *node = breach->subject.node;

    if (breach->limit && (breach->limit->mend || (breach->limit->demand->test == TEST_DTYPE &&
                                                  breach->outcome != OUTCOME_WRONG)))
        return false;
    return node && ((breach->limit && state_default(fixer, breach)) ||
                    lower_node(fixer, node, node->op->opset));
}

static const struct {
    char name[16];
    target_mend *mend;
} named_mends[] = {
    {"clamp", clamp_bounds},      {"fill", fill_empty},
    {"pads", state_pads},         {"return", return_copies},
    {"fold", store_dequantised},  {"copy", copy_constants},
    {"separate", separate_input}, {"inside", store_operands_inside},
    {"omit", omit_attribute},     {"rename", rename_node},
    {"stage", reduce_in_stages},  {"unlist", unlist_axes},
    {"floor", pad_for_ceiling},   {"fence", fence_output},
};

static bool adapt(struct fixer *fixer, const struct breach *breach)
{
    const struct target_limit *limit = breach->limit;

    for (size_t i = 0; limit && limit->mend && i < ARRAY_LEN(named_mends); i++)
        if (same_text(limit->mend, named_mends[i].name))
            return named_mends[i].mend(fixer, breach);
    if (remove_zipmap(fixer, breach))
        return true;
    if (!limit || limit->demand->test != TEST_DTYPE)
        return false;
    if (!breach->subject.node)
        return retype_value(fixer, breach);

    const struct value *operand = operand_of(limit->demand, breach->subject).value;
    return operand && compute_in_other_type(fixer, breach->subject.node, operand,
                                            limit->demand->is_negated ? ~limit->demand->mask
                                                                      : limit->demand->mask);
}

/* One change to a node or a value in a round, since the next might not fit what it has become. */
static void mend_each(struct fixer *fixer, const struct evaluation *evaluation, target_mend *mend)
{
    const struct model *model = fixer->model;
    bool *is_changed = NEW_ARRAY(fixer->arena, bool, (size_t)model->n_nodes + model->n_values);

    for (size_t i = 0; i < evaluation->n_breaches; i++) {
        const struct breach *breach = &evaluation->breaches[i];
        const struct node *node = breach->subject.node;
        size_t id = node ? node->id : (size_t)model->n_nodes + breach->subject.value->id;

        if (!is_changed[id] && needs_mending(breach) &&
            (!node || (edit_now(fixer->edit, node) && !fixer_is_faulty(fixer, node))))
            is_changed[id] = mend(fixer, breach);
    }
}

static void fill_kernel_gaps(struct fixer *fixer, const struct evaluation *evaluation)
{
    for (size_t g = 0; g < evaluation->n_gaps; g++) {
        const struct kernel_gap *gap = evaluation->gaps[g];

        for (size_t i = 0; i < gap->n_nodes; i++) {
            const struct node *node = gap->nodes[i];
            const struct value *operand = kernel_gap_operand(gap, node);

            if (!operand || !compute_in_other_type(fixer, node, operand, gap->offered))
                lower_node(fixer, node, node->op->opset);
        }
    }
}

static const struct evaluation *evaluate(struct fixer *fixer, const struct target_release *release)
{
    struct judge *judge = NEW(fixer->arena, struct judge);

    *judge = (struct judge){.arena = fixer->arena,
                            .inference = fixer->lint->inference,
                            .weights = fixer->lint->weights,
                            .lists_each = true};
    return target_evaluate(judge, release);
}

/* False once there is no more to be done. */
static bool run_round(struct fixer *fixer, const struct target_release *release,
                      struct progress *progress)
{
    const struct evaluation *evaluation = evaluate(fixer, release);
    bool has_call = false, would_fold = evaluation->facts->folds_badly &&
                                        has_foldable_node(evaluation->judge, fixer->model->graph);

    for (size_t i = 0; i < evaluation->n_breaches; i++) {
        const struct breach *breach = &evaluation->breaches[i];

        has_call |= breach->subject.node &&
                    (breach->subject.node->op->callee || breach->subject.node->graph->function);
        would_fold |= breach->outcome != OUTCOME_FALLBACK && may_fold(evaluation->judge, breach);
    }
    if (has_call && !progress->has_inlined) {
        progress->has_inlined = true;
        return fixer_run(fixer, &pass_inline);
    }
    if (would_fold && !progress->is_simplified) {
        progress->is_simplified = true;
        return fixer_run(fixer, &pass_simplify);
    }
    mend_each(fixer, evaluation, respell);
    if (fixer_commit(fixer)) {
        progress->is_simplified = false;
        return true;
    }
    mend_each(fixer, evaluation, adapt);
    if (edit_is_empty(fixer->edit))
        fill_kernel_gaps(fixer, evaluation);
    return fixer_commit(fixer);
}

static bool has_node_of(const struct model *model, const char *domain)
{
    for (uint32_t i = 0; i < model->n_op_types; i++)
        for (const struct node *node = model_nodes_of(model, model->op_types[i]->text); node;
             node = node->next_of_op)
            if (same_text(node->op->domain->text, domain))
                return true;
    return false;
}

static void mend_imports(struct fixer *fixer, const struct target_facts *facts)
{
    const struct model *model = fixer->model;

    for (uint32_t i = 0; i < model->n_opsets; i++) {
        const char *domain = model->opsets[i].domain->text;

        if (target_opset_limit_broken(facts, &model->opsets[i]) &&
            op_domain_from_name(domain) != DOMAIN_ONNX && !has_node_of(model, domain)) {
            edit_set_opset(fixer->edit, NULL, domain, 0);
            fixer_log(fixer, "removed the unused import of '%s'", domain);
        }
    }
    fixer_commit(fixer);
}

/* The nearest that the target takes, and that it has kernels for; 0 if the model's will do. */
static int64_t opset_wanted(struct fixer *fixer, const struct target_release *release)
{
    enum { OLDEST_WITH_KERNELS = 7 };
    const struct target_facts *facts = target_version_facts(fixer->arena, release);

    for (uint32_t i = 0; i < fixer->model->n_opsets; i++) {
        const struct opset_import *import = &fixer->model->opsets[i];
        const struct opset_limit *limit = target_opset_limit_broken(facts, import);

        if (op_domain_from_name(import->domain->text) != DOMAIN_ONNX)
            continue;
        if (limit && (limit->outcome == OUTCOME_REFUSED || import->version < limit->first))
            return import->version < limit->first ? limit->first : limit->last;
        if (import->version < OLDEST_WITH_KERNELS)
            return evaluate(fixer, release)->n_gaps ? OLDEST_WITH_KERNELS : 0;
    }
    return 0;
}

static bool mend_opset(struct fixer *fixer, const struct target_release *release)
{
    const struct fix_request *asked = fixer->request;
    struct fix_request *request = arena_copy(fixer->store->arena, asked, 1, sizeof *asked);

    if (asked->opset || !(request->opset = opset_wanted(fixer, release)))
        return true;
    fixer->request = request;

    bool has_converted = fixer_run(fixer, &pass_opset);
    fixer->request = asked;
    return has_converted;
}

/* The opsets' own IR version is not asked for: no target that is surveyed holds a model to it. */
static void mend_ir_version(struct fixer *fixer, const struct target_facts *facts)
{
    int version = MIN(lowest_ir_version(fixer->model), facts->last_ir);

    if (!facts->last_ir || fixer->model->ir_version <= facts->last_ir ||
        model_ir_need(fixer->model).version > version)
        return;
    fixer_log(fixer, "lowered the IR version from %" PRId64 " to %d", fixer->model->ir_version,
              version);
    edit_set_ir_version(fixer->edit, version);
    fixer_commit(fixer);
}

static void mend_for_targets(struct fixer *fixer)
{
    struct arena *arena = fixer->store->arena;

    for (size_t i = 0; i < fixer->request->targets.count; i++) {
        const struct target_release *release = target_find(arena, fixer->request->targets.items[i]);
        const struct target_facts *facts = target_version_facts(arena, release);
        struct progress progress = {0};

        mend_imports(fixer, facts);
        if (!mend_opset(fixer, release))
            return;
        for (int round = 0; round < MOST_ROUNDS && run_round(fixer, release, &progress); round++)
            continue;
        mend_ir_version(fixer, facts);
    }
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->targets.count;
}

const struct pass pass_target = {"target", STAGE_TARGET, is_wanted, mend_for_targets};
