#include "scramble.h"

#include "edit/edit.h"
#include "format/load.h"
#include "model/unused.h"

struct scrambler {
    struct edit *edit;
    struct store *store;
    struct model *model;
    struct dice *dice;
};

static void clone_node(struct scrambler *scrambler, const struct node *node)
{
    struct edit *edit = scrambler->edit;
    const struct node *clone =
        edit_add(edit, node->graph, node, node->op->type->text, inputs_of(node), NO_VALUES);
    struct values outputs = outputs_of(node);

    edit_set_op(edit, clone, node->op->domain->text, node->op->type->text);
    for (uint32_t i = 0; i < node->n_attrs; i++)
        edit_set_attr(edit, clone, node->attrs[i].name->text, &node->attrs[i]);
    edit_set_outputs(edit, clone, outputs);
}

static void inline_body(struct scrambler *scrambler, const struct node *node,
                        const struct graph *body, struct values inputs)
{
    struct values results = edit_inline(scrambler->edit, node, body, inputs);

    for (uint32_t i = 0; i < MIN(results.count, node->n_outputs); i++)
        if (node->outputs[i] && results.items[i])
            edit_replace(scrambler->edit, node->outputs[i], results.items[i]);
}

static void open_up(struct scrambler *scrambler, const struct node *node)
{
    const struct attr *branch = node_attr(node, "then_branch");

    if (node->op->callee && !node->is_misfit && node->n_inputs == node->op->callee->body->n_inputs)
        inline_body(scrambler, node, node->op->callee->body, inputs_of(node));
    else if (attr_holds(branch, ATTR_GRAPH) && !branch->graphs[0]->n_inputs)
        inline_body(scrambler, node, branch->graphs[0], NO_VALUES);
}

static void store_again(struct scrambler *scrambler, const struct node *node,
                        const struct value *input)
{
    const struct tensor *tensor = value_tensor(input);

    if (!tensor || !tensor->is_readable || tensor->dtype == DTYPE_STRING)
        return;
    tensor = store_view(scrambler->store, scrambler->model->arena, layout_as(tensor, tensor->dtype),
                        tensor);
    edit_set_input(scrambler->edit, node, 0,
                   edit_constant(scrambler->edit, node->graph, input->name->text, tensor));
}

static void change(struct scrambler *scrambler, const struct node *node)
{
    struct edit *edit = scrambler->edit;
    const struct value *input = node_input(node, 0), *output = node_output(node, 0);
    size_t choice = dice_roll(scrambler->dice, 8);

    if (choice == 0)
        clone_node(scrambler, node);
    else if (choice < 3)
        open_up(scrambler, node);
    else if (!input || !output)
        return;
    else if (choice == 3)
        edit_replace(edit, output, input);
    else if (choice == 4)
        edit_replace(edit, output, edit_op(edit, node, "Identity", VALUES(output)));
    else if (choice == 5)
        store_again(scrambler, node, input);
    else if (choice == 6)
        edit_set_input(edit, node, 0, edit_op(edit, node, "Identity", VALUES(input)));
    else
        edit_add(edit, node->graph, node, "Identity", VALUES(edit_detach(edit, node, 0)),
                 VALUES(output));
}

static bool is_sound(const struct model *model)
{
    for (uint32_t i = 0; i < model->n_graphs; i++) {
        const struct graph *graph = model->graphs[i];

        for (uint32_t k = 0; k < graph->n_values; k++)
            if (!graph->values[k]->name->length)
                return false;
        if (!graph->is_sorted)
            return false;
    }
    return !model->has_broken_links;
}

static bool has_same_outputs(const struct graph *a, const struct graph *b)
{
    for (uint32_t i = 0; a->n_outputs == b->n_outputs && i < a->n_outputs; i++)
        if (!same_text(a->outputs[i].name->text, b->outputs[i].name->text))
            return false;
    return a->n_outputs == b->n_outputs;
}

static struct model *load(struct arena *arena, struct source *source)
{
    struct dependencies *files = NEW(arena, struct dependencies);

    files->arena = arena;
    return model_load_source(arena, "model.onnx", source, files);
}

const char *scramble(struct dice *dice, const void *bytes, size_t length)
{
    struct arena *arena = dice->arena;
    struct source source = {.path = "", .fd = -1, .bytes = bytes, .size = length};
    struct model *model = load(arena, &source);

    if (!model->graph)
        return NULL;

    struct store *store = store_open(arena);
    struct scrambler scrambler = {edit_begin(model, store), store, model, dice};
    struct pieces *draft = pieces_new(arena);

    for (size_t n = 1 + dice_roll(dice, 12); n > 0; n--) {
        const struct graph *graph = model->graphs[dice_roll(dice, model->n_graphs)];

        if (graph->n_nodes)
            change(&scrambler,
                   edit_now(scrambler.edit, graph->nodes[dice_roll(dice, graph->n_nodes)]));
    }
    edit_finish(scrambler.edit, draft);

    struct model *result = load(arena, pieces_source(draft));
    if (!result->graph)
        return "the result cannot be loaded";
    if (is_sound(model) && !is_sound(result))
        return "the result has a name that is undefined, defined twice or read too early";
    if (is_sound(model) && !has_same_outputs(model->graph, result->graph))
        return "an output has another name";
    return NULL;
}
