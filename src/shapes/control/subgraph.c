#include "shapes/control/subgraph.h"

#include "model/describe.h"

static bool check_list(struct infer *in, const char *attribute, const char *noun, uint32_t count,
                       struct subgraph_list expected)
{
    if (count == expected.count)
        return true;
    infer_fail(in, FAULT_SUBGRAPH_SIGNATURE, "%s has %" PRIu32 " %s%s, expected %zu: %s", attribute,
               count, noun, plural(count), expected.count, expected.words);
    return false;
}

const struct graph *subgraph_expect(struct infer *in, const char *attribute,
                                    struct subgraph_list inputs, struct subgraph_list outputs)
{
    const struct graph *graph = walk_subgraph(in, attribute);

    if (!graph) {
        walk_mark_incomplete(in);
        return NULL;
    }

    /* Before IR 4, initializers are listed after the real inputs. */
    uint32_t n_inputs = graph->n_inputs;
    while (n_inputs > inputs.count && graph->inputs[n_inputs - 1].value &&
           graph->inputs[n_inputs - 1].value->extra->initializer)
        n_inputs--;
    if (check_list(in, attribute, "input", n_inputs, inputs) &&
        check_list(in, attribute, "output", graph->n_outputs, outputs))
        return graph;

    /* Its own faults are independent of this one. */
    struct region unentered = {.runs = dim_const(0)};
    for (uint32_t i = 0; i < graph->n_inputs; i++)
        walk_bind(in->walk, graph, i, &FACT_UNKNOWN);
    walk_region(in, graph, &unentered, PASS_FINAL);
    return NULL;
}

struct dim subgraph_truth(struct infer *in, const struct fact *fact)
{
    size_t count = 0;
    const struct dim *elements = fact_elements(fact, &count);

    return elements && count == 1 ? dim_ne(in->pool, elements[0], dim_const(0)) : DIM_UNKNOWN;
}

void subgraph_bind(struct infer *in, const struct graph *graph, uint32_t slot,
                   const struct fact *fact)
{
    const struct declaration *input = &graph->inputs[slot];
    struct fact declared = fact_of_type(in->arena, input->type), bound = *fact;

    declared = fact_type(in->arena, &declared);
    if (fact_types_differ(&declared, fact)) {
        struct finding *finding = infer_fail(
            in, FAULT_SUBGRAPH_SIGNATURE,
            "input '%s' of the body is declared as %s, but is given %s", input->name->text,
            fact_type_text(in->arena, &declared), fact_type_text(in->arena, fact));

        finding_tensor(finding, input->name);
        finding_help(finding, "Correct the declaration, or pass a value of that type.");
        bound = FACT_UNKNOWN;
        bound.is_tainted = true;
    } else if (!fact->kind && !fact->is_tainted) {
        bound = declared;
    }
    walk_bind(in->walk, graph, slot, &bound);
}

bool subgraph_check_given(struct infer *in, uint32_t first)
{
    for (uint32_t slot = first; slot < in->node->n_inputs; slot++) {
        if (!infer_has_input(in, slot)) {
            infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                       "input %" PRIu32 " of %s is empty, but the body needs a value for it", slot,
                       in->node->op->signature->name);
            return false;
        }
    }
    return true;
}

void subgraph_check_shape(struct infer *in, const struct declaration *input,
                          const struct fact *given, const char *help)
{
    const struct type *type = input->type;

    if (!type || type->rank < 0 || given->rank < 0)
        return;

    bool fits = type->rank == given->rank;
    for (int i = 0; fits && i < type->rank; i++)
        fits = !declared_is_fixed(&type->dims[i]) || !dim_is_const(given->dims[i]) ||
               given->dims[i].constant == type->dims[i].value;
    if (!fits)
        finding_help(infer_fail(in, FAULT_SHAPE_MISMATCH,
                                "the body declares input '%s' as %s, but %s passes it %s",
                                input->name->text, type_text(in->arena, type),
                                in->node->op->signature->name,
                                fact_text(in->arena, in->pool, given)),
                     "%s", help);
}

void subgraph_record(struct walk *walk, const struct graph *graph, bool is_ruled_out)
{
    struct inference *result = walk->result;

    if (walk->pass == PASS_TRIAL)
        return;
    if (!result->branches)
        result->branches = NEW_ARRAY(walk->arena, uint8_t, walk->model->n_graphs);
    result->branches[graph->id] |= is_ruled_out ? BRANCH_RULED_OUT : BRANCH_MAY_RUN;
}

void subgraph_leave(struct infer *in, const struct region *region)
{
    struct finding *failure = region->failure;

    if (!failure)
        return;
    if (!infer_require(in, dim_not(in->pool, region->runs))) {
        walk_raise(in, failure);
        return;
    }
    /* It is no surprise that a branch which the sizes choose is not meant for some of them. */
    if ((dim_is_known(region->runs) && !dim_depends_on(in->pool, region->runs, SYMBOL_DATA)) ||
        !walk_may_run(in->walk))
        return;
    failure->severity = SEVERITY_WARNING;
    finding_note(failure, "the model fails here whenever %s runs this subgraph",
                 node_label(in->arena, in->node));
    walk_report(in->walk, failure);
}

bool subgraph_check_stackable(struct infer *in, const struct graph *body, uint32_t slot)
{
    const struct fact *item = walk_result(in->walk, body, slot);

    if (!item->kind || item->kind == TYPE_TENSOR)
        return true;
    finding_tensor(infer_fail(in, FAULT_SUBGRAPH_SIGNATURE,
                              "scan output '%s' of the body is %s, expected a tensor",
                              body->outputs[slot].name->text, fact_type_text(in->arena, item)),
                   body->outputs[slot].name);
    return false;
}

void subgraph_stack(struct infer *in, uint32_t output, const struct fact *item, int axis,
                    struct dim length)
{
    infer_set_dtype(in, output, item->dtype);
    infer_output(in, output)->is_tainted = item->is_tainted;
    if (item->rank < 0)
        return;

    struct dim *dims = infer_set_rank(in, output, item->rank + 1);
    for (int i = 0; i < item->rank; i++)
        dims[i + (i >= axis)] = item->dims[i];
    dims[axis] = length;
}
