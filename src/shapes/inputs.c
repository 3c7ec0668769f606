/* The facts of the main graph's inputs: their declarations, narrowed by the sizes asked for. */
#include "dims/parse.h"
#include "shapes/walk.h"

struct binder {
    struct walk *walk;
    const struct inference_options *options;
    const struct input_request **requests; /* By input position. */
    bool *is_dim_used;                     /* By position in options->dims. */
    struct names known;                    /* Every name that --dim could have given. */
    struct dim_pool *plain;                /* A symbol for each of those, to learn its name. */
};

/* One axis of a declared input. */
struct axis {
    const struct declaration *input;     /* NULL for a name in a formula. */
    const struct declared_dim *declared; /* NULL if the input declares no shape. */
    int index;
};

bool inputs_is_name(const struct name *param)
{
    return word_index(WORDS("", "?", "None", "-1"), param->text) < 0;
}

static const struct name *axis_name(const struct axis *axis)
{
    return axis->declared && inputs_is_name(axis->declared->param) ? axis->declared->param : NULL;
}

static struct named_size *named_size(struct walk *walk, const struct name *param)
{
    uint32_t id = names_intern(&walk->size_names, param->text, param->length)->id;

    return ITEM_FOR_ID(walk->arena, walk->named_sizes, walk->n_named_sizes, id);
}

struct dim inputs_named_size(const struct walk *walk, const struct name *param)
{
    const struct name *name = names_find(&walk->size_names, param->text);

    return name ? walk->named_sizes[name->id].size : DIM_UNKNOWN;
}

static const char *axis_label(struct arena *arena, const struct axis *axis)
{
    if (axis->input && !axis_name(axis))
        return arena_printf(arena, "%s_dim%d", axis->input->name->text, axis->index);
    return axis->declared->param->text;
}

/* The name that a label's symbol has when no size is asked for. */
static const char *symbol_name(struct binder *binder, const char *label)
{
    uint32_t id = names_intern_text(&binder->known, label)->id;

    if (!binder->plain)
        binder->plain = dim_pool_new(binder->walk->arena);
    if (id == dim_symbol_count(binder->plain))
        dim_new_symbol(binder->plain, label, SYMBOL_INPUT, DIM_UNKNOWN, DIM_UNKNOWN);
    return dim_symbol_at(binder->plain, id)->name;
}

/* The last --dim that names the axis, by its label or by the symbol made from that. */
static const struct dim_request *find_dim_request(struct binder *binder, const char *label)
{
    const struct dim_request *found = NULL;

    if (!binder->options->n_dims)
        return NULL;

    const char *symbol = symbol_name(binder, label);
    for (size_t i = 0; i < binder->options->n_dims; i++) {
        const struct dim_request *request = &binder->options->dims[i];

        if (same_text(request->name, label) || same_text(request->name, symbol)) {
            binder->is_dim_used[i] = true;
            found = request;
        }
    }
    return found;
}

static void check_against_dim(struct binder *binder, const struct axis *axis, int64_t size)
{
    struct walk *walk = binder->walk;
    const struct dim_request *request = find_dim_request(binder, axis_label(walk->arena, axis));

    if (!request || (size >= request->lowest && size <= request->highest))
        return;

    struct finding *finding = walk_draft(
        walk, FAULT_INPUT_SHAPE_MISMATCH, at_span(axis->input->span, axis->input->name),
        "axis %d of input '%s' is given as %" PRId64 ", which contradicts the size given "
        "for '%s'",
        axis->index, axis->input->name->text, size, request->name);
    finding_help(finding, "Give each size once.");
    walk_report(walk, finding);
}

static struct dim given_size(struct binder *binder, const struct axis *axis, int64_t given)
{
    struct walk *walk = binder->walk;
    const struct name *name = axis_name(axis);
    struct dim size = dim_const(given);

    walk->has_fixed_axes = true;
    check_against_dim(binder, axis, given);
    if (!name)
        return size;

    struct named_size *named = named_size(walk, name);
    if (!named->is_set) {
        *named = (struct named_size){size, true};
    } else if (dim_is_known(named->size) && !dim_same(named->size, size)) {
        struct finding *finding =
            walk_draft(walk, FAULT_DIM_NAME_CONFLICT, at_span(axis->input->span, axis->input->name),
                       "dimension '%s' is given as both %" PRId64 " and %" PRId64, name->text,
                       named->size.constant, given);

        finding_help(finding,
                     "Axes that share a name are meant to be equal. Check the shapes given.");
        walk_report(walk, finding);
        named->size = DIM_UNKNOWN;
    }
    return size;
}

static struct dim free_size(struct binder *binder, const struct axis *axis)
{
    struct walk *walk = binder->walk;
    const struct name *name = axis_name(axis);
    struct named_size *named = name ? named_size(walk, name) : NULL;

    if (named && dim_is_known(named->size) && !walk->unshares) {
        walk->has_shared = true;
        return named->size;
    }

