/* Visits the nodes of a graph in order, and keeps track of where that is. */
#include "shapes/walk.h"

#include "model/fit.h"
#include "shapes/control/fork.h"

enum { POLL_INTERVAL = 1024 };

#define FACT_TAINTED ((struct fact){.rank = -1, .is_tainted = true})

static void infer_unknown_operator(struct infer *in)
{
    walk_mark_incomplete(in);
    for (uint32_t i = 0; i < in->node->n_outputs; i++)
        if (in->node->outputs[i])
            declared_adopt(in, in->node->outputs[i]);
}

static const struct shape_function *function_for(struct walk *walk,
                                                 const struct op_signature *signature)
{
    static const struct shape_function missing = {.infer = infer_unknown_operator};
    const struct shape_function **slot = &walk->functions[signature - op_signatures];

    if (!*slot) {
        const struct shape_function *found = shape_function_of(signature);

        *slot = found ? found : &missing;
    }
    return *slot;
}

static void infer_operator(struct infer *in)
{
    const struct node *node = in->node;

    if (in->walk->frame && !call_check_node(in))
        return;
    types_apply_signature(in);

    bool has_type_fault = in->has_failed;
    function_for(in->walk, node->op->signature)->infer(in);
    for (uint32_t i = 0; i < node->n_outputs; i++) {
        struct fact *output = infer_output(in, i);

        if (has_type_fault)
            output->contents = NULL;
        else
            types_check_output(in, i, output);
    }
}

/*
 * An operator used before its first opset is a fault, but its meaning is plain. ONNX Runtime's
 * optimiser writes LayerNormalization at any opset. Gives the node as it would be then, or NULL.
 */
static const struct node *at_first_opset(struct walk *walk, const struct node *node)
{
    size_t count;
    const struct op_signature *first =
        op_versions(op_domain_from_name(node->op->domain->text), node->op->type->text, &count);

    if (!first || node->is_misfit || !node_fits(node, first))
        return NULL;

    struct node *later = arena_copy(walk->arena, node, 1, sizeof *node);
    struct node_op *op = arena_copy(walk->arena, node->op, 1, sizeof *op);

    op->signature = first;
    op->opset = first->since;
    later->op = op;
    return later;
}

static bool infer_early_operator(struct infer *in)
{
    struct infer later = *in;

    later.node = at_first_opset(in->walk, in->node);
    if (!later.node)
        return false;
    later.opset = later.node->op->opset;
    infer_operator(&later);
    in->has_failed = later.has_failed;
    return true;
}

/* Whether the node takes that input at any shape: it has no other operand that is not a scalar. */
static bool takes_any_shape(const struct infer *in, uint32_t slot)
{
    const struct node *node = in->node;

    if (!node_has(node, OP_ELEMENTWISE | OP_READS_SHAPE) ||
        (slot > 0 && !node_has(node, OP_COMMUTATIVE | OP_COMPARISON)))
        return false;
    for (uint32_t i = 0; i < node->n_inputs; i++)
        if (i != slot && infer_has_input(in, i) && infer_input(in, i)->rank != 0)
            return false;
    return true;
}

/* Whether any input is tainted. Shape functions pass over an unknown rank without a word. */
static bool survey_inputs(struct infer *in)
{
    const struct node *node = in->node;
    bool is_tainted = false, is_incomplete = false;

    for (uint32_t i = 0; i < node->n_inputs; i++) {
        if (!node->inputs[i])
            continue;

        const struct fact *input = &in->facts[node->inputs[i]->id];
        is_tainted |= input->is_tainted;
        lineage_add(&in->lineage, input->lineage);
        if (input->rank < 0 && !input->container && !is_incomplete && infer_has_input(in, i))
            is_incomplete = !takes_any_shape(in, i);
    }
    if (is_incomplete)
        walk_mark_incomplete(in);
    return is_tainted;
}

static void settle_value(struct walk *walk, const struct value *value, bool has_failed)
{
    if (value->is_ambiguous || value->is_undefined)
        walk->facts[value->id] = FACT_TAINTED;
    else if (value->extra->info || value->extra->output || walk->disputes)
        declared_check(walk, value, has_failed);
}

