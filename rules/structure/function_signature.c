#include "rules/common/links.h"
#include "rules/common/repeats.h"

static void check_function(struct lint *lint, const struct function *function)
{
    const struct graph *body = function->body;
    struct repeats *repeats = repeats_start(lint);

    if (!function->name->length)
        finding_help(lint_report(lint, at_span(function->span, NULL),
                                 "a function in domain '%s' has no name", function->domain->text),
                     "Name it as its calls do, or remove it.");
    for (uint32_t i = 0; i < body->n_outputs; i++) {
        const struct name *name = body->outputs[i].name;

        if (name->length && repeats_first(repeats, name, i) != i)
            finding_help(lint_report(lint, at_span(function->span, name),
                                     "%s lists output '%s' twice", scope_label(lint->arena, body),
                                     name->text),
                         "Pass the value through an Identity node for the second output.");
    }
    repeats = repeats_start(lint);
    for (uint32_t i = 0; i < function->n_attrs; i++)
        if (repeats_first(repeats, function->attrs[i].name, i) != i)
            lint_report(lint, at_span(function->span, NULL), "%s declares attribute '%s' twice",
                        scope_label(lint->arena, body), function->attrs[i].name->text);
}

static void check_model(struct lint *lint)
{
    for (uint32_t i = 0; i < lint->model->n_functions; i++)
        check_function(lint, lint->model->functions[i]);
}

const struct rule rule_function_signature = {
    .name = "function-signature",
    .severity = SEVERITY_ERROR,
    .summary = "A function has no name, or repeats an output or an attribute.",
    .why = "onnx.checker refuses the model.",
    .help = "Declare each attribute once, with a default or without.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21, \"local\" : 1]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y, z = local.f(x)\n"
               "}\n"
               "<domain: \"local\", opset_import: [\"\" : 21]>\n"
               "f (a) => (b, b) { b = Relu(a) }\n",
    .check_model = check_model,
};