    const char *label = axis_label(walk->arena, axis);
    const struct dim_request *request = find_dim_request(binder, label);
    struct dim lowest = dim_const(request ? request->lowest : !walk->options->takes_any_feed);
    struct dim highest =
        request && request->highest < INT64_MAX ? dim_const(request->highest) : DIM_UNKNOWN;
    struct dim size = dim_same(lowest, highest)
                          ? lowest
                          : dim_new_symbol(walk->pool, label, SYMBOL_INPUT, lowest, highest);

    if (request && walk->options->steps)
        size = dim_mul(walk->pool, size,
                       dim_const(walk->options->steps[request - walk->options->dims]));
    walk->has_fixed_axes |= request != NULL;
    if (named)
        *named = (struct named_size){
            !named->is_set || dim_same(named->size, size) ? size : DIM_UNKNOWN, true};
    return size;
}

static struct dim size_of_name(void *data, const char *name)
{
    struct binder *binder = data;
    const struct declared_dim declared = {.param =
                                              names_intern_text(&binder->walk->model->names, name)};
    bool unshares = binder->walk->unshares;

    /* The caller has said that the axes of this name are equal. */
    binder->walk->unshares = false;

    struct dim size = free_size(binder, &(struct axis){.declared = &declared});
    binder->walk->unshares = unshares;
    return size;
}

static struct dim stated_size(struct binder *binder, const struct axis *axis)
{
    const char *const *const *all = binder->options->formulas;
    const char *const *own = all ? all[axis->input - binder->walk->model->graph->inputs] : NULL;
    struct dim size;

    return own && own[axis->index] &&
                   dim_parse(binder->walk->pool, own[axis->index], size_of_name, binder, &size)
               ? size
               : free_size(binder, axis);
}

static struct fact tensor_fact(struct binder *binder, const struct declaration *input,
                               const struct type *type, const struct input_request *request)
{
    struct fact fact = fact_of_tensor_type(type ? type->dtype : DTYPE_UNKNOWN);
    bool has_shape = type && type->rank >= 0;
    int n_free = has_shape ? 0 : LIMIT_RANK;

    for (int i = 0; has_shape && i < type->rank; i++)
        n_free += !declared_is_fixed(&type->dims[i]);
    fact.lineage.free_axes = (uint8_t)MIN(n_free, LIMIT_RANK);
    fact.lineage.doubts = declares_zero_size(input) ? DOUBT_EMPTY_INPUT : 0;
    if (!request && !has_shape)
        return fact;
    fact.rank = request ? request->rank : type->rank;

    struct dim *dims = NEW_ARRAY(binder->walk->arena, struct dim, fact.rank);
    for (int i = 0; i < fact.rank; i++) {
        struct axis axis = {input, has_shape ? &type->dims[i] : NULL, i};

        if (axis.declared && declared_is_fixed(axis.declared))
            dims[i] = dim_const(axis.declared->value);
        else if (request)
            dims[i] = given_size(binder, &axis, request->sizes[i]);
        else
            dims[i] = stated_size(binder, &axis);
    }
    fact.dims = dims;
    return fact;
}

static struct fact input_fact(struct binder *binder, const struct declaration *input,
                              const struct type *type, const struct input_request *request)
{
    struct arena *arena = binder->walk->arena;

    if (type && type->kind == TYPE_TENSOR)
        return tensor_fact(binder, input, type, request);
    /* The items of a sequence need not agree on a named size, so they get no symbols. */
    if (!request) {
        struct fact fact = fact_of_type(arena, type);

        fact.lineage.free_axes = LIMIT_RANK;
        return fact;
    }
    if (!type || !type->kind)
        return tensor_fact(binder, input, NULL, request);

    struct fact element = input_fact(binder, input, type->element, request);
    return fact_of_container(arena, type->kind, &element, DIM_UNKNOWN, NULL);
}

static void bind_inputs(struct binder *binder, bool are_requested)
{
    struct walk *walk = binder->walk;
    const struct graph *graph = walk->model->graph;
    /* Before IR 4, every initializer had to be an input. */
    bool overrides = walk->options->takes_any_feed && walk->model->ir_version >= 4;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];
        const struct input_request *request = binder->requests[i];

        if (input->value && (request != NULL) == are_requested &&
            (request || overrides || !value_is_stored(input->value)))
            walk->facts[input->value->id] = input_fact(binder, input, input->type, request);
    }
}

void inputs_bind(struct walk *walk)
{
    const struct inference_options *options = walk->options;
    struct binder binder = {
        .walk = walk,
        .options = options,
        .requests = requests_match(walk),
        .is_dim_used = NEW_ARRAY(walk->arena, bool, options->n_dims),
        .known = {.arena = walk->arena},
    };

    /* Requested inputs go first, so that the others can take named sizes from them. */
    bind_inputs(&binder, true);
    bind_inputs(&binder, false);
    for (size_t i = 0; i < options->n_dims; i++)
        if (!binder.is_dim_used[i])
            requests_report_unknown(walk, "dynamic dimension", options->dims[i].name,
                                    &binder.known);
}
