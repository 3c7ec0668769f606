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
    return value && value->extra->redefines && value->extra->redefines->graph == value->graph
               ? value->extra->redefines
               : NULL;
}

static enum safety is_same_initializer(struct lint *lint, const struct finding *finding)
{
    const struct tensor *repeat = finding->subject.tensor;
    const struct value *first = repeat ? first_definition(repeat->value) : NULL;

    if (!first || !first->extra->initializer)
        return REPAIR_NONE;

    struct arena *scratch = arena_scratch(lint->arena);
    bool is_same = payload_equal(scratch, first->extra->initializer, repeat);
    arena_free(scratch);
    return safe_if(is_same);
}

static void remove_initializer(struct fixer *fixer, const struct finding *finding)
{
    edit_remove_stored(fixer->edit, finding->subject.tensor->value);
    fixer_log(fixer, "removed a repeat of initializer '%s'", finding->subject.tensor->name->text);
}

/* The definitions that one name has in one graph, in order. All its uses are linked to the first.
 */
struct series {
    const struct value **values;
    uint32_t count;
    enum safety safety;
};

/* Read as a program is, a use means the latest definition before it. -1 if there is none. */
static int64_t definition_for(const struct series *series, const struct node *reader)
{
    const struct graph *graph = series->values[0]->graph;
    const struct node *holder = enclosing_node(graph, reader);
    uint32_t position = holder ? holder->index : graph->n_nodes, low = 0, high = series->count;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const struct node *producer = series->values[middle]->producer;

        if (!producer || producer->index < position)
            low = middle + 1;
        else
            high = middle;
    }
    return (int64_t)low - 1;
}

static uint32_t count_returns(const struct value *value)
{
    uint32_t count = 0;

    for (uint32_t i = 0; value->extra->output && i < value->graph->n_outputs; i++)
        count += value->graph->outputs[i].value == value;
    return count;
}

/* A definition that nothing reads before the next may be the one that was meant. */
static enum safety judge_series(struct arena *arena, const struct series *series)
{
    const struct value *first = series->values[0];
    bool *is_read = NEW_ARRAY(arena, bool, series->count);

    if (!first->graph->is_sorted || count_returns(first) > 1 ||
        (first->extra->input && first->extra->output))
        return REPAIR_NONE;
    for (uint32_t i = 1; i < series->count; i++)
        if (!series->values[i]->producer ||
            series->values[i]->producer == series->values[i - 1]->producer)
            return REPAIR_NONE;
    for (uint32_t i = 0; i < first->n_uses; i++) {
        int64_t index = definition_for(series, first->uses[i].node);

        if (index < 0)
            return REPAIR_NONE;
        is_read[index] = true;
    }
    for (uint32_t i = 0; i + 1 < series->count; i++)
        if (!is_read[i])
            return REPAIR_UNSAFE;
    return REPAIR_SAFE;
}

/* By the id of the first definition. */
static void *gather_series(struct lint *lint)
{
    const struct model *model = lint->model;
    struct series *all = NEW_ARRAY(lint->arena, struct series, model->n_values);

    for (uint32_t i = 0; i < model->n_graphs; i++) {
        for (uint32_t k = 0; k < model->graphs[i]->n_values; k++) {
            const struct value *value = model->graphs[i]->values[k],
                               *first = first_definition(value);
            struct series *series = &all[(first ? first : value)->id];

            if (value->is_ambiguous)
                *PUSH(lint->arena, series->values, series->count) = value;
        }
    }
    for (uint32_t id = 0; id < model->n_values; id++)
        if (all[id].count > 1)
            all[id].safety = judge_series(lint->arena, &all[id]);
    return all;
}

static const struct series *series_of(struct lint *lint, const struct value *first)
{
    return (const struct series *)lint_shared(lint, gather_series) + first->id;
}

static enum safety can_tell_apart(struct lint *lint, const struct finding *finding)
{
    const struct value *value = finding->subject.value, *first = first_definition(value);

    if (value->producer)
        return first ? series_of(lint, first)->safety : REPAIR_SAFE;
    return safe_if(first && first->extra->input && value->extra->input &&
                   value->graph == lint->model->graph &&
                   types_are_same(first->extra->input->type, value->extra->input->type));
}

static void relink(struct edit *edit, const struct series *series)
{
    const struct value *first = series->values[0];

    for (uint32_t i = 0; i < first->n_uses; i++)
        edit_set_input(edit, first->uses[i].node, first->uses[i].slot,
                       series->values[definition_for(series, first->uses[i].node)]);
    if (first->extra->output)
        edit_redirect(edit, first->extra->output, series->values[series->count - 1]);
    /* It may describe any of them. */
    if (first->extra->info)
        edit_undeclare(edit, first->extra->info);
}

static void tell_apart(struct fixer *fixer, const struct finding *finding)
{
    const struct value *value = finding->subject.value, *first = first_definition(value);

    if (!value->producer) {
        edit_undeclare(fixer->edit, value->extra->input);
        fixer_log(fixer, "removed a repeat of input '%s'", value->name->text);
        return;
    }
    /* The whole series, even if some of its findings are suppressed. */
    if (first && fixer_first_visit(fixer, first)) {
        const struct series *series = series_of(fixer->lint, first);

        for (uint32_t i = 1; i < series->count; i++)
            edit_rename(fixer->edit, series->values[i],
                        edit_fresh_name(fixer->edit, value->name->text));
        relink(fixer->edit, series);
    } else if (!first) {
        edit_rename(fixer->edit, value, edit_fresh_name(fixer->edit, value->name->text));
    }
    fixer_log(fixer, "kept the '%s' of %s apart from the earlier one", value->name->text,
              node_label(fixer->arena, value->producer));
    if (finding->has_unsafe_fix)
        fixer_assume(fixer, "the later definition is the one meant");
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
