#include "fix/repairs.h"
#include "rules/common/declarations.h"
#include "rules/common/group.h"
#include "rules/common/links.h"

struct negatives {
    struct group group;
    const struct declaration *first;
    const char *role;
};

static void collect(struct lint *lint, const struct graph *graph,
                    const struct declaration *declaration, const char *role, void *data)
{
    struct negatives *found = data;

    (void)lint;
    for (const struct type *type = declaration->type; type; type = type->element) {
        for (int axis = 0; axis < type->rank; axis++) {
            if (!type->dims[axis].has_value || type->dims[axis].value >= 0)
                continue;
            if (!found->first)
                *found = (struct negatives){.first = declaration, .role = role};
            group_add(&found->group, at_declaration(graph, declaration));
            return;
        }
    }
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    struct negatives found = {0};

    each_declaration(lint, graph, collect, &found);
    if (!found.first)
        return;

    struct finding *finding =
        lint_report(lint, found.group.place, "%s '%s' is declared with a negative size: %s",
                    found.role, found.first->name->text, type_text(lint->arena, found.first->type));
    if (found.group.count > 1)
        finding_note(finding, "%zu declarations have one: %s", found.group.count,
                     group_text(lint->arena, &found.group));
    group_attach(finding, &found.group);
}

const struct rule rule_negative_dim = {
    .name = "negative-dim",
    .severity = SEVERITY_WARNING,
    .summary = "A declared size is negative.",
    .why = "ONNX marks a free size with a name, not with -1. ONNX Runtime takes it as free, but "
           "onnx's inference does arithmetic with it.",
    .help = "Replace the number with a name (dim_param) such as \"batch\". Until then onnxlint "
            "takes it as free.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[-1,3] x) => (float[N,3] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_negative_dim,
};
