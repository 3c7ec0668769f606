#include "fix/dynamic/thaw.h"

#include "fix/dynamic/declare.h"
#include "fix/dynamic/sizes.h"
#include "lint/flow.h"

enum {
    FIRST_WITH_ARITHMETIC = 7,
    FIRST_WITH_EXPAND = 8,
    FIRST_WITH_COMPUTED_SLICE = 10,
    FIRST_WITH_RANGE = 11
};

struct thawing {
    struct fixer *fixer;
    struct edit *edit;
    const struct thaw *thaw;
    struct size_writer sizes;
};

struct obstacle thaw_edit_obstacle(const struct thaw *thaw, const bool *opened)
{
    struct obstacle obstacle = thaw_obstacle(thaw, opened);

    for (const struct frozen *frozen = thaw->items;
         frozen && frozen < thaw->items + thaw->count && !obstacle.reason; frozen++) {
        int needed = frozen->kind == FROZEN_COUNT    ? FIRST_WITH_RANGE
                     : frozen->kind == FROZEN_TABLE  ? FIRST_WITH_COMPUTED_SLICE
                     : frozen->kind == FROZEN_REPEAT ? FIRST_WITH_EXPAND
                                                     : FIRST_WITH_ARITHMETIC;

        if (!frozen_is_mendable(frozen) || frozen->kind == FROZEN_WINDOW)
            continue;
        if (frozen->node->op->opset < needed && op_is_of_default_domain(frozen->node->op))
            obstacle = (struct obstacle){
                frozen->node,
                arena_printf(thaw->inference->arena,
                             "that needs opset %d; convert with --opset first", needed)};
        else if (!size_can_be_written(thaw->inference, frozen->size))
            obstacle = (struct obstacle){
                frozen->node, arena_printf(thaw->inference->arena,
                                           "%s cannot be computed with the operators at hand",
                                           dim_text(thaw->inference->pool, frozen->size))};
    }
    return obstacle;
}

static const struct value *ints(struct thawing *t, const struct node *node, const int64_t *values,
                                int count)
{
    return edit_ints(t->edit, node->graph, values, (size_t)count);
}

static const struct value *entry_of(struct thawing *t, const struct node *node,
                                    const struct value *list, int64_t index)
{
    const struct value *position = ints(t, node, &index, 1);

    return edit_op(t->edit, node, "Gather", VALUES(list, position));
}

/* A list of sizes. An unknown entry is taken from `old`. */
static const struct value *write_list(struct thawing *t, const struct node *node,
                                      const struct numbers *list, const struct value *old)
{
    const struct value *pieces[ARRAY_LEN(list->items)];
    int64_t run[ARRAY_LEN(list->items)];
    uint32_t count = 0;

    for (int i = 0; i < list->count;) {
        int length = 0;

        for (; i < list->count && dim_is_const(list->items[i]); i++)
            run[length++] = list->items[i].constant;
        if (length)
            pieces[count++] = ints(t, node, run, length);
        else if (dim_is_known(list->items[i]))
            pieces[count++] = size_write(&t->sizes, list->items[i++]);
        else
            pieces[count++] = entry_of(t, node, old, i++);
    }
    if (count == 1)
        return pieces[0];

    const struct value *joined = edit_op(t->edit, node, "Concat", (struct values){pieces, count});
    edit_set_int(t->edit, joined->producer, "axis", 0);
    return joined;
}

/* A shape that stays a constant suits more runtimes: 0 copies an axis, and -1 takes the rest. */
static void use_placeholders(struct thawing *t, const struct node *node, struct numbers *shape)
{
    const struct fact *data = inference_fact(t->thaw->inference, node->inputs[0]);
    const struct fact *result = inference_fact(t->thaw->inference, node->outputs[0]);
    int n_open = 0, last = 0;

    for (int i = 0; i < shape->count; i++) {
        if (!dim_is_const(shape->items[i]) && i < data->rank && result->rank == shape->count &&
            dim_same(result->dims[i], data->dims[i]))
            shape->items[i] = dim_const(0);
        if (!dim_is_const(shape->items[i]) || dim_is(shape->items[i], -1)) {
            n_open++;
            last = i;
        }
    }
    if (n_open == 1)
        shape->items[last] = dim_const(-1);
    edit_remove_attr(t->edit, node, "allowzero");
}

static const struct value *as_scalar(struct thawing *t, const struct node *node,
                                     const struct value *list)
{
    return edit_op(t->edit, node, "Gather", VALUES(list, edit_int(t->edit, node->graph, 0)));
}

