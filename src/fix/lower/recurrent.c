/* Short recurrences of a fixed length, written out step by step. */
#include "fix/lower/speller.h"

enum { MOST_STEPS = 256 };
enum { X, W, R, B, LENGTHS, INITIAL_H, INITIAL_C, PEEPHOLES };

/* One direction of a GRU or an LSTM. States are [batch, width]. */
struct cell {
    struct speller *s;
    int64_t width, n_gates;
    const struct value *r, *r_bias; /* Transposed; and NULL without B. */
    const struct value *h, *c;
};

/* One direction's part of an operand, without the first axis. */
static const struct value *part_of(struct speller *s, uint32_t slot, int64_t direction)
{
    const struct value *value = node_input(s->node, slot);

    return value ? spell_on_axes(s, "Squeeze", spell_slice(s, value, 0, direction, direction + 1),
                                 (const int64_t[]){0}, 1)
                 : NULL;
}

static const struct value *affine(struct speller *s, const struct value *x,
                                  const struct value *weights, const struct value *bias)
{
    x = SPELL(s, "MatMul", x, weights);
    return bias ? SPELL(s, "Add", x, bias) : x;
}

static const struct value *gate(const struct cell *cell, const struct value *gates, int64_t index)
{
    return spell_slice(cell->s, gates, 1, index * cell->width, (index + 1) * cell->width);
}

/* The gates are input, output, forget and cell. */
static void step_lstm(struct cell *cell, const struct value *from_x)
{
    struct speller *s = cell->s;
    const struct value *gates = SPELL(s, "Add", from_x, affine(s, cell->h, cell->r, cell->r_bias));
    const struct value *open = SPELL(s, "Sigmoid", gates);
    const struct value *kept = SPELL(s, "Mul", gate(cell, open, 2), cell->c);
    const struct value *fresh = SPELL(s, "Tanh", gate(cell, gates, 3));

    cell->c = SPELL(s, "Add", kept, SPELL(s, "Mul", gate(cell, open, 0), fresh));

    const struct value *squashed = SPELL(s, "Tanh", cell->c);
    cell->h = SPELL(s, "Mul", gate(cell, open, 1), squashed);
}

/* The gates are update, reset and hidden. */
static void step_gru(struct cell *cell, const struct value *from_x)
{
    struct speller *s = cell->s;
    const struct value *from_h = affine(s, cell->h, cell->r, cell->r_bias);
    const struct value *open = SPELL(s, "Sigmoid", SPELL(s, "Add", from_x, from_h));
    const struct value *reset = gate(cell, open, 1), *fresh;

    if (node_attr_int(s->node, "linear_before_reset", 0))
        fresh = SPELL(s, "Mul", reset, gate(cell, from_h, 2));
    else
        fresh = gate(cell, affine(s, SPELL(s, "Mul", reset, cell->h), cell->r, cell->r_bias), 2);
    fresh = SPELL(s, "Tanh", SPELL(s, "Add", gate(cell, from_x, 2), fresh));

    const struct value *change = SPELL(s, "Sub", cell->h, fresh);
    cell->h = SPELL(s, "Add", fresh, SPELL(s, "Mul", gate(cell, open, 0), change));
}

static const struct value *first_state(struct cell *cell, uint32_t slot, int64_t direction)
{
    struct speller *s = cell->s;
    int64_t batch = fixed_size(s->in, 1);

    if (node_input(s->node, slot))
        return part_of(s, slot, direction);

    const struct value *zeros =
        spell_numbers(s, NEW_ARRAY(s->arena, double, cell->width), cell->width);
    return SPELL(s, "Expand", zeros, SPELL_INTS(s, batch, cell->width));
}

/* Values of [batch, width] one after another, in that shape. */
static const struct value *stacked(struct speller *s, const struct value **values, int64_t count,
                                   const int64_t *shape, size_t rank)
{
    const struct value *all =
        count == 1
            ? values[0]
            : spell_with(
                  s, edit_op(s->edit, s->node, "Concat", (struct values){values, (uint32_t)count}),
                  "axis", 0);

    return SPELL(s, "Reshape", all, spell_ints(s, shape, rank));
}

static bool has_usual_activations(const struct node *node, int64_t each)
{
    const struct attr *attr = node_attr(node, "activations");

    for (uint32_t i = 0; attr_holds(attr, ATTR_STRINGS) && i < attr->count; i++)
        if (!name_is(attr->strings[i], i % each ? "Tanh" : "Sigmoid"))
            return false;
    return true;
}

/* Leaves each step's state in every `stride`th place of `states`. */
static void run_direction(struct cell *cell, int64_t direction, bool is_reversed,
                          const struct value **states, int64_t stride)
{
    struct speller *s = cell->s;
    int64_t steps = fixed_size(s->in, 0), batch = fixed_size(s->in, 1),
            half = cell->n_gates * cell->width;
    const struct value *biases = part_of(s, B, direction),
                       *w = spell_transposed(s, part_of(s, W, direction));
    const struct value *rows = SPELL(s, "Reshape", s->x, SPELL_INTS(s, steps * batch, -1));
    const struct value *from_x =
        affine(s, rows, w, biases ? spell_slice(s, biases, 0, 0, half) : NULL);

    cell->r = spell_transposed(s, part_of(s, R, direction));
    cell->r_bias = biases ? spell_slice(s, biases, 0, half, 2 * half) : NULL;
    cell->h = first_state(cell, INITIAL_H, direction);
    cell->c = cell->n_gates == 4 ? first_state(cell, INITIAL_C, direction) : NULL;
    for (int64_t i = 0; i < steps; i++) {
        int64_t t = is_reversed ? steps - 1 - i : i;

        (cell->c ? step_lstm : step_gru)(cell,
                                         spell_slice(s, from_x, 0, t * batch, (t + 1) * batch));
        states[t * stride] = cell->h;
    }
}

const struct value *lower_recurrent(struct speller *s)
{
    enum { MOST_WIDTH = 1 << 16 };
    const struct node *node = s->node;
    const char *way = node_attr_text(node, "direction", "forward");
    struct cell cell = {.s = s,
                        .width = fixed_size(operand_fact(s, R), 2),
                        .n_gates = node_is(node, "LSTM") ? 4 : 3};
    const int64_t shape[] = {fixed_size(s->in, 0), same_text(way, "bidirectional") ? 2 : 1,
                             fixed_size(s->in, 1), cell.width};

    if (!speller_has_reals(s) || shape[0] < 1 || shape[0] > MOST_STEPS || shape[2] < 1 ||
        shape[2] > MOST_WIDTH || cell.width < 1 || cell.width > MOST_WIDTH ||
        node_input(node, LENGTHS) || node_input(node, PEEPHOLES) || node_attr(node, "clip") ||
        node_attr_int(node, "layout", 0) || node_attr_int(node, "input_forget", 0) ||
        !has_usual_activations(node, cell.n_gates - 1))
        return NULL;

    const struct value **states = NEW_ARRAY(s->arena, const struct value *, shape[0] * shape[1]),
                       *last[2][2];
    for (int64_t direction = 0; direction < shape[1]; direction++) {
        run_direction(&cell, direction, direction || same_text(way, "reverse"), states + direction,
                      shape[1]);
        last[0][direction] = cell.h;
        last[1][direction] = cell.c;
    }
    for (uint32_t slot = 1; slot < 3; slot++)
        if (node_output(node, slot))
            edit_replace(s->edit, node->outputs[slot],
                         stacked(s, last[slot - 1], shape[1], shape + 1, 3));
    return stacked(s, states, shape[0] * shape[1], shape, 4);
}
