#include "fix/fixer.h"
#include "rules/common/declarations.h"

static bool types_conflict(const struct type *a, const struct type *b)
{
    if (!a || !b || !a->kind || !b->kind)
        return false;
    if (a->kind != b->kind || (a->dtype && b->dtype && a->dtype != b->dtype) ||
        (a->rank >= 0 && b->rank >= 0 && a->rank != b->rank))
        return true;
    for (int i = 0; i < MIN(a->rank, b->rank); i++)
        if (a->dims[i].has_value && b->dims[i].has_value && a->dims[i].value > 0 &&
            b->dims[i].value > 0 && a->dims[i].value != b->dims[i].value)
            return true;
    return types_conflict(a->element, b->element);
}

/* Inference judges the first declaration of each kind, so a later one is held to that. */
static void check_repeat(struct lint *lint, const struct graph *graph, const char *role,
                         const struct declaration *later, const struct declaration *first)
{
    if (!first || first == later || !types_conflict(first->type, later->type))
        return;

    struct finding *finding =
        lint_report(lint, at_declaration(graph, later),
                    "%s '%s' is declared twice: as %s, then as %s", role, later->name->text,
                    type_text(lint->arena, first->type), type_text(lint->arena, later->type));
    finding_note(finding, "it is %s", inference_text(lint->inference, later->value));
    if (first == later->value->extra->info)
        finding->severity = SEVERITY_WARNING;
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        if (graph->outputs[i].value && graph->outputs[i].value->graph == graph)
            check_repeat(lint, graph, "output", &graph->outputs[i],
                         graph->outputs[i].value->extra->output);
    for (uint32_t i = 0; i < graph->n_value_infos; i++)
        if (graph->value_infos[i].value && graph->value_infos[i].value->graph == graph)
            check_repeat(lint, graph, "value_info", &graph->value_infos[i],
                         graph->value_infos[i].value->extra->info);
}

static bool is_output(const struct declaration *later)
{
    const struct graph *graph = later->value->graph;

    return (uintptr_t)later - (uintptr_t)graph->outputs < graph->n_outputs * sizeof *later;
}

/* While the first is in dispute, the later one may be what is right. */
static enum safety judge(struct lint *lint, const struct finding *finding)
{
    const struct declaration *later = finding->subject.declaration;

    return safe_if(!is_output(later) || !inference_dispute(lint->inference, later->value));
}

static void mend(struct fixer *fixer, const struct finding *finding)
{
    const struct declaration *later = finding->subject.declaration;

    if (!fixer_claim(fixer, later))
        return;
    if (is_output(later)) {
        edit_retype(fixer->edit, later, later->value->extra->output->type);
        fixer_log(fixer, "gave the repeated output '%s' the type of its first entry",
                  later->name->text);
    } else {
        edit_undeclare(fixer->edit, later);
        fixer_log(fixer, "removed the repeated value_info '%s'", later->name->text);
    }
}

const struct rule rule_conflicting_declaration = {
    .name = "conflicting-declaration",
    .severity = SEVERITY_ERROR,
    .summary = "An output or a value_info entry is repeated with another type or shape.",
    .why = "Tools go by one entry or by the other, and onnx's full check refuses a wrong output.",
    .help = "Keep the entry that is true. A script that changes a declaration should replace it, "
            "not append another.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[n,1] x) => (float[n,1] y, float[n] y) {\n"
               "    y = Sigmoid(x)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &(const struct repair){judge, mend, false},
};