static void write_entries(struct thawing *t, const struct node *node, uint32_t slot)
{
    const struct value *old = node->inputs[slot];
    const struct fact *fact = inference_fact(t->thaw->inference, old);
    struct numbers list;

    spot_numbers(&(struct spot){.inference = t->thaw->inference, .node = node}, slot, NULL, &list);
    for (int i = 0; i < list.count; i++)
        if (!dim_is_const(list.items[i]) &&
            (fact->dtype == DTYPE_INT64 || !size_can_be_written(t->thaw->inference, list.items[i])))
            list.items[i] = DIM_UNKNOWN;
    FOR_FROZEN_AT (frozen, t->thaw, node)
        if (frozen->slot == slot && frozen->kind == FROZEN_ENTRY && frozen->index < list.count)
            list.items[frozen->index] =
                dim_add(t->thaw->inference->pool, frozen->size, dim_const(frozen->first));
    if (node_is(node, "Reshape"))
        use_placeholders(t, node, &list);

    bool is_narrow = fact->dtype != DTYPE_INT64;
    const struct value *value =
        write_list(t, node, &list, is_narrow ? edit_cast(t->edit, node, old, DTYPE_INT64) : old);
    value = fact->rank ? value : as_scalar(t, node, value);
    edit_set_input(t->edit, node, slot,
                   is_narrow ? edit_cast(t->edit, node, value, fact->dtype) : value);
}

/* The numbers from `first` on, along one axis of a tensor whose other axes are 1. */
static const struct value *write_count(struct thawing *t, const struct frozen *frozen,
                                       const struct fact *fact)
{
    const struct node *node = frozen->node;
    struct dim end = dim_add(t->thaw->inference->pool, frozen->size, dim_const(frozen->first));
    const struct value *start = edit_int(t->edit, node->graph, frozen->first);
    const struct value *limit = as_scalar(t, node, size_write(&t->sizes, end));
    const struct value *line =
        edit_op(t->edit, node, "Range", VALUES(start, limit, edit_int(t->edit, node->graph, 1)));
    int64_t shape[FLOW_RANK];

    for (int i = 0; i < fact->rank; i++)
        shape[i] = i == frozen->index ? -1 : 1;
    if (fact->dtype != DTYPE_INT64)
        line = edit_cast(t->edit, node, line, fact->dtype);
    return fact->rank == 1
               ? line
               : edit_op(t->edit, node, "Reshape", VALUES(line, ints(t, node, shape, fact->rank)));
}

/* At a greater size the result is too short, so the node where the two sizes meet fails. */
static const struct value *write_cut(struct thawing *t, const struct frozen *frozen,
                                     const struct value *table)
{
    const struct node *node = frozen->node;
    const struct value *start = ints(t, node, &(int64_t){0}, 1);
    const struct value *end = size_write(&t->sizes, frozen->size);
    const struct value *axis = ints(t, node, &(int64_t){frozen->index}, 1);

    return edit_op(t->edit, node, "Slice", VALUES(table, start, end, axis));
}

static void write_operand(struct thawing *t, const struct node *node, uint32_t slot)
{
    const struct value *value = node->inputs[slot];
    const struct fact *fact = inference_fact(t->thaw->inference, value);
    struct numbers shape = {.count = fact->rank};
    bool is_counted = false, is_stretched = false;

    FOR_FROZEN_AT (frozen, t->thaw, node) {
        if (frozen->slot == slot && frozen->kind == FROZEN_COUNT) {
            value = write_count(t, frozen, fact);
            is_counted = true;
        }
    }
    for (int i = 0; i < fact->rank; i++)
        shape.items[i] = is_counted ? fact->dims[i] : dim_const(1);
    FOR_FROZEN_AT (frozen, t->thaw, node) {
        if (frozen->slot != slot || !frozen_is_mendable(frozen))
            continue;
        if (frozen->kind == FROZEN_TABLE) {
            value = write_cut(t, frozen, value);
            continue;
        }
        shape.items[frozen->index] = frozen->kind == FROZEN_COUNT ? dim_const(1) : frozen->size;
        if (!is_counted && frozen->traced > 1) {
            value =
                edit_op(t->edit, node, "Gather", VALUES(value, ints(t, node, &(int64_t){0}, 1)));
            edit_set_int(t->edit, value->producer, "axis", frozen->index);
        }
    }
    for (int i = 0; i < fact->rank; i++)
        is_stretched |= !dim_is(shape.items[i], 1);
    if (is_stretched)
        value = edit_op(t->edit, node, "Expand", VALUES(value, write_list(t, node, &shape, NULL)));
    edit_set_input(t->edit, node, slot, value);
}

