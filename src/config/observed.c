#include "config/observed.h"

enum { OBSERVED_FORMAT = 1, MOST_OBSERVED_BYTES = 128 << 20 };

static double entry_real(const struct entry *entry, double fallback)
{
    if (entry->item && !cJSON_IsNumber(entry->item) && !cJSON_IsRaw(entry->item))
        entry_refuse(entry, "expected a number");
    return json_as_real(entry->item, fallback);
}

void read_input_ranges(struct stated *stated, const struct entry *object)
{
    FOR_MEMBERS (range, object) {
        double ends[2] = {0};
        size_t count = 0;

        FOR_ITEMS (end, &range)
            ends[count++ % 2] = entry_real(&end, 0);
        if (count != 2 || !(ends[0] <= ends[1]))
            entry_refuse(&range, "expected [lowest, highest]");
        *PUSH(object->arena, stated->inputs, stated->n_inputs) =
            (struct input_range){range.name, {ends[0], ends[1]}};
    }
}

static double member_real(const struct entry *object, const char *key, double fallback)
{
    struct entry member = entry_member(object, key);

    return entry_real(&member, fallback);
}

static struct observed_tensor read_tensor(const struct entry *entry)
{
    struct observed_tensor tensor = {
        .name = entry->name,
        .finite = {member_real(entry, "min", INFINITY), member_real(entry, "max", -INFINITY)},
        .smallest = member_flag(entry, "zero") ? 0 : member_real(entry, "smallest", INFINITY),
        .has_nan = member_flag(entry, "nan"),
        .has_positive_infinity = member_flag(entry, "positive_infinity"),
        .has_negative_infinity = member_flag(entry, "negative_infinity")};

    if (!cJSON_IsObject(entry->item) || tensor.smallest < 0 ||
        (tensor.finite.lo > tensor.finite.hi &&
         (isfinite(tensor.finite.lo) || isfinite(tensor.finite.hi))))
        entry_refuse(entry, "expected an object with 'min' no greater than 'max', or with neither");
    return tensor;
}

void read_observed(struct stated *stated, const struct entry *ranges,
                   struct dependencies *dependencies)
{
    struct entry root = *ranges;

    if (!ranges->item)
        return;
    if (cJSON_IsString(ranges->item))
        root = entry_of_file(dependencies, entry_text(ranges), MOST_OBSERVED_BYTES);
    if (!root.item)
        entry_refuse(&root, "there is no such file of ranges");

    struct entry format = entry_member(&root, "format"), tensors = entry_member(&root, "tensors");
    struct entry fingerprint = entry_member(&root, "fingerprint");
    if (entry_int(&format, OBSERVED_FORMAT) != OBSERVED_FORMAT)
        entry_refuse(&format, "this release reads only format %d", OBSERVED_FORMAT);
    if (!format.item || !tensors.item || !(stated->fingerprint = entry_text(&fingerprint)))
        entry_refuse(&root, "expected 'format', 'fingerprint' and 'tensors', as onnxlint.observe "
                            "saves them");
    FOR_MEMBERS (tensor, &tensors)
        *PUSH(root.arena, stated->observed, stated->n_observed) = read_tensor(&tensor);
}
