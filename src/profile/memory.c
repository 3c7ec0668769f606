#include "profile/memory.h"

#include "profile/peak.h"
#include "shapes/infer.h"
#include "shapes/nn/samples.h"

/* What holds a value: constant data, or an activation's buffer, which views of it share. */
struct holder {
    struct amount bytes; /* The buffer's size; or those of a constant that no row has claimed. */
    struct amount parameters; /* Of a constant: likewise. */
    uint32_t born, dies;      /* Of a buffer: rows, both inclusive. */
    bool is_constant, is_input;
};

/* Holders in the order in which they were made. */
struct block {
    struct block *next;
    size_t count;
    struct holder holders[200];
};

struct read {
    struct holder *holder;
    size_t row;
};

struct memory {
    struct profile *profile;
    const struct model *model;
    struct arena *arena;
    struct holder **holders; /* By value id, for the latest call. */
    struct block *first, *last;
    struct amounts *amounts;
    struct read *reads; /* Those within subgraphs. */
    size_t n_reads;
    bool has_unknown_size;
};

struct memory *memory_new(struct profile *profile, const struct model *model)
{
    struct memory *memory = NEW(profile->arena, struct memory);
    memory->profile = profile;
    memory->model = model;
    memory->arena = profile->arena;
    memory->amounts = &profile->amounts;
    memory->first = memory->last = NEW(memory->arena, struct block);
    memory->holders = NEW_ARRAY(memory->arena, struct holder *, model->n_values);
    return memory;
}

static uint32_t last_row(const struct memory *memory)
{
    return (uint32_t)memory->profile->n_rows - 1;
}

static struct dim bytes_of(struct dim_pool *pool, const struct fact *fact)
{
    if (fact->container && fact->kind != TYPE_MAP)
        return dim_mul(pool, fact->container->length, bytes_of(pool, &fact->container->element));
    int bits = fact->kind == TYPE_TENSOR ? dtype_table[fact->dtype].bits : 0;
    if (bits == 0)
        return DIM_UNKNOWN;
    if (bits % 8 == 0)
        return dim_mul(pool, fact_count(pool, fact), dim_const(bits / 8));
    return dim_ceil_div(pool, fact_count(pool, fact), dim_const(8 / bits));
}

static struct holder *new_holder(struct memory *memory, struct holder holder)
{
    if (memory->last->count == ARRAY_LEN(memory->last->holders)) {
        memory->last->next = NEW(memory->arena, struct block);
        memory->last = memory->last->next;
    }
    memory->last->holders[memory->last->count] = holder;
    return &memory->last->holders[memory->last->count++];
}

/* `*sum` goes up by the dim. */
static void add_to(struct memory *memory, struct amount *sum, struct dim more)
{
    if (!dim_is(more, 0))
        *sum = amount_of(memory->amounts,
                         dim_add(memory->profile->pool, amount_dim(memory->amounts, *sum), more));
}

/* Scalars and tensors of sizes, indices, flags or text steer a model and are not learnt. */
static struct holder *new_constant(struct memory *memory, const struct fact *stored)
{
    struct dim_pool *pool = memory->profile->pool;
    struct holder *holder =
        new_holder(memory, (struct holder){AMOUNT_ZERO, AMOUNT_ZERO, .is_constant = true});

    if (stored && stored->rank > 0 && stored->dtype != DTYPE_INT64 && stored->dtype != DTYPE_BOOL &&
        dim_is_known(bytes_of(pool, stored))) {
        holder->parameters = amount_of(memory->amounts, fact_count(pool, stored));
        holder->bytes = amount_of(memory->amounts, bytes_of(pool, stored));
    }
    return holder;
}

static struct holder *new_buffer(struct memory *memory, const struct fact *fact, uint32_t row)
{
    struct dim bytes = profile_dim(memory->profile, bytes_of(memory->profile->pool, fact));

    memory->has_unknown_size |= !dim_is_known(bytes);
    return new_holder(memory,
                      (struct holder){amount_of(memory->amounts, bytes), .born = row, .dies = row});
}

/* NULL for a loop's own variables, which its node's inputs stand in for, and for omitted inputs. */
static struct holder *holder_of(struct memory *memory, const struct fact *facts,
                                const struct value *value, const struct call_site *site)
{
    for (; value && site && value->extra->input && value->graph == site->node->op->callee->body;
         site = site->outer)
        value = node_input(site->node, (uint32_t)(value->extra->input - value->graph->inputs));
    if (!value)
        return NULL;

    struct holder **holder = &memory->holders[value->id];
    if (!*holder && value_is_stored(value)) {
        *holder = new_constant(memory, &facts[value->id]);
    } else if (!*holder && value->extra->input && value->graph == memory->model->graph) {
        *holder = new_buffer(memory, &facts[value->id], 0);
        (*holder)->is_input = true;
    }
    return *holder;
}

