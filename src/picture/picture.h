/* What to draw of a model: boxes and arrows, as JSON. docs/json.md describes the keys. */
#pragma once

#include "base/json.h"
#include "shapes/inference.h"

struct type_texts {
    struct names keys;
    const char **texts; /* By the key's id. */
    size_t count;
};

/* Findings by some id. Most ids have none. */
struct placed_findings {
    size_t n_ids;
    struct findings **lists; /* NULL until there is one. */
};

const struct findings *findings_at(const struct placed_findings *placed, uint32_t id);
/* The same, to add to. */
struct findings *findings_place(struct arena *arena, struct placed_findings *placed, uint32_t id);

struct picture {
    struct arena *arena, *scratch;
    struct type_texts *type_texts;
    const struct model *model;
    const struct inference *inference;
    bool *is_shown, *is_centre;     /* By node id. */
    struct placed_findings at_node; /* By node id. */
    struct placed_findings
        at_value; /* By value id, for the inputs and outputs of the main graph. */
    struct findings elsewhere;
};

/* Puts each finding with the box that should carry it. Nothing is shown yet. */
struct picture *picture_new(const struct inference *inference, const struct findings *findings);
/* The box that stands for a value: its producer, or else its first reader. NULL if it has neither.
 */
const struct node *picture_node_of(const struct value *value);
/* The node that a finding is at or nearest to, or its outermost call; else NULL. */
const struct node *picture_node_at(const struct picture *picture, const struct finding *finding);
/* Whether it is written into the boxes that read it, rather than drawn. */
bool picture_is_constant(const struct picture *picture, const struct value *value);

/* The main graph and its subgraphs. */
void picture_show_all(struct picture *picture);
/* What is within `radius` arrows of the node. Of many neighbours, it takes the first few. */
void picture_show_around(struct picture *picture, const struct node *node, int radius);

/* Adds `nodes` and `edges`, as rows that may be lazy, and `findings`. */
void picture_fill_json(const struct picture *picture, cJSON *result, bool is_lazy);
/* The same for the main graph as a whole, by modules. `opened` are globs of those to look inside.
 */
void picture_fill_overview(const struct picture *picture, const char *const *opened,
                           size_t n_opened, cJSON *result);

/* The parts that those two share. */
cJSON *picture_add_node(const struct picture *picture, cJSON *nodes, const struct node *node);
void picture_add_edge(const struct picture *picture, cJSON *edges, const char *from, const char *to,
                      const struct value *value);
void picture_add_findings(cJSON *object, const struct findings *findings);
