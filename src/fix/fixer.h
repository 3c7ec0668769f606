/* What repairs work with. One round of them edits one model, which is then written and read again.
 */
#pragma once

#include "fix/fix.h"
#include "format/splice.h"

struct fixer {
    struct arena *arena; /* Lasts for the round. */
    struct lint *lint;
    struct model *model;
    struct splice *splice;
    const struct fix_request *request;
    const char *repair; /* The one running. */
    struct fix_result *result;
    struct arena *result_arena;
    struct names claims;
    uint32_t *last_suffix; /* By the id of a stem: see fixer_fresh_name. */
    struct names stems;
};

struct repair {
    const char *rule;
    /* Cheap, since `check` asks it of every finding of the rule. NULL: always. */
    bool (*can_mend)(struct lint *lint, const struct finding *finding);
    void (*mend)(struct fixer *fixer, const struct finding *finding);
};

/* Each list ends with an entry that has no rule. */
extern const struct repair removal_repairs[], order_repairs[], operand_repairs[],
    initializer_repairs[], declaration_repairs[], name_repairs[];

/* Runs the repair of each fixable finding. */
void mend_findings(struct fixer *fixer);

/* The repairs on request. Each does nothing unless it was asked for. */
void pin_sizes(struct fixer *fixer);
void expose_values(struct fixer *fixer);
void write_shapes(struct fixer *fixer);
void name_nodes(struct fixer *fixer);
void make_names_safe(struct fixer *fixer);
void strip_docs(struct fixer *fixer);

PRINTF_LIKE(2) void fixer_log(struct fixer *fixer, const char *format, ...);
/* True only the first time in a round: two repairs of one message take a round each. */
bool fixer_claim(struct fixer *fixer, struct span span);
/* True only the first time that this repair asks about that graph. */
bool fixer_first_visit(struct fixer *fixer, const struct graph *graph);
/* `wanted`, with a number after it if the model has that text anywhere. */
const struct name *fixer_fresh_name(struct fixer *fixer, const char *wanted);
/* Adds a ValueInfoProto to a graph. `type` may be NULL. */
void fixer_declare(struct fixer *fixer, const struct graph *graph, uint32_t field,
                   const struct name *name, const struct type *type);
/* The type that describes a stored tensor. */
const struct type *type_of_stored(struct arena *arena, enum dtype dtype, const int64_t *dims,
                                  int rank);

enum site_role { SITE_GRAPH, SITE_INPUT, SITE_OUTPUT, SITE_INFO, SITE_INITIALIZER, SITE_SPARSE };

/* The part of the model that a span belongs to. */
struct site {
    uint32_t offset;
    enum site_role role;
    const struct graph *graph;
    const struct declaration *declaration;
    const struct tensor *tensor;
};

/* NULL if the finding is at no graph, declaration or initializer. */
const struct site *site_of(struct lint *lint, const struct finding *finding);
