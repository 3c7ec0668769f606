/* Names and entries that are given twice. */
#include "fix/repairs.h"
#include "format/compare.h"
#include "format/source.h"

bool spans_are_equal(struct lint *lint, struct span a, struct span b)
{
    uint8_t first[4096], second[sizeof first];

    for (uint32_t done = 0, size; a.length == b.length && done < a.length; done += size) {
        size = MIN(a.length - done, (uint32_t)sizeof first);
        source_read(lint->arena, lint->model->source, a.offset + done, first, size);
        source_read(lint->arena, lint->model->source, b.offset + done, second, size);
        if (memcmp(first, second, size) != 0)
            return false;
    }
    return a.length == b.length;
}

static const struct value *first_definition(const struct value *value)
{
    return value && value->redefines && value->redefines->graph == value->graph ? value->redefines
                                                                                : NULL;
}

static enum safety is_same_initializer(struct lint *lint, const struct finding *finding)
{
    const struct tensor *repeat = finding->subject.tensor;
    const struct value *first = repeat ? first_definition(repeat->value) : NULL;

    if (!first || !first->initializer)
        return REPAIR_NONE;

    struct arena *scratch = arena_scratch(lint->arena);
    bool is_same = payload_equal(scratch, first->initializer, repeat);
    arena_free(scratch);
    return safe_if(is_same);
}

static void remove_initializer(struct fixer *fixer, const struct finding *finding)
{
    edit_remove_stored(fixer->edit, finding->subject.tensor->value);
    fixer_log(fixer, "removed a repeat of initializer '%s'", finding->subject.tensor->name->text);
}

/* The position in `graph` of the node that is, or holds, the reader. */
static uint32_t position_of(const struct graph *graph, const struct node *reader)
{
    const struct node *node = enclosing_node(graph, reader);

    return node ? node->index : graph->n_nodes;
}

/* Read as a program is, in order, each use means the latest definition before it. */
static bool reads_in_order(const struct value *first)
{
    for (uint32_t i = 0; first->producer && i < first->n_uses; i++)
        if (position_of(first->graph, first->uses[i].node) <= first->producer->index)
            return false;
    return !(first->input && first->output && !first->graph->owner) && first->graph->is_sorted;
}

static enum safety can_tell_apart(struct lint *lint, const struct finding *finding)
{
    const struct value *value = finding->subject.value, *first = first_definition(value);

    if (value && value->producer)
        return safe_if(!first || (first->producer != value->producer && reads_in_order(first)));
    return safe_if(first && first->input && value->input && value->graph == lint->model->graph &&
                   types_are_same(first->input->type, value->input->type));
}

/* Findings come in the order of the file, so each takes over from the one before. */
static void rename_definition(struct fixer *fixer, const struct value *value)
{
    struct edit *edit = fixer->edit;
    const struct value *first = first_definition(value);

    edit_rename(edit, value, edit_fresh_name(edit, value->name->text));
    for (uint32_t i = 0; first && i < first->n_uses; i++)
        if (position_of(value->graph, first->uses[i].node) > value->producer->index)
            edit_set_input(edit, first->uses[i].node, first->uses[i].slot, value);
    for (uint32_t i = 0; first && first->output && i < value->graph->n_outputs; i++)
        if (value->graph->outputs[i].value == first)
            edit_redirect(edit, &value->graph->outputs[i], value);
    /* It may describe either. */
    if (first && first->info)
        edit_undeclare(edit, first->info);
    fixer_log(fixer, "told the '%s' of %s from the earlier one", value->name->text,
              node_label(fixer->arena, value->producer));
}

static void tell_apart(struct fixer *fixer, const struct finding *finding)
{
    const struct value *value = finding->subject.value;

    if (value->producer) {
        rename_definition(fixer, value);
        return;
    }
    edit_undeclare(fixer->edit, value->input);
    fixer_log(fixer, "removed a repeat of input '%s'", value->name->text);
}

static enum safety is_same_function(struct lint *lint, const struct finding *finding)
{
    const struct function *repeat =
        finding->subject.graph ? finding->subject.graph->function : NULL;

    for (uint32_t i = 0; repeat && lint->model->functions[i] != repeat; i++)
        if (lint->model->functions[i]->name == repeat->name &&
            spans_are_equal(lint, lint->model->functions[i]->span, repeat->span))
            return REPAIR_SAFE;
    return REPAIR_NONE;
}

static void remove_function(struct fixer *fixer, const struct finding *finding)
{
    edit_remove_function(fixer->edit, finding->subject.graph->function);
    fixer_log(fixer, "removed a repeat of %s", scope_label(fixer->arena, finding->subject.graph));
}

/* By the id of a key: its last entry, and whether all its entries agree. */
struct key_use {
    const struct property *last;
    bool differs;
};

static void *gather_keys(struct lint *lint)
{
    const struct model *model = lint->model;
    struct key_use *uses = NEW_ARRAY(lint->arena, struct key_use, model->names.count);

    for (uint32_t i = 0; i < model->n_metadata; i++) {
        struct key_use *use = &uses[model->metadata[i].key->id];

        use->differs |= use->last && use->last->value != model->metadata[i].value;
        use->last = &model->metadata[i];
    }
    return uses;
}

static enum safety can_keep_entry(struct lint *lint, const struct finding *finding)
{
    const struct key_use *uses = lint_shared(lint, gather_keys);
    const struct property *entry = finding->subject.property;

    if (!entry || strlen(entry->key->text) != entry->key->length ||
        strlen(uses[entry->key->id].last->value->text) != uses[entry->key->id].last->value->length)
        return REPAIR_NONE;
    return uses[entry->key->id].differs ? REPAIR_UNSAFE : REPAIR_SAFE;
}

static void keep_last_entry(struct fixer *fixer, const struct finding *finding)
{
    const struct key_use *uses = lint_shared(fixer->lint, gather_keys);
    const struct property *last = uses[finding->subject.property->key->id].last;

    if (!fixer_first_visit(fixer, last))
        return;
    edit_set_metadata(fixer->edit, last->key->text, last->value->text);
    fixer_log(fixer, "kept one metadata entry '%s'", last->key->text);
    if (finding->has_unsafe_fix)
        fixer_assume(fixer, "the last value was meant");
}

const struct repair repair_duplicate_initializer = {is_same_initializer, remove_initializer, true};
const struct repair repair_duplicate_definition = {can_tell_apart, tell_apart, true};
const struct repair repair_duplicate_function = {is_same_function, remove_function, true};
const struct repair repair_duplicate_metadata_key = {can_keep_entry, keep_last_entry, true};