static void make_global(struct thawing *t, const struct node *node)
{
    for (uint32_t i = 0; i < node->n_attrs; i++)
        edit_remove_attr(t->edit, node, node->attrs[i].name->text);
    edit_set_op(t->edit, node, "",
                node_is(node, "MaxPool") ? "GlobalMaxPool" : "GlobalAveragePool");
}

static bool is_first_of_operand(const struct thaw *thaw, const struct frozen *frozen)
{
    FOR_FROZEN_AT (other, thaw, frozen->node)
        if (other->slot == frozen->slot && frozen_is_mendable(other))
            return other == frozen;
    return false;
}

static void write_frozen(struct thawing *t, const struct frozen *frozen)
{
    struct fixer *fixer = t->fixer;
    const char *size = dim_text(t->thaw->inference->pool, frozen->size),
               *node = node_label(fixer->arena, frozen->node);
    bool is_first = is_first_of_operand(t->thaw, frozen);

    if (frozen->kind == FROZEN_WINDOW && is_first) {
        make_global(t, frozen->node);
        fixer_log(fixer, "made %s a global pool", node);
    } else if (frozen->kind == FROZEN_ENTRY) {
        if (is_first)
            write_entries(t, frozen->node, frozen->slot);
        fixer_log(fixer, "put %s in the place of %" PRId64 " at %s", size, frozen->traced, node);
    } else if (frozen->kind == FROZEN_TABLE) {
        if (is_first)
            write_operand(t, frozen->node, frozen->slot);
        fixer_log(fixer, "cut axis %d of '%s' to %s at %s, so %s can be at most %" PRId64,
                  frozen->index, frozen->holder->name->text, size, node, size, frozen->traced);
    } else if (frozen->kind != FROZEN_WINDOW) {
        if (is_first)
            write_operand(t, frozen->node, frozen->slot);
        fixer_log(fixer, "made '%s' %s to %s at %s", frozen->holder->name->text,
                  frozen->kind == FROZEN_COUNT ? "count up" : "repeat up", size, node);
    }
}

static bool thaw_cuts_table(const struct thaw *thaw)
{
    for (size_t i = 0; i < thaw->count; i++)
        if (thaw->items[i].kind == FROZEN_TABLE)
            return true;
    return false;
}

void thaw_edit(struct fixer *fixer, const struct thaw *thaw)
{
    struct thawing t = {.fixer = fixer, .edit = fixer->edit, .thaw = thaw};
    bool has_assumed = false;

    t.sizes = size_writer_start(fixer->edit, thaw->inference);
    for (size_t i = 0; i < thaw->count; i++) {
        if (!frozen_is_mendable(&thaw->items[i]))
            continue;
        write_frozen(&t, &thaw->items[i]);
        if (!has_assumed)
            fixer_assume(fixer,
                         "each stored size that has to equal an input's was traced from it, and no "
                         "other number in the model was worked out from that size%s",
                         thaw_cuts_table(thaw)
                             ? "; each table that is cut starts the same at any length, as "
                               "positions counted from the front and causal masks do"
                             : "");
        has_assumed = true;
    }
    declare_dynamic_sizes(fixer, thaw->inference);
}

static void *find_obstacle(struct lint *lint)
{
    struct obstacle obstacle = thaw_edit_obstacle(lint_flow(lint)->thaw, NULL);

    return arena_copy(lint->arena, &obstacle, 1, sizeof obstacle);
}

struct obstacle lint_thaw_obstacle(struct lint *lint)
{
    return *(const struct obstacle *)lint_shared(lint, find_obstacle);
}

static enum safety judge(struct lint *lint, const struct finding *finding)
{
    const struct thaw *thaw = lint_flow(lint)->thaw;
    const struct frozen *frozen = thaw ? thaw_item(thaw, thaw->first_at[finding->node->id]) : NULL;

    if (!frozen || !frozen_is_mendable(frozen))
        return REPAIR_NONE;
    return lint_thaw_obstacle(lint).reason ? REPAIR_NONE : REPAIR_UNSAFE;
}

static void mend(struct fixer *fixer, const struct finding *finding)
{
    const struct thaw *thaw = lint_flow(fixer->lint)->thaw;

    (void)finding;
    if (fixer_claim(fixer, thaw))
        thaw_edit(fixer, thaw);
}

const struct repair repair_traced_sizes = {.judge = judge, .mend = mend};
