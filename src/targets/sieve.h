/* Most nodes meet most demands at a glance. A sieve spares those the whole evaluation. */
#pragma once

#include "targets/quirks.h"

struct sieve {
    struct judge *judge;
    const struct predicate *demand;
    bool passes_all;
    const struct name *attribute; /* The demand's; NULL if the model has no such name. */
    const uint8_t *faults;        /* By node id, if the demand is not to have `fault`; else NULL. */
    enum import_fault fault;
    int slot; /* The one input or output that the demand is about; else -1. */
};

/* Whether a node without the demand's attribute meets it. */
static inline bool absence_passes(const struct predicate *demand)
{
    return demand->test == TEST_PRESENT ? demand->is_negated : !demand->absent_value;
}

static inline struct sieve sieve_for(struct judge *judge, const struct predicate *demand)
{
    struct sieve sieve = {judge, demand, .slot = -1};

    if (demand->attribute) {
        sieve.attribute = names_find(&judge->inference->model->names, demand->attribute);
        sieve.passes_all = !sieve.attribute && absence_passes(demand);
    } else if (__builtin_popcount(demand->slots) == 1 && !(demand->slots >> LAST_SLOT)) {
        sieve.slot = __builtin_ctz(demand->slots);
    }
    if (demand->test == TEST_QUIRK && demand->is_negated && quirk_import_fault(demand->mask)) {
        sieve.fault = quirk_import_fault(demand->mask);
        sieve.passes_all = !(import_faults_of(judge)->met >> sieve.fault & 1);
        if (demand->operand == OPERAND_OUTPUT)
            sieve.faults = import_faults_of(judge)->by_node;
    }
    return sieve;
}

static inline bool attribute_passes(const struct sieve *sieve, const struct node *node)
{
    const struct predicate *demand = sieve->demand;

    for (uint32_t i = 0; i < node->n_attrs; i++)
        if (node->attrs[i].name == sieve->attribute)
            return demand->test == TEST_PRESENT && !demand->is_negated && !node->attrs[i].reference;
    return absence_passes(demand);
}

/* True only if the node meets the demand. */
__attribute__((always_inline)) static inline bool sieve_passes(const struct sieve *sieve,
                                                               const struct node *node)
{
    const struct predicate *demand = sieve->demand;

    if (sieve->faults)
        return sieve->faults[node->id] != sieve->fault;
    if (demand->attribute)
        return attribute_passes(sieve, node);
    if (sieve->slot < 0)
        return false;

    const struct value *value = demand->operand == OPERAND_INPUT
                                    ? node_input(node, (uint32_t)sieve->slot)
                                    : node_output(node, (uint32_t)sieve->slot);
    return value ? plainly_meets(sieve->judge, demand, value) : demand->test != TEST_PRESENT;
}
