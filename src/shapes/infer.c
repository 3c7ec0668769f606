/* A node's inputs, attributes and outputs, as a shape function reads and writes them. */
#include "shapes/walk.h"

#include "base/suggest.h"
#include "format/entries.h"

const struct call_site *infer_called_from(const struct infer *in)
{
    return in->walk->frame ? in->walk->frame->site : NULL;
}

int infer_depth(const struct infer *in)
{
    return in->walk->depth;
}

bool infer_has_input(const struct infer *in, uint32_t slot)
{
    const struct node *node = in->node;

    if (slot >= node->n_inputs || !node->inputs[slot])
        return false;
    return !in->walk->is_omitted || !in->walk->is_omitted[node->inputs[slot]->id];
}

struct dim infer_input_dim(const struct infer *in, uint32_t slot, int axis)
{
    const struct fact *input = infer_input(in, slot);

    if (axis < 0)
        axis += input->rank;
    return axis >= 0 && axis < input->rank ? input->dims[axis] : DIM_UNKNOWN;
}

const struct dim *infer_input_list(struct infer *in, uint32_t slot, int *count)
{
    static const struct dim unknown[LIMIT_TRACKED_ELEMENTS];
    const struct fact *input = infer_input(in, slot);
    struct dim length = input->rank == 1 ? input->dims[0] : fact_count(in->pool, input);
    size_t found = 0;

    *count = 0;
    if (!dim_is_const(length) || length.constant < 0 || length.constant > LIMIT_TRACKED_ELEMENTS)
        return NULL;
    *count = (int)length.constant;

    const struct dim *elements = fact_elements(input, &found);
    return elements && found == (size_t)*count ? elements : unknown;
}

const int64_t *infer_input_ints(struct infer *in, uint32_t slot, int *count)
{
    int length;
    const struct dim *list = infer_input_list(in, slot, &length);

    *count = 0;
    if (!list)
        return NULL;

    int64_t *ints = arena_take(in->arena, (size_t)length * sizeof *ints);
    for (int i = 0; i < length; i++) {
        if (!dim_is_const(list[i]))
            return NULL;
        ints[i] = list[i].constant;
    }
    *count = length;
    return ints;
}

struct dim infer_input_scalar(struct infer *in, uint32_t slot)
{
    int count;
    const struct dim *list = infer_input_list(in, slot, &count);

    return count == 1 ? list[0] : DIM_UNKNOWN;
}

const struct attr *infer_attr(const struct infer *in, const char *name)
{
    const struct attr *attr = in->node->n_attrs ? node_attr(in->node, name) : NULL;

    return attr && attr->reference ? call_resolve(in->walk->frame, attr) : attr;
}

int64_t infer_attr_int(const struct infer *in, const char *name, int64_t fallback)
{
    return attr_as_int(infer_attr(in, name), fallback);
}

float infer_attr_float(const struct infer *in, const char *name, float fallback)
{
    return attr_as_float(infer_attr(in, name), fallback);
}

const char *infer_attr_text(const struct infer *in, const char *name, const char *fallback)
{
    return attr_as_text(infer_attr(in, name), fallback);
}

struct entries_reader infer_attr_reader(const struct infer *in, const char *name,
                                        struct arena *arena)
{
    static const struct attr absent;
    const struct attr *attr = infer_attr(in, name);

    return entries_open(arena, in->walk->model, attr ? attr : &absent);
}

const int64_t *infer_attr_ints(const struct infer *in, const char *name, int *count)
{
    static const int64_t empty[1];
    const struct attr *attr = infer_attr(in, name);

    *count = 0;
    if (!attr || (attr->type != ATTR_INTS && attr->type != ATTR_INT))
        return NULL;
    *count = (int)MIN(attr->count, INT32_MAX);
    return attr->count ? entries_whole(in->arena, in->walk->model, attr)->ints : empty;
}

/* What training frameworks call the same thing, where the spelling gives no clue. */
static const char *synonym_among(const char *word, const char *const *choices)
{
    static const char *const synonyms[][2] = {
        {"SAME", "SAME_UPPER"},  {"same", "SAME_UPPER"}, {"backward", "reverse"},
        {"circular", "wrap"},    {"replicate", "edge"},  {"zeros", "constant"},
        {"trilinear", "linear"},
    };

    for (size_t i = 0; i < ARRAY_LEN(synonyms); i++)
        if (same_text(word, synonyms[i][0]) && word_index(choices, synonyms[i][1]) >= 0)
            return synonyms[i][1];
    return suggest_among(word, choices);
}