static void visit_node(struct walk *walk, const struct graph *graph, uint32_t position)
{
    const struct node *node = graph->order[position];
    struct infer in = {
        .arena = walk->arena,
        .pool = walk->pool,
        .node = node,
        .opset = node->op->opset,
        .walk = walk,
        .facts = walk->facts,
        .position = position,
    };

    if (walk->options->revise)
        walk->options->revise(&in, walk->options->observer_data);
    if (walk->forks)
        fork_recall_needs(&in);

    bool is_tainted = survey_inputs(&in);
    bool is_sound = !node->is_misfit && !node->in_cycle, has_lost_shape = false;

    for (uint32_t i = 0; i < node->n_outputs; i++)
        if (node->outputs[i])
            walk->facts[node->outputs[i]->id] = FACT_UNKNOWN;

    if (is_sound && node->op->status == NODE_OPERATOR) {
        infer_operator(&in);
    } else if (is_sound && node->op->status == NODE_CALL) {
        call_infer(&in);
    } else if (is_sound && node->op->status == NODE_CUSTOM) {
        infer_unknown_operator(&in);
    } else if (!is_sound || node->op->status != NODE_NOT_IN_OPSET || !infer_early_operator(&in)) {
        is_tainted = true;
        walk_mark_incomplete(&in);
    }

    for (uint32_t i = 0; i < node->n_outputs; i++) {
        if (!node->outputs[i])
            continue;
        walk->facts[node->outputs[i]->id].is_tainted |= is_tainted || in.has_failed;
        lineage_add(&walk->facts[node->outputs[i]->id].lineage, in.lineage);
        if (walk->forks)
            fork_rejoin(walk, node->outputs[i]);
        has_lost_shape |= walk->facts[node->outputs[i]->id].rank < 0;
        settle_value(walk, node->outputs[i], in.has_failed);
    }
    if (has_lost_shape && walk->pass != PASS_TRIAL)
        walk_mark_unvouched(walk, node);
    if (walk->options->observe && walk->pass == PASS_FINAL && walk_may_run(walk))
        walk->options->observe(&in, walk->options->observer_data);
}

static struct fact stored_fact(struct walk *walk, enum dtype dtype, const int64_t *sizes, int rank)
{
    struct fact fact = fact_of_tensor_type(dtype);
    struct dim *dims = arena_take(walk->arena, (size_t)rank * sizeof *dims);

    for (int i = 0; i < rank; i++) {
        dims[i] = sizes[i] < 0 ? DIM_UNKNOWN : dim_const(sizes[i]);
        fact.is_tainted |= sizes[i] < 0;
    }
    fact.dims = dims;
    fact.rank = rank;
    return fact;
}

static struct fact initializer_fact(struct walk *walk, const struct value *value)
{
    const struct sparse_tensor *sparse = value->extra->sparse_initializer;
    const struct tensor *tensor = value->extra->initializer;

    /* Runtimes hand a sparse initializer to operators as a dense tensor. */
    if (!tensor)
        return stored_fact(walk, sparse->values ? sparse->values->dtype : DTYPE_UNKNOWN,
                           sparse->dims, sparse->rank);

    struct fact fact = stored_fact(walk, tensor->dtype, tensor->dims, tensor->rank);
    fact.contents = contents_of_tensor(walk->arena, tensor);
    return fact;
}

static void bind_sources(struct walk *walk, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_values; i++) {
        const struct value *value = graph->values[i];
        struct fact *fact = &walk->facts[value->id];

        if (value->producer)
            continue;
        /* An input that was bound overrides its initializer. */
        if (value_is_stored(value) && !(value->extra->input && fact->kind))
            *fact = initializer_fact(walk, value);
        settle_value(walk, value, false);
    }
}

static void keep_facts(struct walk *walk, const struct graph *graph)
{
    struct graph_state *state = &walk->graphs[graph->id];
    bool is_first = !state->kept;

    if (is_first)
        state->kept = NEW_ARRAY(walk->arena, struct fact, graph->n_values);
    for (uint32_t i = 0; i < graph->n_values; i++) {
        const struct fact *fact = &walk->facts[graph->values[i]->id];

        state->kept[i] = is_first ? *fact : fact_join(walk->arena, &state->kept[i], fact);
    }
}

void walk_limit_visits(struct walk *walk, size_t count)
{
    if (count > LIMIT_NODE_VISITS)
        arena_refuse(walk->arena, REFUSAL_LIMIT,
                     "with calls and loop bodies expanded, the model has more than %s nodes",
                     text_of_count(walk->arena, LIMIT_NODE_VISITS));
}

void walk_limit_depth(struct walk *walk, int depth, int call_depth)
{
    if (call_depth > LIMIT_CALL_DEPTH)
        arena_refuse(walk->arena, REFUSAL_LIMIT, "functions call each other more than %d deep",
                     LIMIT_CALL_DEPTH);
    if (depth > LIMIT_CALL_DEPTH + LIMIT_NESTING)
        arena_refuse(walk->arena, REFUSAL_LIMIT, "calls and subgraphs nest more than %d deep",
                     LIMIT_CALL_DEPTH + LIMIT_NESTING);
}

