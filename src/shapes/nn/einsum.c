#include "shapes/nn/einsum.h"

#define BIT(label) ((uint64_t)1 << (label))

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

PRINTF_LIKE(2) static bool fail_equation(struct infer *in, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *problem = arena_vprintf(in->arena, format, arguments);
    va_end(arguments);
    infer_fail(in, FAULT_EINSUM_EQUATION, "equation '%.200s' %s",
               infer_attr_text(in, "equation", ""), problem);
    return false;
}

static bool parse_term(struct infer *in, const char *text, size_t length, struct einsum_term *term)
{
    uint8_t *labels = arena_take(in->arena, MIN(length, LIMIT_RANK));
    *term = (struct einsum_term){.labels = labels, .ellipsis = -1};
    for (size_t i = 0; i < length; i++) {
        const char *letter = strchr(letters, text[i]);
        if (letter && term->count == LIMIT_RANK)
            return fail_equation(in, "has a term of more than %d labels", LIMIT_RANK);
        if (letter) {
            labels[term->count++] = (uint8_t)(letter - letters);
            term->set |= BIT(letter - letters);
        } else if (starts_with(text + i, "...")) {
            if (term->ellipsis >= 0)
                return fail_equation(in, "has two ellipses in one term");
            term->ellipsis = term->count;
            i += 2;
        } else if (text[i] != ' ') {
            return fail_equation(in, "has a stray character at position %zu of a term", i + 1);
        }
    }
    return true;
}

/* Without an arrow, the output has the labels that occur once, in alphabetical order. */
static void imply_output(struct infer *in, struct einsum *einsum)
{
    uint64_t seen = 0, repeated = 0;
    for (uint32_t i = 0; i < in->node->n_inputs; i++) {
        for (int j = 0; j < einsum->inputs[i].count; j++) {
            repeated |= seen & BIT(einsum->inputs[i].labels[j]);
            seen |= BIT(einsum->inputs[i].labels[j]);
        }
    }
    uint8_t *labels = arena_take(in->arena, EINSUM_LABELS);
    einsum->output = (struct einsum_term){.labels = labels, .set = seen & ~repeated};
    for (int label = 0; label < EINSUM_LABELS; label++)
        if (einsum->output.set & BIT(label))
            labels[einsum->output.count++] = (uint8_t)label;
}

static bool check_output(struct infer *in, const struct einsum_term *output, uint64_t known)
{
    uint64_t seen = 0;
    for (int i = 0; i < output->count; i++) {
        int label = output->labels[i];
        if (!(known & BIT(label)))
            return fail_equation(in, "has '%c' in its output, but in no input", letters[label]);
        if (seen & BIT(label))
            return fail_equation(in, "has '%c' twice in its output", letters[label]);
        seen |= BIT(label);
    }
    return true;
}

static bool parse(struct infer *in, struct einsum *einsum)
{
    const char *text = infer_attr_text(in, "equation", ""), *arrow = strstr(text, "->");
    const char *end = arrow ? arrow : text + strlen(text);
    size_t n_terms = 1;
    for (const char *at = text; at < end; at++)
        n_terms += *at == ',';
    if (n_terms != in->node->n_inputs)
        return fail_equation(in, "has %zu operand%s, but the node has %" PRIu32, n_terms,
                             plural(n_terms), in->node->n_inputs);

    uint64_t known = 0;
    einsum->inputs = NEW_ARRAY(in->arena, struct einsum_term, n_terms);
    for (size_t i = 0; i < n_terms; i++) {
        size_t length = MIN(strcspn(text, ","), (size_t)(end - text));
        if (!parse_term(in, text, length, &einsum->inputs[i]))
            return false;
        known |= einsum->inputs[i].set;
        text += length + 1;
    }
    if (!arrow) {
        imply_output(in, einsum);
        return true;
    }
    return parse_term(in, arrow + 2, strlen(arrow + 2), &einsum->output) &&
           check_output(in, &einsum->output, known);
}

/* A label broadcasts between operands, as in NumPy, but a diagonal needs equal sizes. */
static bool bind_label(struct infer *in, struct einsum *einsum, uint32_t slot, int label,
                       struct dim size, struct dim *own)
{
    struct dim before = dim_is_known(*own) ? *own : einsum->sizes[label];
    int rank = 1;
    if (dim_is_known(*own) ? infer_require_equal(in, *own, size)
                           : infer_broadcast_into(in, &einsum->sizes[label], &rank, &size, 1)) {
        *own = size;
        return true;
    }
    uint32_t first = 0;
    while (!(einsum->inputs[first].set & BIT(label)))
        first++;
    fail_between(in, FAULT_SHAPE_MISMATCH, first, slot,
                 "'%c' of equation '%.200s' is %s in %s, but %s in %s", letters[label],
                 infer_attr_text(in, "equation", ""), dim_text(in->pool, before),
                 operand_text(in, first), dim_text(in->pool, size), operand_text(in, slot));
    return false;
}

static bool bind_operand(struct infer *in, struct einsum *einsum, uint32_t slot)
{
    const struct einsum_term *term = &einsum->inputs[slot];
    const struct fact *input = infer_input(in, slot);
    if (!expect_rank(in, slot, term->count, term->ellipsis < 0 ? term->count : LIMIT_RANK))
        return false;

    struct dim own[EINSUM_LABELS] = {0};
    int elided = MAX(input->rank - term->count, 0);
    for (int i = 0; i < term->count; i++) {
        struct dim size = infer_input_dim(in, slot, i < term->ellipsis ? i : i + elided);
        if (!bind_label(in, einsum, slot, term->labels[i], size, &own[term->labels[i]]))
            return false;
    }
    if (term->ellipsis >= 0 && input->rank < 0)
        einsum->batch_rank = -1;
    if (elided == 0 || einsum->batch_rank < 0 ||
        infer_broadcast_into(in, einsum->batch, &einsum->batch_rank, input->dims + term->ellipsis,
                             elided))
        return true;
    fail_between(in, FAULT_BROADCAST, slot, 0,
                 "the ellipsis of %s cannot be broadcast with those before it",
                 operand_text(in, slot));
    return false;
}

bool einsum_solve(struct infer *in, struct einsum *einsum)
{
    if (!parse(in, einsum))
        return false;
    einsum->batch_rank = 0;
    for (int label = 0; label < EINSUM_LABELS; label++)
        einsum->sizes[label] = dim_const(1);
    for (uint32_t slot = 0; slot < in->node->n_inputs; slot++)
        if (!bind_operand(in, einsum, slot))
            return false;
    return true;
}
