/* The self-attention that OpenCV 5 fuses, and the ways in which that goes wrong. */
#include "targets/opencv/fusions.h"
#include "targets/quirks.h"

/* The result of the product that a Reshape and a Transpose cut into heads; else NULL. */
static const struct value *projection(const struct value *heads)
{
    const struct value *result = before(heads, WORDS("Transpose", "Reshape"));
    const struct value *cut = result ? heads->producer->inputs[0] : NULL;
    const struct value *sizes = cut && cut->n_uses == 1 ? node_input(cut->producer, 1) : NULL;
    const struct node *list = made_by(sizes, "Concat");
    const struct value *count = list && list->n_inputs == 4 ? list->inputs[2] : NULL;

    if (!value_tensor(made_by(count, "Unsqueeze") ? node_input(count->producer, 0) : count) &&
        !(value_tensor(sizes) && value_tensor(sizes)->count == 4))
        return NULL;
    for (uint32_t i = 0; i < result->n_uses; i++)
        if (result->uses[i].node != cut->producer && !node_is(result->uses[i].node, "Shape"))
            return NULL;
    return result;
}

static const struct value *projected(const struct value *result)
{
    const struct node *product = stored_product(result);

    if (!product && result && result->producer)
        product = biased_product(result->producer);
    return product ? product->inputs[0] : NULL;
}

static bool is_one_number(const struct value *value)
{
    return value_tensor(value) && value_tensor(value)->count == 1;
}

/* What is multiplied by a number, or by the root of 1 / Sqrt(size) that PyTorch computes. */
static const struct value *unscaled(const struct value *value)
{
    const struct node *mul = value && value->n_uses == 1 ? made_by(value, "Mul") : NULL;
    const struct value *factor = mul ? node_input(mul, 1) : NULL;
    const struct node *div = made_by(before(factor, WORDS("Sqrt", "Cast")), "Div");

    return is_one_number(factor) ||
                   (div && before(node_input(div, 1), WORDS("Sqrt", "Cast", "Slice", "Shape")))
               ? mul->inputs[0]
               : NULL;
}

enum { QUERY, KEY, VALUE, PROJECTIONS };

/* Whether OpenCV 5 makes one layer of the unmasked self-attention round a Softmax. */
static bool fuses_attention(const struct value *weights, const struct value *parts[PROJECTIONS])
{
    const struct value *scores = node_input(weights->producer, 0);
    const struct node *mix = only_reader(weights, "MatMul"), *div = made_by(scores, "Div");
    const struct node *product = made_by(div ? node_input(div, 0) : scores, "MatMul");
    const struct node *back = mix ? only_reader(node_output(mix, 0), "Transpose") : NULL;

    if (!product || !back || scores->n_uses != 1 || !only_reader(node_output(back, 0), "Reshape") ||
        (div && !is_one_number(node_input(div, 1))))
        return false;

    const struct value *keys = div ? node_input(product, 1) : unscaled(node_input(product, 1));
    parts[QUERY] = projection(div ? node_input(product, 0) : unscaled(node_input(product, 0)));
    parts[KEY] = projection(keys);
    parts[VALUE] = projection(node_input(mix, 1));
    return projected(parts[QUERY]) && projected(parts[QUERY]) == projected(parts[KEY]) &&
           projected(parts[QUERY]) == projected(parts[VALUE]) && keys->n_uses == 1;
}

enum truth has_unbiased_attention(struct judge *judge, const struct value *value)
{
    const struct value *parts[PROJECTIONS];

    (void)judge;
    return truth_of(fuses_attention(value, parts) && stored_product(parts[QUERY]));
}

/* The fusion drops each Shape of a projection, but not arithmetic on one of its sizes. */
enum truth has_measured_attention(struct judge *judge, const struct value *value)
{
    const struct value *parts[PROJECTIONS];

    (void)judge;
    for (int part = fuses_attention(value, parts) ? QUERY : PROJECTIONS; part < PROJECTIONS; part++)
        for (uint32_t i = 0; i < parts[part]->n_uses; i++) {
            const struct node *shape = parts[part]->uses[i].node;
            const struct node *size =
                node_is(shape, "Shape") ? only_reader(node_output(shape, 0), "Gather") : NULL;
            const struct value *read = size ? node_output(size, 0) : NULL;

            for (uint32_t k = 0; read && k < read->n_uses; k++)
                if (!node_is(read->uses[k].node, "Unsqueeze"))
                    return TRUTH_YES;
        }
    return TRUTH_NO;
}

/* The fusion takes away the Concat that gives the heads' sizes, though another node reads it. */
enum truth has_shared_attention(struct judge *judge, const struct value *value)
{
    const struct value *parts[PROJECTIONS], *sizes = NULL;

    if (!fuses_attention(value, parts))
        return TRUTH_NO;
    for (uint32_t i = 0; i < parts[QUERY]->n_uses && !sizes; i++)
        sizes = node_input(parts[QUERY]->uses[i].node, 1);
    for (uint32_t i = 0; made_by(sizes, "Concat") && i < sizes->n_uses; i++) {
        const struct value *cut = node_input(sizes->uses[i].node, 0);

        if (cut != parts[QUERY] && cut != parts[KEY] && cut != parts[VALUE])
            return TRUTH_YES - is_derived(judge, sizes);
    }
    return TRUTH_NO;
}