static bool is_op_among(const struct node *node, const char *const *names)
{
    return node->op->signature && word_index(names, node->op->signature->name) >= 0;
}

static bool can_fold(const struct node *node)
{
    return node->op->signature && !node_has_subgraph(node) && !node_has(node, OP_RANDOM);
}

/* Moves a constant's unclaimed parameters to a row. `packed` is how many share an element. */
static void claim(struct memory *memory, struct profile_row *row, struct holder *holder,
                  int64_t packed)
{
    struct dim count = amount_dim(memory->amounts, holder->parameters);

    add_to(memory, &row->costs[METRIC_PARAMETERS],
           packed == 1 ? count : dim_mul(memory->profile->pool, count, dim_const(packed)));
    add_to(memory, &row->costs[METRIC_PARAMETER_BYTES], amount_dim(memory->amounts, holder->bytes));
    holder->parameters = holder->bytes = AMOUNT_ZERO;
}

static int64_t values_per_element(const struct infer *in, uint32_t slot)
{
    const struct node *node = in->node;
    int64_t bits = 8;
    if (infer_input(in, slot)->dtype != DTYPE_UINT8)
        return 1;
    if (slot == 1 ? is_op_among(node, WORDS("MatMulNBits", "MatMulBnb4"))
                  : slot == 0 && is_op_among(node, WORDS("GatherBlockQuantized")))
        bits = infer_attr_int(in, "bits", 4);
    else if (is_op_among(node, WORDS("QMoE")) && strstr(infer_input_name(in, slot), "_weights"))
        bits = infer_attr_int(in, "expert_weight_bits", 4);
    return bits > 0 && bits < 8 ? 8 / bits : 1;
}

/* The operators of ai.onnx.ml keep what they learnt in attributes. */
static void claim_attributes(struct memory *memory, struct infer *in, struct profile_row *row)
{
    for (uint32_t i = 0; i < in->node->n_attrs; i++) {
        const struct attr *attr = &in->node->attrs[i];
        enum dtype dtype = attr_dtype(in, attr->name->text);
        struct dim length = dim_const(attr_length(in, attr->name->text));
        struct fact stored = {.kind = TYPE_TENSOR, .dtype = dtype, .rank = 1, .dims = &length};
        if (dtype_is_float(dtype))
            claim(memory, row, new_constant(memory, &stored), 1);
    }
}

/* Returns the holder of the first input. */
static struct holder *read_inputs(struct memory *memory, struct infer *in, struct profile_row *row)
{
    uint32_t index = last_row(memory);
    struct holder *first = NULL;
    row->is_folded = can_fold(in->node);
    for (uint32_t i = 0; i < in->node->n_inputs; i++) {
        if (!infer_has_input(in, i))
            continue;
        struct holder *holder = holder_of(memory, in->facts, in->node->inputs[i], row->called_from);
        first = i == 0 ? holder : first;
        if (holder && holder->is_constant) {
            claim(memory, row, holder, values_per_element(in, i));
            continue;
        }
        row->is_folded = false;
        if (holder)
            holder->dies = index;
        if (holder && row->depth > 1)
            *PUSH(memory->arena, memory->reads, memory->n_reads) = (struct read){holder, index};
    }
    return first;
}

/* The result is a weight in another form, and takes the parameters on to its own first reader. */
static struct holder *fold(struct memory *memory, struct infer *in, struct profile_row *row)
{
    if (node_is(in->node, "Constant"))
        return new_constant(memory, infer_output(in, 0));
    struct holder *holder = new_constant(memory, NULL);
    holder->parameters = row->costs[METRIC_PARAMETERS];
    holder->bytes = row->costs[METRIC_PARAMETER_BYTES];
    row->costs[METRIC_PARAMETERS] = row->costs[METRIC_PARAMETER_BYTES] = AMOUNT_ZERO;
    return holder;
}

static void return_from_call(struct memory *memory, struct infer *in, const struct profile_row *row)
{
    const struct graph *body = in->node->op->callee->body;
    const struct call_site site = {in->node, row->called_from};
    for (uint32_t i = 0; i < MIN(in->node->n_outputs, body->n_outputs); i++)
        if (in->node->outputs[i])
            memory->holders[in->node->outputs[i]->id] =
                holder_of(memory, in->facts, body->outputs[i].value, &site);
}

