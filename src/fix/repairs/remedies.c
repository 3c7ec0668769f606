/* Carries out the edit that a finding states. */
#include "fix/repairs.h"
#include "format/payload.h"

static int64_t count_of(const struct remedy *remedy)
{
    int64_t count = 1;

    for (int i = 0; i < remedy->rank; i++)
        if (remedy->dims[i] < 0 || !checked_mul(count, remedy->dims[i], &count))
            return -1;
    return count;
}

static bool can_reshape(struct lint *lint, const struct node *node, const struct remedy *remedy)
{
    enum { MOST_REPEATS = 1 << 16 };
    const struct tensor *tensor = fixed_tensor(lint->model, node_input(node, remedy->slot));
    int64_t count = count_of(remedy);

    if (!tensor || dtype_table[tensor->dtype].bits < 8)
        return false;
    return tensor->count == count || (tensor->count == 1 && count > 0 && count <= MOST_REPEATS);
}

static void reshape_input(struct fixer *fixer, const struct node *node, const struct remedy *remedy)
{
    const struct value *input = node->inputs[remedy->slot];
    const struct tensor *old = value_tensor(input), *tensor;
    struct layout layout = {old->dtype, remedy->rank, remedy->dims};

    if (old->count == count_of(remedy)) {
        tensor = store_view(fixer->store, fixer->arena, layout, old);
    } else {
        struct buffer bytes = {.arena = fixer->arena};
        _Alignas(16) uint8_t element[16];
        size_t size = payload_next(payload_open(fixer->arena, old), element, sizeof element);

        for (int64_t i = count_of(remedy); i > 0; i--)
            buffer_append(&bytes, element, size);
        tensor = store_bytes(fixer->store, fixer->arena, layout, bytes.data);
    }
    set_stored_input(fixer, node, remedy->slot, tensor);
    fixer_log(fixer, "gave %s '%s' in the shape %s", node_label(fixer->arena, node),
              input->name->text, text_of_ints(fixer->arena, remedy->dims, (size_t)remedy->rank));
}

/* An output keeps its name, so the value that was meant takes it. */
static void use_value(struct fixer *fixer, const struct value *undefined, const struct value *meant)
{
    edit_replace(fixer->edit, undefined, meant);
    fixer_log(fixer, "put '%s' in the place of '%s'", meant->name->text, undefined->name->text);
}

static enum safety judge(struct lint *lint, const struct finding *finding)
{
    const struct remedy *remedy = finding->remedy;
    enum safety safety = REPAIR_SAFE;

    /* What mends one call of a function may break another. */
    if (finding->called_from || (remedy->attribute && !finding->node))
        return REPAIR_NONE;
    /* Edits name an attribute by C text, which cannot hold a NUL as the model's name may. */
    if (remedy->kind == REMEDY_RENAME_ATTRIBUTE && !node_attr(finding->node, remedy->attribute))
        return REPAIR_NONE;
    if (remedy->kind == REMEDY_CONVERT_INPUT)
        safety = judge_conversion(lint, finding, node_input(finding->node, remedy->slot));
    else if (remedy->kind == REMEDY_CONVERT_VALUE)
        safety = judge_conversion(lint, finding, finding->subject.value);
    else if (remedy->kind == REMEDY_RESHAPE_INPUT)
        safety = safe_if(can_reshape(lint, finding->node, remedy));
    return safety && remedy->assumption ? REPAIR_UNSAFE : safety;
}

static void change_attribute(struct fixer *fixer, const struct node *node,
                             const struct remedy *remedy)
{
    const char *name = remedy->attribute, *label = node_label(fixer->arena, node);

    if (remedy->kind == REMEDY_SET_INT) {
        edit_set_int(fixer->edit, node, name, remedy->number);
        fixer_log(fixer, "set %s of %s to %" PRId64, name, label, remedy->number);
    } else if (remedy->kind == REMEDY_SET_TEXT) {
        edit_set_text(fixer->edit, node, name, remedy->text);
        fixer_log(fixer, "set %s of %s to '%s'", name, label, remedy->text);
    } else if (remedy->kind == REMEDY_RENAME_ATTRIBUTE) {
        edit_set_attr(fixer->edit, node, remedy->text, node_attr(node, name));
        edit_remove_attr(fixer->edit, node, name);
        fixer_log(fixer, "renamed attribute '%s' of %s to '%s'", name, label, remedy->text);
    } else {
        edit_remove_attr(fixer->edit, node, name);
        fixer_log(fixer, "removed attribute '%s' of %s", name, label);
    }
}

void follow_remedy(struct fixer *fixer, const struct finding *finding, const struct remedy *remedy)
{
    if (remedy->attribute)
        change_attribute(fixer, finding->node, remedy);
    else if (remedy->kind == REMEDY_RESHAPE_INPUT)
        reshape_input(fixer, finding->node, remedy);
    else if (remedy->kind == REMEDY_USE_VALUE)
        use_value(fixer, finding->subject.value, remedy->value);
    else
        make_conversion(fixer, finding);
    if (remedy->assumption)
        fixer_assume(fixer, "%s", remedy->assumption);
}

static void mend(struct fixer *fixer, const struct finding *finding)
{
    enum remedy_kind kind = finding->remedy->kind;

    if (kind == REMEDY_USE_VALUE || (kind == REMEDY_CONVERT_VALUE && !finding->node) ||
        (finding->node && fixer_claim(fixer, finding->node)))
        follow_remedy(fixer, finding, finding->remedy);
}

const struct repair repair_by_remedy = {judge, mend, false};

void set_stored_input(struct fixer *fixer, const struct node *node, uint32_t slot,
                      const struct tensor *tensor)
{
    const struct value *old = node->inputs[slot];
    const struct value *value = edit_constant(fixer->edit, old->graph, old->name->text, tensor);

    /* Replacing it outright hands its name on. */
    if (old->n_uses == 1 && !old->is_returned)
        edit_replace(fixer->edit, old, value);
    else
        edit_set_input(fixer->edit, node, slot, value);
}
