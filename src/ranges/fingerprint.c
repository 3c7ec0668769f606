#include "ranges/fingerprint.h"

#include "base/hash.h"
#include "format/payload.h"

enum { SAMPLED_BYTES = 1024 };

static uint64_t hash_name(const struct name *name, uint64_t hash)
{
    return hash_bytes(name->text, name->length, hash);
}

static uint64_t hash_tensor(struct arena *scratch, const struct tensor *tensor, uint64_t hash)
{
    uint8_t bytes[SAMPLED_BYTES];

    hash = hash_bytes(&tensor->count, sizeof tensor->count, hash + tensor->dtype);
    if (!tensor->is_readable || tensor->dtype == DTYPE_STRING)
        return hash;

    size_t size = payload_next(payload_open(scratch, tensor), bytes, sizeof bytes);
    arena_reset(scratch);
    return hash_bytes(bytes, size, hash);
}

static uint64_t hash_node(const struct node *node)
{
    uint64_t hash = hash_name(node->op->type, 0);

    for (uint32_t i = 0; i < node->n_inputs; i++)
        hash = hash_name(node_input_name(node, i), hash);
    for (uint32_t i = 0; i < node->n_outputs; i++)
        hash = hash_name(node_output_name(node, i), hash);
    return hash;
}

/* A sum, so that the order in which the file has its parts does not count. */
const char *model_fingerprint(const struct model *model)
{
    struct arena *scratch = arena_scratch(model->arena);
    uint64_t sum = 0;

    for (uint32_t i = 0; i < model->n_graphs; i++) {
        const struct graph *graph = model->graphs[i];

        for (uint32_t j = 0; j < graph->n_nodes; j++)
            sum += hash_node(graph->nodes[j]);
        for (uint32_t j = 0; j < graph->n_values; j++)
            if (value_tensor(graph->values[j]))
                sum += hash_tensor(scratch, value_tensor(graph->values[j]),
                                   hash_name(graph->values[j]->name, 0));
    }
    return arena_printf(model->arena, "%016" PRIx64, sum);
}
