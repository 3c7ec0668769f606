#include "rules/common/breaches.h"
#include "targets/partition.h"

static const char *const verdict_words[] = {
    [VERDICT_NO] = "is unlikely to be faster than the CPU",
    [VERDICT_MAYBE] = "may be faster than the CPU",
    [VERDICT_YES] = "should be faster than the CPU",
};

static const char *share_text(struct arena *arena, struct partitioning estimate)
{
    return arena_printf(arena, "%u of %u node%s (%u%%) in %u partition%s", estimate.n_supported,
                        estimate.n_nodes, plural(estimate.n_nodes),
                        (unsigned)((uint64_t)estimate.n_supported * 100 / estimate.n_nodes),
                        estimate.n_partitions, plural(estimate.n_partitions));
}

static void check_target(struct lint *lint, const struct evaluation *evaluation)
{
    if (!evaluation->facts->n_verdicts)
        return;

    struct partitioning fixed;
    struct partitioning as_is = estimate_partitions(lint->arena, evaluation, &fixed);
    if (!as_is.n_nodes)
        return;

    struct finding *finding =
        lint_report(lint, AT_MODEL, "%s would take %s, and %s", evaluation->release->label,
                    share_text(lint->arena, as_is), verdict_words[as_is.verdict]);
    if (fixed.n_supported > as_is.n_supported)
        finding_note(finding, "with fixed input sizes it would take %s, and %s",
                     share_text(lint->arena, fixed), verdict_words[fixed.verdict]);
    if (fixed.verdict > as_is.verdict)
        finding_help(finding,
                     "Fix the input sizes: `onnxlint-client fix --input-shape` writes them in.");
    else if (as_is.verdict == VERDICT_YES)
        finding_help(finding, "This is an estimate. Measure on the device.");
    if (as_is.verdict == VERDICT_NO)
        finding->severity = SEVERITY_WARNING;
}

static void check_model(struct lint *lint)
{
    each_evaluation(lint, check_target);
}

const struct rule rule_target_partitions = {
    .name = "target-partitions",
    .severity = SEVERITY_NOTE,
    .summary = "With --target nnapi or coreml: how much of the model the accelerator would take, "
               "and in how many pieces.",
    .why = "Beyond one or two pieces, the hand-overs usually cost more than the accelerator saves. "
           "That verdict is a warning.",
    .help = "Remove the causes that target-fallback lists, or use the CPU provider. Measure on the "
            "device.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    a = Relu(x)\n"
               "    b = Erf(a)\n"
               "    y = Relu(b)\n"
               "}\n",
    .example_options = "--target nnapi",
    .check_model = check_model,
};