static void count_visits(struct walk *walk, size_t count)
{
    size_t before = walk->n_visits;

    walk->n_visits += count;
    if (before / POLL_INTERVAL != walk->n_visits / POLL_INTERVAL) {
        arena_poll(walk->arena);
        walk_limit_visits(walk, walk->n_visits);
    }
}

/* A node that is visited many times counts for more, the longer its lists are. */
static size_t cost_of(const struct walk *walk, const struct node *node)
{
    size_t length = (size_t)node->n_inputs + node->n_outputs;

    for (uint32_t i = 0; walk->depth > 1 && i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];

        if (attr->reference)
            attr = call_resolve(walk->frame, attr);
        length += attr ? 1 + attr->count : 1;
    }
    return 1 + length / 16;
}

void walk_graph(struct walk *walk, const struct graph *graph)
{
    walk_limit_depth(walk, walk->depth++, walk->call_depth);
    walk->graphs[graph->id].is_active = true;
    /* Binding and keeping values is work too, even in a graph with no nodes. */
    count_visits(walk, graph->n_values / 16);
    bind_sources(walk, graph);
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        if (walk->has_failure && walk->options->stops_at_failure)
            break;
        count_visits(walk, cost_of(walk, graph->order[i]));
        visit_node(walk, graph, i);
    }
    if (graph != walk->model->graph && walk->pass == PASS_FINAL)
        keep_facts(walk, graph);
    walk->graphs[graph->id].is_active = false;
    walk->depth--;
}

void walk_region(struct infer *in, const struct graph *graph, struct region *region, enum pass pass)
{
    struct walk *walk = in->walk;
    struct region *outer = walk->region;
    const struct frame *frame = walk->frame;
    enum pass outer_pass = walk->pass;

    region->guard = outer ? dim_and(walk->pool, outer->guard, region->runs) : region->runs;
    if (!dim_is(region->runs, 1) || pass == PASS_TRIAL)
        walk->region = region;
    walk->pass = MIN(outer_pass, pass);
    /* A graph that came in as a function's argument refers to the parameters of its own home. */
    while (walk->frame && walk->frame->function != graph->function)
        walk->frame = walk->frame->outer;

    for (uint32_t i = 0; i < graph->n_inputs; i++)
        if (graph->inputs[i].value)
            lineage_add(&walk->facts[graph->inputs[i].value->id].lineage, in->lineage);
    walk_graph(walk, graph);
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        lineage_add(&in->lineage, walk_result(walk, graph, i)->lineage);

    walk->region = outer;
    walk->pass = outer_pass;
    walk->frame = frame;
}

struct attempt walk_try(struct infer *in, uint32_t position)
{
    struct walk *walk = in->walk;
    const struct graph *graph = in->node->graph;
    struct region trial = {.runs = dim_const(1), .guard = dim_const(1)}, *outer = walk->region;
    struct attempt attempt = {.node = graph->order[position], .needs = dim_const(1)};
    enum pass pass = walk->pass;

    walk->region = &trial;
    walk->pass = PASS_TRIAL;
    walk->attempt = &attempt;
    visit_node(walk, graph, position);
    walk->region = outer;
    walk->pass = pass;
    walk->attempt = NULL;
    attempt.failure = trial.failure;
    return attempt;
}

void walk_bind(struct walk *walk, const struct graph *graph, uint32_t slot, const struct fact *fact)
{
    if (graph_input(graph, slot))
        walk->facts[graph_input(graph, slot)->id] = *fact;
}

const struct fact *walk_result(const struct walk *walk, const struct graph *graph, uint32_t slot)
{
    return inference_fact(walk->result, graph_output(graph, slot));
}

const struct graph *walk_subgraph(const struct infer *in, const char *name)
{
    const struct attr *attr = infer_attr(in, name);
    const struct model *model = in->walk->model;

    if (!attr || attr->type != ATTR_GRAPH || !attr->count)
        return NULL;

    const struct graph *graph = attr->graphs[0];
    bool is_linked = graph->id < model->n_graphs && model->graphs[graph->id] == graph;
    return is_linked && !in->walk->graphs[graph->id].is_active ? graph : NULL;
}

void walk_finish(struct walk *walk)
{
    for (uint32_t id = 1; id < walk->model->n_graphs; id++) {
        const struct graph *graph = walk->model->graphs[id];
        const struct fact *kept = walk->graphs[id].kept;

        for (uint32_t i = 0; i < graph->n_values; i++)
            walk->facts[graph->values[i]->id] = kept ? kept[i] : FACT_UNKNOWN;
    }
}
