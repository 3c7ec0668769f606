#include "lint/lint.h"

#include "base/limits.h"
#include "model/fit.h"

#include <stdlib.h>

struct lint_shared {
    void *(*compute)(struct lint *lint);
    void *result;
    struct lint_shared *next;
};

struct finding *lint_report(struct lint *lint, struct place place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct finding *finding = findings_vadd(&lint->findings, FAULT_NONE, place, format, arguments);
    va_end(arguments);
    finding->rule = lint->rule;
    return finding;
}

const struct fact *lint_fact(const struct lint *lint, const struct value *value)
{
    return inference_fact(lint->inference, value);
}

void *lint_shared(struct lint *lint, void *(*compute)(struct lint *lint))
{
    for (struct lint_shared *known = lint->shared; known; known = known->next)
        if (known->compute == compute)
            return known->result;

    struct lint_shared *entry = NEW(lint->arena, struct lint_shared);
    entry->compute = compute;
    entry->result = compute(lint);
    entry->next = lint->shared;
    lint->shared = entry;
    return entry->result;
}

static void check_nodes(struct lint *lint, const char *op_type)
{
    for (const struct node *node = model_nodes_of(lint->model, op_type); node;
         node = node->next_of_op)
        if (node->op->status == NODE_OPERATOR && !node->is_misfit && !node_is_ahead(node))
            lint->rule->check_node(lint, node);
}

/* Most rules only name a kind of fault. */
static bool has_checks(const struct rule *rule)
{
    return rule->check_model || rule->check_graph || rule->check_node;
}

static void run_checks(struct lint *lint)
{
    const struct rule *rule = lint->rule;
    const struct model *model = lint->model;

    arena_poll(lint->arena);
    if (rule->check_model)
        rule->check_model(lint);
    for (uint32_t i = 0; rule->check_graph && i < model->n_graphs; i++)
        rule->check_graph(lint, model->graphs[i]);
    for (const char *const *op = rule->ops; op && *op; op++)
        check_nodes(lint, *op);
    for (uint32_t i = 0; rule->traits && i < model->n_op_types; i++)
        if (model->op_type_traits[i] & rule->traits)
            check_nodes(lint, model->op_types[i]->text);
}

static enum severity own_severity(const struct finding *finding)
{
    return finding->severity ? finding->severity : finding->rule->severity;
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = *(struct finding *const *)left, *b = *(struct finding *const *)right;

    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a->span.offset != b->span.offset)
        return a->span.offset < b->span.offset ? -1 : 1;
    if (a->rule != b->rule)
        return strcmp(a->rule->name, b->rule->name);
    return strcmp(a->message, b->message);
}

static void limit_findings(const struct findings *findings)
{
    if (findings->count <= LIMIT_FINDINGS)
        return;

    const struct finding *last = findings->items[findings->count - 1];
    arena_refuse(findings->arena, REFUSAL_LIMIT,
                 "the model has more than the limit of %s findings; one is [%s] %s",
                 text_of_count(findings->arena, LIMIT_FINDINGS), last->rule->name, last->message);
}

static void sort_findings(struct findings *findings)
{
    if (findings->count)
        qsort(findings->items, findings->count, sizeof *findings->items, compare_findings);
}

/* Gives a finding its severity, and says whether it stays. */
static bool admit(struct lint *lint, struct finding *finding, struct rule_setting setting)
{
    bool is_dropped = lint_is_suppressed(lint->settings, finding);

    finding->severity = setting.severity ? setting.severity : own_severity(finding);
    lint->n_suppressed += is_dropped;
    return !is_dropped;
}

/* How the faults of one kind are reported. */
struct outlet {
    const struct rule *rule;
    struct rule_setting setting;
    bool is_vital; /* Its errors stand, whatever the settings. */
};