int infer_attr_choice(struct infer *in, const char *name, const char *const *choices, int fallback)
{
    const char *word = infer_attr_text(in, name, NULL);

    if (!word)
        return fallback;

    int index = word_index(choices, word);
    if (index >= 0)
        return index;

    struct finding *finding = infer_fail(in, FAULT_ATTRIBUTE_VALUE, "%s is '%s', expected %s", name,
                                         word, text_of_choices(in->arena, choices, "'"));
    const char *nearest = synonym_among(word, choices);
    if (nearest) {
        finding_help(finding, "Did you mean '%s'?", nearest);
        finding_remedy(finding, (struct remedy){.kind = REMEDY_SET_TEXT,
                                                .attribute = name,
                                                .text = nearest,
                                                .assumption = "the two words mean the same"});
    }
    return -1;
}

enum dtype infer_attr_dtype(struct infer *in, const char *name, enum dtype fallback)
{
    const struct attr *attr = infer_attr(in, name);

    if (!attr_holds(attr, ATTR_INT))
        return fallback;

    enum dtype dtype = dtype_from_number(attr->ints[0]);
    if (!dtype)
        infer_fail(in, FAULT_ATTRIBUTE_VALUE,
                   "%s is %" PRId64 ", expected an element type, 1 to %d", name, attr->ints[0],
                   DTYPE_COUNT - 1);
    return dtype;
}

bool infer_has_output(const struct infer *in, uint32_t slot)
{
    return slot < in->node->n_outputs && in->node->outputs[slot];
}

struct fact *infer_output(struct infer *in, uint32_t slot)
{
    if (infer_has_output(in, slot))
        return &in->facts[in->node->outputs[slot]->id];
    in->walk->spare = FACT_UNKNOWN;
    return &in->walk->spare;
}

/* Some signatures leave it open whether an output is a tensor. */
static struct fact *tensor_output(struct infer *in, uint32_t slot)
{
    struct fact *output = infer_output(in, slot);

    output->kind = TYPE_TENSOR;
    output->container = NULL;
    return output;
}

void infer_set_dtype(struct infer *in, uint32_t slot, enum dtype dtype)
{
    tensor_output(in, slot)->dtype = dtype;
}

void infer_set_shape(struct infer *in, uint32_t slot, const struct dim *dims, int rank)
{
    struct fact *output = tensor_output(in, slot);
    bool is_known = rank >= 0 && rank <= LIMIT_RANK;

    output->dims = is_known ? arena_copy(in->arena, dims, (size_t)rank, sizeof *dims) : NULL;
    output->rank = is_known ? rank : -1;
}

struct dim *infer_set_rank(struct infer *in, uint32_t slot, int rank)
{
    struct fact *output = tensor_output(in, slot);
    struct dim *dims = NEW_ARRAY(in->arena, struct dim, MAX(rank, 0));

    output->dims = dims;
    output->rank = rank >= 0 && rank <= LIMIT_RANK ? rank : -1;
    return dims;
}

void infer_copy_shape(struct infer *in, uint32_t output, uint32_t input)
{
    const struct fact *from = infer_input(in, input);

    if (from->rank < 0)
        return;

    struct fact *to = tensor_output(in, output);
    to->rank = from->rank;
    to->dims = from->dims;
}

void infer_rank_varies(struct infer *in)
{
    if (in->lineage.free_axes)
        in->lineage.doubts |= DOUBT_RANK_VARIES;
}

void infer_same_shape(struct infer *in)
{
    infer_copy_shape(in, 0, 0);
}

struct dim walk_trial_symbol(struct infer *in, struct dim lowest, struct dim highest)
{
    const char *label = arena_printf(in->arena, "trial%zu", dim_symbol_count(in->pool));

    return dim_new_symbol(in->pool, label, SYMBOL_DATA, lowest, highest);
}

struct dim infer_data_dependent(struct infer *in, struct dim lowest, struct dim highest)
{
    if (dim_same(lowest, highest))
        return lowest;
    if (in->walk->pass == PASS_TRIAL)
        return walk_trial_symbol(in, lowest, highest);

    const char *label = arena_printf(in->arena, "n%zu", in->walk->n_data_symbols++);
    return dim_new_symbol(in->pool, label, SYMBOL_DATA, lowest, highest);
}

struct dim infer_either(struct dim a, struct dim b)
{
    return !dim_is_known(a) || (dim_is_const(b) && !dim_is_const(a)) ? b : a;
}
