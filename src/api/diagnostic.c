#include "api/diagnostic.h"

#include "base/hash.h"
#include "lint/rule.h"

/* Adds {name, op, index, graph}. */
static cJSON *add_node(struct arena *arena, cJSON *parent, const char *key, const struct node *node)
{
    cJSON *object = json_add_object(parent, key);

    json_add_text(object, "name", node_name(node)->text);
    json_add_text(object, "op", node->op->type->text);
    json_add_int(object, "index", node->index);
    json_add_text(object, "graph", graph_path(arena, node->graph));
    return object;
}

void json_add_range(cJSON *parent, const char *key, struct text_range range)
{
    cJSON *object = json_add_object(parent, key);

    json_add_int(object, "line", range.line);
    json_add_int(object, "column", range.column);
    json_add_int(object, "end_line", range.end_line);
    json_add_int(object, "end_column", range.end_column);
}

static uint64_t mix(uint64_t hash, const char *text)
{
    return hash_bytes(text, strlen(text), hash);
}

/*
 * Baselines store this, so it must not change between releases. It leaves out positions, and the
 * message wherever something else tells the finding apart, so that it survives a new export.
 */
static uint64_t identity_of(struct arena *arena, const struct finding *finding)
{
    const struct node *node = finding->node;
    uint64_t hash = mix(mix(0, finding->rule->name), severity_name(finding->severity));

    if (node)
        hash = mix(mix(mix(hash, node_name(node)->text), node->op->type->text),
                   graph_path(arena, node->graph));
    for (size_t i = 0; i < finding->n_tensors; i++)
        hash = mix(hash, finding->tensors[i]->text);
    return node || finding->n_tensors ? hash : mix(hash, finding->message);
}

struct fingerprints {
    struct names identities;
    uint64_t *repeats; /* By the identity's id. */
    size_t n_repeats;
};

static uint64_t next_fingerprint(struct fingerprints *seen, uint64_t identity)
{
    uint32_t id = names_intern(&seen->identities, &identity, sizeof identity)->id;

    return identity + (*ITEM_FOR_ID(seen->identities.arena, seen->repeats, seen->n_repeats, id))++;
}

/* Reading an origin costs as much as its node is long, and one node can have many findings. */
struct origins {
    const struct model *model;
    const struct origin **of_node; /* By id; NULL until read. Without a file if it has none. */
};

static const struct origin *origin_of(struct origins *origins, const struct node *node)
{
    const struct model *model = origins->model;

    if (!origins->of_node)
        origins->of_node = NEW_ARRAY(model->arena, const struct origin *, model->n_nodes);
    if (!origins->of_node[node->id]) {
        struct origin *origin = NEW(model->arena, struct origin);

        node_origin(model, node, origin);
        origins->of_node[node->id] = origin;
    }
    return origins->of_node[node->id]->file ? origins->of_node[node->id] : NULL;
}

/* A finding about one weight is shown at the line that uses the weight. */
static const struct origin *find_origin(struct origins *origins, const struct finding *finding)
{
    const struct node *node = finding->node;

    if (!node && finding->n_tensors == 1) {
        const struct value *value = model_find_value(origins->model, finding->tensors[0]->text);

        if (value && value->extra->initializer && value->n_uses)
            node = value->uses[0].node;
    }

    const struct origin *origin = node ? origin_of(origins, node) : NULL;
    for (const struct call_site *call = finding->called_from; call && !origin; call = call->outer)
        origin = origin_of(origins, call->node);
    return origin;
}

void json_add_source(cJSON *object, const struct origin *origin)
{
    cJSON *source = json_add_object(object, "source");

    json_add_text(source, "file", origin->file);
    json_add_int(source, "line", origin->line);
    json_add_text(source, "module", origin->module);
    json_add_text(source, "code", origin->code);
}

static void add_positions(cJSON *object, struct origins *origins, const struct finding *finding)
{
    const struct model *model = origins->model;
    const struct origin *origin = model->graph ? find_origin(origins, finding) : NULL;
    struct text_range range;

    if (origin)
        json_add_source(object, origin);
    if (model->text && text_locate(model->text, finding->span, &range))
        json_add_range(object, "range", range);
}

/* The outermost call's output names the place in the main graph, so it always has room. */
static void add_tensors(cJSON *object, struct finding finding)
{
    const struct call_site *call = finding.called_from;

    if (call) {
        finding.n_tensors = MIN(finding.n_tensors, FINDING_TENSORS - 2);
        if (call->node->n_outputs)
            finding_tensor(&finding, node_output_name(call->node, 0));
        while (call->outer)
            call = call->outer;
        if (call->node->n_outputs)
            finding_tensor(&finding, node_output_name(call->node, 0));
    }

    cJSON *tensors = finding.n_tensors ? json_add_array(object, "tensors") : NULL;
    for (size_t i = 0; i < finding.n_tensors; i++)
        json_add_text(tensors, NULL, finding.tensors[i]->text);
}

static void add_finding(struct arena *arena, cJSON *object, const struct finding *finding)
{
    json_add_text(object, "rule", finding->rule->name);
    json_add_text(object, "severity", severity_name(finding->severity));
    json_add_text(object, "message", finding->message);
    json_add_text(object, "help", finding->help ? finding->help : finding->rule->help);

    cJSON *notes = finding->n_notes ? json_add_array(object, "notes") : NULL;
    for (size_t i = 0; i < finding->n_notes; i++)
        json_add_text(notes, NULL, finding->notes[i]);
    if (finding->node)
        add_node(arena, object, "node", finding->node);

    cJSON *calls = finding->called_from ? json_add_array(object, "called_from") : NULL;
    for (const struct call_site *call = finding->called_from; call; call = call->outer)
        add_node(arena, calls, NULL, call->node);
    add_tensors(object, *finding);
    if (finding->fixable)
        json_add_bool(object, "fixable", true);
    if (finding->has_unsafe_fix)
        json_add_bool(object, "unsafe_fix", true);
}

void json_add_diagnostics(struct arena *arena, cJSON *array, const struct model *model,
                          const struct findings *findings)
{
    struct fingerprints seen = {.identities.arena = arena};
    struct origins origins = {.model = model};

    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = findings->items[i];
        cJSON *object = json_add_object(array, NULL);
        uint64_t fingerprint = next_fingerprint(&seen, identity_of(arena, finding));

        arena_poll(arena);
        add_finding(arena, object, finding);
        json_add_text(object, "fingerprint", arena_printf(arena, "%016" PRIx64, fingerprint));
        add_positions(object, &origins, finding);
    }
}