static void take_faults(struct lint *lint, const struct outlet *outlets,
                        const struct findings *faults)
{
    for (size_t i = 0; i < faults->count; i++) {
        const struct outlet *outlet = &outlets[faults->items[i]->fault];
        const struct node *node = faults->items[i]->node;

        if (!outlet->rule || (outlet->setting.is_off && !outlet->is_vital))
            continue;
        /* A newer opset than the tables know may allow what its predecessor forbade. */
        if (faults != &lint->model->faults && node && node_is_ahead(node))
            continue;
        if (outlet->rule->is_explained && outlet->rule->is_explained(lint, faults->items[i]))
            continue;

        /* A copy, since the same inference may be linted again under other settings. */
        struct finding *copy = arena_copy(lint->arena, faults->items[i], 1, sizeof *copy);
        copy->rule = outlet->rule;
        copy->severity = own_severity(copy);
        if ((outlet->is_vital && copy->severity == SEVERITY_ERROR) ||
            (!outlet->setting.is_off && admit(lint, copy, outlet->setting)))
            *PUSH(lint->arena, lint->findings.items, lint->findings.count) = copy;
    }
}

static void finish(struct lint *lint, const struct outlet *outlets)
{
    take_faults(lint, outlets, &lint->model->faults);
    if (lint->inference)
        take_faults(lint, outlets, &lint->inference->faults);
    limit_findings(&lint->findings);
    sort_findings(&lint->findings);
}

static void run_rule(struct lint *lint, struct rule_setting setting)
{
    struct findings *findings = &lint->findings;
    size_t n_kept = findings->count;

    run_checks(lint);
    for (size_t i = n_kept; i < findings->count; i++)
        if (admit(lint, findings->items[i], setting))
            findings->items[n_kept++] = findings->items[i];
    findings->count = n_kept;
    limit_findings(findings);
}

/* Whether some stored data could not be read, and a rule that is on would have used it. */
static bool lacks_data(const struct lint *lint, const struct outlet *outlets)
{
    const struct model *model = lint->model;
    bool uses_sizes = false;

    if (!model->faults.count || lint->settings->skip_weights)
        return false;
    for (enum fault fault = FAULT_NONE; fault < FAULT_COUNT; fault++)
        uses_sizes |= fault_has(fault, FAULT_OF_SIZES) && outlets[fault].rule &&
                      !outlets[fault].setting.is_off;
    for (uint32_t i = 0; uses_sizes && i < model->n_tensors; i++) {
        const struct tensor *tensor = model->tensors[i];

        if (!tensor->is_readable && dtype_is_integer(tensor->dtype) &&
            tensor->count <= LIMIT_TRACKED_ELEMENTS)
            return true;
    }
    return weights_were_missed(lint->weights);
}

void lint_run(struct lint *lint, const struct rule *const *rules)
{
    struct outlet outlets[FAULT_COUNT] = {0};
    bool is_loaded = lint->model->graph;

    lint->findings.arena = lint->arena;
    for (; (lint->rule = *rules); rules++) {
        struct rule_setting setting = lint_setting(lint->settings, lint->rule);

        if (lint->rule->fault)
            outlets[lint->rule->fault] = (struct outlet){lint->rule, setting, !is_loaded};
        if (is_loaded && !setting.is_off && has_checks(lint->rule))
            run_rule(lint, setting);
    }
    /* What could not be read must not pass for clean because of the choice of rules. */
    if (is_loaded && lacks_data(lint, outlets))
        for (enum fault fault = FAULT_EXTERNAL_DATA_LOCATION; fault <= FAULT_TENSOR_STORAGE;
             fault++)
            outlets[fault].is_vital = true;
    finish(lint, outlets);
}

void lint_faults(struct lint *lint, const struct rule *const *rules)
{
    struct outlet outlets[FAULT_COUNT] = {0};

    lint->findings.arena = lint->arena;
    for (; *rules; rules++)
        if ((*rules)->fault)
            outlets[(*rules)->fault] = (struct outlet){*rules, {.is_off = true}, true};
    finish(lint, outlets);
}
