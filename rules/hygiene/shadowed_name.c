#include "fix/fixer.h"

/* The values that have the name of some subgraph's input, by their graph and name. */
struct namesakes {
    struct names keys;
    const struct value **values; /* By id in `keys`. */
    size_t count;
};

static const struct value **namesake(struct lint *lint, struct namesakes *all,
                                     const struct graph *graph, const struct name *name)
{
    const uint32_t key[] = {graph->id, name->id};
    uint32_t id = names_intern(&all->keys, key, sizeof key)->id;

    return ITEM_FOR_ID(lint->arena, all->values, all->count, id);
}

static void *find_namesakes(struct lint *lint)
{
    const struct model *model = lint->model;
    struct namesakes *all = NEW(lint->arena, struct namesakes);
    bool *is_input = NEW_ARRAY(lint->arena, bool, model->names.count);

    all->keys.arena = lint->arena;
    for (uint32_t i = 0; i < model->n_graphs; i++)
        for (uint32_t k = 0; model->graphs[i]->owner && k < model->graphs[i]->n_inputs; k++)
            is_input[model->graphs[i]->inputs[k].name->id] = true;
    for (uint32_t i = 0; i < model->n_graphs; i++) {
        for (uint32_t k = 0; k < model->graphs[i]->n_values; k++) {
            const struct value *value = model->graphs[i]->values[k];

            if (is_input[value->name->id] && value->name->length && !value->is_undefined)
                *namesake(lint, all, value->graph, value->name) = value;
        }
    }
    return all;
}

/* What the name would mean without the input. The holder's own outputs come too late for that. */
static const struct value *hidden_by(struct lint *lint, const struct value *input)
{
    struct namesakes *all = lint_shared(lint, find_namesakes);

    for (const struct node *holder = input->graph->owner; holder; holder = holder->graph->owner) {
        const struct value *outer = *namesake(lint, all, holder->graph, input->name);

        if (outer && (!outer->producer || outer->producer->index < holder->index))
            return outer;
    }
    return NULL;
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    for (uint32_t i = 0; graph->owner && i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];
        const struct value *outer =
            input->value && !input->value->is_ambiguous ? hidden_by(lint, input->value) : NULL;

        if (outer)
            lint_report(lint,
                        (struct place){.node = graph->owner,
                                       .tensor = input->name,
                                       .span = input->span,
                                       .subject.value = input->value},
                        "input '%s' of %s hides the outer value of that name (%s)",
                        input->name->text, scope_label(lint->arena, graph),
                        value_origin(lint->arena, outer));
    }
}

static void mend(struct fixer *fixer, const struct finding *finding)
{
    const struct value *input = finding->subject.value;
    const struct name *name =
        edit_fresh_name(fixer->edit, arena_printf(fixer->arena, "%s_inner", input->name->text));

    edit_rename(fixer->edit, input, name);
    fixer_log(fixer, "renamed input '%s' of a subgraph to '%s'", input->name->text, name->text);
}

const struct rule rule_shadowed_name = {
    .name = "shadowed-name",
    .severity = SEVERITY_WARNING,
    .summary = "A subgraph's input has the name of a value of an enclosing graph.",
    .why = "The specification forbids it. ONNX Runtime takes the inner one, and some compilers "
           "refuse the model.",
    .help = "Rename the subgraph's input, and its readers within the subgraph.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (int64 n, float[4] state) => (float[4] y) {\n"
               "    y = Loop(n, , state) <body = step (int64 i, bool go, float[4] state)\n"
               "        => (bool again, float[4] next) {\n"
               "        again = Identity(go)\n"
               "        next = Tanh(state)\n"
               "    }>\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &(const struct repair){.mend = mend},
};
