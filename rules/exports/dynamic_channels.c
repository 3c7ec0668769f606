#include "rules/common/causes.h"
#include "sizes/words.h"

static void check_model(struct lint *lint)
{
    const struct causes *causes = lint_causes(lint);
    const struct inference *plain = causes->flow->inference;
    int axis;

    for (size_t i = 0; i < causes->count; i++) {
        if (causes->items[i].kind != CAUSE_CHANNELS)
            continue;

        const struct declaration *input = input_with_symbol(plain, i, &axis);
        struct finding *finding = lint_report(
            lint, at_span(input->span, input->name),
            "axis %d of input '%s' is named '%s', but it holds the channels and can only be %s",
            axis, input->name->text, dim_symbol_at(plain->pool, i)->label,
            set_members_text(lint->arena, &causes->sizes->symbols[i].set));
        finding_note(finding, "'%s' is %s, and %s reads it as [batch, channels, ...]",
                     input->name->text, type_text(lint->arena, input->type),
                     node_label(lint->arena, causes->items[i].convolution));
    }
}

const struct rule rule_dynamic_channels = {
    .name = "dynamic-channels",
    .severity = SEVERITY_WARNING,
    .summary = "A convolution's channel axis is dynamic, while an axis after it is fixed.",
    .why = "The dynamic axes were written for channels last, so the side that was meant to vary "
           "cannot.",
    .help = "Export again with dynamic_axes for channels first, as in {0: 'batch', 2: 'height', 3: "
            "'width'}. `fix --input-shape x=batch,3,height,width` does the same to the file.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[batch,height,width,8] x) => (float[batch,1,width,8] y)\n"
               "  <float[1,3,1,1] w = {1, 2, 3}> {\n"
               "  y = Conv(x, w)\n"
               "}\n",
    .check_model = check_model,
};
