/* Windows whose padding a target wants in numbers. */
#include "fix/lower/speller.h"
#include "fix/target/mends.h"

/* The padding of both ends together; negative where a ConvTranspose is asked for more than it
 * makes. */
static bool total_padding(struct fixer *fixer, const struct node *node, int index, int64_t *total)
{
    bool is_transposed = node_is(node, "ConvTranspose");
    int64_t in = fixed_size(lint_fact(fixer->lint, node->inputs[0]), index + 2);
    int64_t out = fixed_size(lint_fact(fixer->lint, node_output(node, 0)), index + 2);
    int64_t kernel = attr_item(node_attr(node, "kernel_shape"), index,
                               fixed_size(lint_fact(fixer->lint, node_input(node, 1)), index + 2));
    int64_t stride = attr_item(node_attr(node, "strides"), index, 1),
            gap = attr_item(node_attr(node, "dilations"), index, 1);
    int64_t extra = attr_item(node_attr(node, "output_padding"), index, 0);

    /* Where the one size is a fixed multiple of the other, it makes no difference. */
    if (is_transposed ? !node_attr(node, "output_shape") && kernel >= stride && !extra
                      : stride == 1) {
        in = 1;
        out = stride;
    }
    if (MIN(MIN(in, out), MIN(kernel, MIN(stride, gap))) < 1 || extra < 0 ||
        (in | out | kernel | stride | gap | extra) >> 24)
        return false;

    int64_t reach = (kernel - 1) * gap + 1;
    *total = is_transposed ? (in - 1) * stride + reach + extra - out
                           : MAX((out - 1) * stride + reach - in, 0);
    return extra - *total < stride;
}

bool state_pads(struct fixer *fixer, const struct breach *breach)
{
    const struct node *node = breach->subject.node;
    int count = lint_fact(fixer->lint, node->inputs[0])->rank - 2;
    bool is_upper = same_text(node_attr_text(node, "auto_pad", ""), "SAME_UPPER");

    if (count < 1)
        return false;

    int64_t *pads = NEW_ARRAY(fixer->arena, int64_t, 3 * count), *extra = pads + 2 * count, total;
    for (int i = 0; i < count; i++) {
        if (!total_padding(fixer, node, i, &total))
            return false;
        extra[i] = attr_item(node_attr(node, "output_padding"), i, 0) + MAX(-total, 0);
        pads[i] = (MAX(total, 0) + !is_upper) / 2;
        pads[count + i] = MAX(total, 0) - pads[i];
    }
    edit_remove_attr(fixer->edit, node, "auto_pad");
    edit_remove_attr(fixer->edit, node, "output_shape");
    edit_set_ints(fixer->edit, node, "pads", pads, 2 * (size_t)count);
    if (node_is(node, "ConvTranspose"))
        edit_set_ints(fixer->edit, node, "output_padding", extra, (size_t)count);
    fixer_log(fixer, "wrote out the pads of %s", node_label(fixer->arena, node));
    return true;
}

bool pad_for_ceiling(struct fixer *fixer, const struct breach *breach)
{
    const struct node *node = breach->subject.node;
    const struct attr *old = node_attr(node, "pads");
    int count = lint_fact(fixer->lint, node->inputs[0])->rank - 2;

    if (count < 1 || !same_text(node_attr_text(node, "auto_pad", "NOTSET"), "NOTSET"))
        return false;

    int64_t *pads = NEW_ARRAY(fixer->arena, int64_t, 2 * count), total;
    for (int i = 0; i < count; i++) {
        int64_t after = attr_item(old, count + i, 0);

        pads[i] = attr_item(old, i, 0);
        if (attr_item(node_attr(node, "strides"), i, 1) == 1)
            pads[count + i] = after;
        else if (total_padding(fixer, node, i, &total))
            pads[count + i] = MAX(total - pads[i], 0);
        else
            return false;
        if (pads[count + i] > after && node_attr_int(node, "count_include_pad", 0))
            return false;
    }
    edit_remove_attr(fixer->edit, node, "ceil_mode");
    edit_set_ints(fixer->edit, node, "pads", pads, 2 * (size_t)count);
    fixer_log(fixer, "padded %s in place of its ceil_mode", node_label(fixer->arena, node));
    return true;
}