void memory_visit(struct memory *memory, struct infer *in)
{
    const struct node *node = in->node;
    uint32_t index = last_row(memory);
    struct profile_row *row = &memory->profile->rows[index];
    struct amount *written = &row->costs[METRIC_ACTIVATION_BYTES];
    row->costs[METRIC_PARAMETERS] = row->costs[METRIC_PARAMETER_BYTES] = *written = AMOUNT_ZERO;
    if (node->op->status == NODE_CALL) {
        return_from_call(memory, in, row);
        return;
    }

    struct holder *first = read_inputs(memory, in, row);
    if (node->op->signature && node->op->signature->domain == DOMAIN_ML)
        claim_attributes(memory, in, row);
    struct holder *constant = row->is_folded ? fold(memory, in, row) : NULL;
    bool is_view = node_has(node, OP_VIEW) || node_is(node, "Dropout");
    for (uint32_t i = 0; i < node->n_outputs; i++) {
        if (!node->outputs[i])
            continue;
        struct holder **holder = &memory->holders[node->outputs[i]->id];
        if (constant || (is_view && i == 0)) {
            *holder = constant ? constant : first;
        } else {
            *holder = new_buffer(memory, infer_output(in, i), index);
            add_to(memory, written, amount_dim(memory->amounts, (*holder)->bytes));
        }
    }
}

void memory_repeat(struct memory *memory, size_t first)
{
    for (size_t i = memory->n_reads; i > 0 && memory->reads[i - 1].row >= first; i--) {
        struct holder *holder = memory->reads[i - 1].holder;
        if (holder->born < first || holder->is_input)
            holder->dies = last_row(memory);
    }
}

static void note_change(struct memory *memory, uint32_t row, struct dim bytes, int sign)
{
    struct amount *change = &memory->profile->rows[row].live_bytes;

    *change =
        amount_of(memory->amounts, dim_tally(memory->profile->pool,
                                             amount_dim(memory->amounts, *change), bytes, sign));
}

/* Notes the buffer's bytes as a change at the row of its birth, and at the one after its death. */
static void note_changes(struct memory *memory, const struct holder *buffer)
{
    struct profile *profile = memory->profile;
    struct dim bytes = amount_dim(memory->amounts, buffer->bytes);

    if (buffer->is_constant || !dim_is_known(bytes) || !profile->n_rows)
        return;
    note_change(memory, buffer->born, bytes, 1);
    if (buffer->dies < last_row(memory))
        note_change(memory, buffer->dies + 1, bytes, -1);
}

static void sum_live_bytes(struct memory *memory)
{
    struct profile *profile = memory->profile;
    struct profile_row *rows = profile->rows;
    struct dim sum = dim_const(0);

    for (size_t i = 0; i < profile->n_rows; i++)
        rows[i].live_bytes = AMOUNT_ZERO;
    for (const struct block *block = memory->first; block; block = block->next)
        for (size_t i = 0; i < block->count; i++)
            note_changes(memory, &block->holders[i]);
    for (size_t i = 0; i < profile->n_rows; i++) {
        sum = dim_tally(profile->pool, sum, amount_dim(memory->amounts, rows[i].live_bytes), 1);
        rows[i].live_bytes = amount_of(memory->amounts, dim_tidy(profile->pool, sum));
    }
}

bool memory_is_known(const struct memory *memory)
{
    return !memory->has_unknown_size;
}

void memory_release(struct memory *memory)
{
    for (struct block *block = memory->first, *next; block; block = next) {
        next = block->next;
        arena_give_back(memory->arena, block, sizeof *block);
    }
    arena_give_back(memory->arena, memory->holders,
                    memory->model->n_values * sizeof *memory->holders);
}

void memory_finish(struct memory *memory)
{
    struct profile *profile = memory->profile;
    const struct graph *graph = memory->model->graph;
    for (uint32_t i = 0; i < graph->n_outputs && profile->n_rows; i++) {
        struct holder *holder =
            holder_of(memory, profile->inference->facts, graph->outputs[i].value, NULL);
        if (holder && !holder->is_constant)
            holder->dies = last_row(memory);
    }
    sum_live_bytes(memory);
    memory_release(memory);
    peak_find(profile);
    profile->is_peak_exact &= !memory->has_unknown_size;
}
