/* Payloads that are lists of varints, whose count and range show only when they are read. */
#include "format/load.h"
#include "format/load/loader.h"
#include "format/payload.h"

enum { COUNTING_CHUNK = 64 << 10 };

/*
 * Whether some varint that starts among the bytes may need more than `bits`, 8 or 16. The bits/8
 * bytes after them are read too. Overlong spellings of small numbers are taken for large.
 */
static bool may_exceed(const uint8_t *bytes, size_t length, unsigned bits)
{
    const uint64_t ones = 0x0101010101010101;
    size_t last = bits / 8, i = 0;
    uint64_t spare = 0x7f & 0x7fU << (bits - 7 * last), found = 0;

    /* The byte that holds the top bit has more, and all before it say that another follows. */
    for (uint64_t first, before, top; i + sizeof top <= length; i += sizeof top) {
        memcpy(&first, bytes + i, sizeof first);
        memcpy(&before, bytes + i + last - 1, sizeof before);
        memcpy(&top, bytes + i + last, sizeof top);
        found |= first & before & (((top & spare * ones) + 0x7f * ones) | top);
    }
    for (; i < length; i++)
        found |= bytes[i + last] & (spare | 0x80) ? bytes[i] & bytes[i + last - 1] : 0;
    return found & 0x80 * ones;
}

/* With `bits`, also sets `is_suspect` as may_exceed says. */
static uint64_t scan_varints(struct window *window, const struct tensor *tensor, unsigned bits,
                             bool *is_suspect)
{
    struct wire wire = wire_over_runs(window, tensor);
    uint64_t count = 0;

    for (struct wire_field field; wire_next(&wire, &field);) {
        for (struct span rest = field.body; rest.length;) {
            uint32_t length = MIN(rest.length, COUNTING_CHUNK),
                     reach = MIN(rest.length, length + 2);
            const uint8_t *bytes = window_bytes(window, (struct span){rest.offset, reach});

            count += wire_count_varints(bytes, length);
            if (bits && reach > bits / 8)
                *is_suspect |= may_exceed(bytes, reach - bits / 8, bits);
            rest = (struct span){rest.offset + length, rest.length - length};
        }
    }
    return count;
}

uint64_t storage_count_varints(struct window *window, const struct tensor *tensor)
{
    return scan_varints(window, tensor, 0, NULL);
}

/* int32_data holds the bits of such a float. All loaders cut short the integers that overflow. */
static unsigned bits_to_check(const struct tensor *tensor)
{
    unsigned bits = dtype_table[tensor->dtype].bits;

    return tensor->storage == STORAGE_INT32 && dtype_is_float(tensor->dtype) && bits >= 8 ? bits
                                                                                          : 0;
}

static void report_overflow(struct model *model, const struct tensor *tensor, unsigned bits)
{
    struct wire wire = wire_over_runs(model->window, tensor);
    uint64_t index = 0, entry;

    for (struct wire_field field; wire_next(&wire, &field);) {
        for (; window_take_number(model->window, &field.body, WIRE_VARINT, &entry); index++) {
            if (!((uint32_t)entry >> bits))
                continue;
            finding_help(
                findings_add(&model->faults, FAULT_TENSOR_STORAGE, at_tensor(tensor),
                             "%s has %" PRId32
                             " at %s in int32_data, expected the bits of a %s, from 0 to %u",
                             tensor_label(model->arena, tensor), (int32_t)entry,
                             position_text(model->arena, tensor, index), dtype_name(tensor->dtype),
                             (1U << bits) - 1),
                "Store the bits as unsigned numbers, as with .view(numpy.uint%u), or use raw_data.",
                bits);
            return;
        }
    }
}

void model_count_payloads(struct model *model)
{
    if (model->has_counted_payloads)
        return;
    model->has_counted_payloads = true;
    for (uint32_t i = 0; i < model->n_tensors; i++) {
        struct tensor *tensor = model->tensors[i];
        unsigned bits = tensor->is_readable ? bits_to_check(tensor) : 0;
        bool is_suspect = false;

        if (!tensor->is_readable || !(tensor->is_uncounted || bits))
            continue;

        uint64_t entries = scan_varints(model->window, tensor, bits, &is_suspect);
        tensor->is_uncounted = false;
        tensor->is_readable = storage_is_sound(tensor, entries);
        if (!tensor->is_readable)
            storage_report_size(model, tensor, entries);
        else if (is_suspect)
            report_overflow(model, tensor, bits);
    }
}
