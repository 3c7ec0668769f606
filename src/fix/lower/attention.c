#include "fix/lower/speller.h"

#include <math.h>

enum { MOST_HEADS = 1 << 12, MOST_WIDTH = 1 << 16 };
enum { Q, K, V, MASK, PAST_K, PAST_V, LENGTHS };

static const int64_t swap_heads[] = {0, 2, 1, 3};

static const struct value *gather(struct speller *s, const struct value *value, int axis,
                                  const int64_t *indices, int64_t count)
{
    return spell_with(s, SPELL(s, "Gather", value, spell_ints(s, indices, (size_t)count)), "axis",
                      axis);
}

/* [batch, heads, length, width], from either form. */
static const struct value *by_heads(struct speller *s, const struct value *value, int64_t heads)
{
    if (s->in->rank == 4)
        return value;
    return spell_transpose(s, SPELL(s, "Reshape", value, SPELL_INTS(s, 0, 0, heads, -1)),
                           swap_heads, 4);
}

static const struct value *in_first_form(struct speller *s, const struct value *value)
{
    if (s->in->rank == 4)
        return value;
    value = spell_transpose(s, value, swap_heads, 4);
    return SPELL(s, "Reshape", value, SPELL_INTS(s, 0, 0, -1));
}

/* Keys or values: after the past ones, and repeated for each head of the queries. */
static const struct value *memory(struct speller *s, uint32_t slot, int64_t heads, int64_t q_heads)
{
    const struct value *value = by_heads(s, s->node->inputs[slot], heads);
    const struct value *past = node_input(s->node, slot - K + PAST_K);
    int64_t *sources = NEW_ARRAY(s->arena, int64_t, q_heads);

    if (past)
        value = spell_with(s, SPELL(s, "Concat", past, value), "axis", 2);
    if (node_output(s->node, slot))
        edit_replace(s->edit, s->node->outputs[slot], value);
    for (int64_t head = 0; head < q_heads; head++)
        sources[head] = head / (q_heads / heads);
    return heads == q_heads ? value : gather(s, value, 1, sources, q_heads);
}

static const struct value *masked(struct speller *s, const struct value *scores)
{
    const struct value *mask = node_input(s->node, MASK), *past = node_input(s->node, PAST_K);
    const struct value *never = spell_number(s, s->dtype == DTYPE_FLOAT16 ? -65504 : -3e38);

    if (node_attr_int(s->node, "is_causal", 0)) {
        const struct value *rows = spell_size(s, scores, 2), *columns = spell_size(s, scores, 3);
        const struct value *offset =
            past ? spell_size(s, past, 2) : edit_int(s->edit, s->node->graph, 0);
        const struct value *is_later = spell_above(s, rows, columns, offset);

        scores = SPELL(s, "Add", scores, SPELL(s, "Where", is_later, never, spell_number(s, 0)));
    }
    if (mask && operand_fact(s, MASK)->dtype == DTYPE_BOOL)
        mask = SPELL(s, "Where", mask, spell_number(s, 0), never);
    return mask ? SPELL(s, "Add", scores, mask) : scores;
}

/* From opset 24, a mask that is shorter than the keys is padded, which is not spelt here. */
static bool mask_is_plain(const struct speller *s)
{
    const struct fact *mask = operand_fact(s, MASK), *keys = operand_fact(s, K),
                      *past = operand_fact(s, PAST_K);
    struct dim_pool *pool = s->fixer->lint->pool;

    if (!node_input(s->node, MASK))
        return true;
    if (mask->dtype != DTYPE_BOOL && mask->dtype != s->dtype)
        return false;
    if (s->node->op->opset < 24)
        return true;
    if (mask->rank < 1 || keys->rank < 3 || (node_input(s->node, PAST_K) && past->rank != 4))
        return false;

    struct dim length =
        dim_add(pool, keys->dims[keys->rank - 2], past->rank == 4 ? past->dims[2] : dim_const(0));
    return dim_is(dim_eq(pool, mask->dims[mask->rank - 1], length), 1);
}

const struct value *lower_attention(struct speller *s)
{
    const struct node *node = s->node;
    bool is_flat = s->in->rank == 3;
    int64_t q_heads = is_flat ? node_attr_int(node, "q_num_heads", 0) : fixed_size(s->in, 1);
    int64_t heads =
        is_flat ? node_attr_int(node, "kv_num_heads", 0) : fixed_size(operand_fact(s, K), 1);
    double cap = node_attr_float(node, "softcap", 0);

    if (!speller_has_reals(s) || heads < 1 || q_heads < heads || q_heads > MOST_HEADS ||
        q_heads % heads || fixed_size(s->in, -1) < 1 || operand_fact(s, V)->dtype != s->dtype ||
        !mask_is_plain(s) || node_input(node, LENGTHS) || node_output(node, 3))
        return NULL;
    /* The specification and runtimes disagree on whether the cap comes before the mask. */
    if (cap > 0 && (node_input(node, MASK) || node_attr_int(node, "is_causal", 0)))
        return NULL;

    int64_t width = fixed_size(s->in, -1) / (is_flat ? q_heads : 1);
    double scale = node_attr_float(node, "scale", (float)(1 / sqrt((double)width)));
    const struct value *q = by_heads(s, node->inputs[Q], q_heads);

    q = SPELL(s, "Mul", q, spell_number(s, scale));

    const struct value *k =
        spell_transpose(s, memory(s, K, heads, q_heads), (const int64_t[]){0, 1, 3, 2}, 4);
    const struct value *scores = SPELL(s, "MatMul", q, k);
    if (cap > 0) {
        const struct value *limit = spell_number(s, cap);

        scores = SPELL(s, "Mul", SPELL(s, "Tanh", SPELL(s, "Div", scores, limit)), limit);
    }
    scores = spell_with(s, SPELL(s, "Softmax", masked(s, scores)), "axis", 3);
    return in_first_form(s, SPELL(s, "MatMul", scores, memory(s, V, heads, q_heads)));
}

/* A table of cosines or sines as [batch, 1, length, width], each entry at both places of its pair.
 */
static const struct value *angles(struct speller *s, uint32_t slot, const int64_t *pairs,
                                  int64_t width)
{
    const struct value *table = s->node->inputs[slot], *positions = node_input(s->node, 3);

    table = gather(s, table, positions ? 1 : 2, pairs, width);
    if (positions)
        table = SPELL(s, "Gather", table, positions);
    return spell_on_axes(s, "Unsqueeze", table, (const int64_t[]){1}, 1);
}

/* x * cos + partner * sin, where the first of each pair takes its partner negated. */
const struct value *lower_rotary_embedding(struct speller *s)
{
    int64_t heads = s->in->rank == 3 ? node_attr_int(s->node, "num_heads", 0) : 1;
    int64_t whole = heads > 0 ? fixed_size(s->in, -1) / heads : 0;
    int64_t width = node_attr_int(s->node, "rotary_embedding_dim", 0);
    bool is_interleaved = node_attr_int(s->node, "interleaved", 0);

    width = width ? width : whole;
    if (!speller_has_reals(s) || width < 2 || width % 2 || width > whole || width > MOST_WIDTH)
        return NULL;

    int64_t *pairs = NEW_ARRAY(s->arena, int64_t, 2 * width), *partners = pairs + width;
    double *signs = NEW_ARRAY(s->arena, double, width);
    for (int64_t i = 0; i < width; i++) {
        pairs[i] = is_interleaved ? i / 2 : i % (width / 2);
        partners[i] = is_interleaved ? i ^ 1 : (i + width / 2) % width;
        signs[i] = i < partners[i] ? -1 : 1;
    }

    const struct value *all = by_heads(s, s->x, heads);
    const struct value *x = width < whole ? spell_slice(s, all, 3, 0, width) : all;
    const struct value *sines = angles(s, 2, pairs, width);
    sines = SPELL(s, "Mul", sines, spell_numbers(s, signs, width));

    const struct value *turned = SPELL(s, "Mul", gather(s, x, 3, partners, width), sines);
    x = SPELL(s, "Add", SPELL(s, "Mul", x, angles(s, 1, pairs, width)), turned);
    if (width < whole)
        x = spell_with(s, SPELL(s, "Concat", x, spell_slice(s, all, 3, width, whole)), "axis", 3);
    return in_first_form(s, x);
}
