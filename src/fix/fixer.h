/* What passes and repairs work with. */
#pragma once

#include "edit/edit.h"
#include "fix/fix.h"

struct fixer {
    const struct fix_request *request;
    const struct settings *settings; /* The user's: sizes, targets, ranges, contract. */
    struct store *store;             /* Its arena lasts as long as the job. */

    /* The model as it stands. fixer_commit replaces these, and frees all that they led to. */
    struct arena *arena;
    struct model *model;
    struct lint *lint;       /* With inference and weights; its findings are empty. */
    struct weights *weights; /* For a repair, whose `lint` skips the large ones. */
    struct edit *edit;
    const struct inference *any_feed; /* Kept by fixer_any_feed. */
    bool *is_faulty;                  /* Kept by fixer_is_faulty. */

    const char *repair; /* The name that changes are listed under. */
    struct session *session;
};

/* Passes run in this order. */
enum stage {
    STAGE_CUT,      /* --inputs, --outputs, --expose */
    STAGE_SIZES,    /* Numbers in --input-shape and --dim */
    STAGE_MEND,     /* The repairs of findings */
    STAGE_DYNAMIC,  /* Names in --input-shape, and undoing a trace */
    STAGE_BRANCHES, /* Those that fixed sizes rule out, once it is known which stay fixed */
    STAGE_SIMPLIFY,
    STAGE_OPSET,
    STAGE_FP16,
    STAGE_TARGET,
    STAGE_TIDY, /* The repairs again, if one of the four above changed something */
    STAGE_DECLARE,
    STAGE_LABEL, /* Names, docs and metadata */
    STAGE_SAFE_NAMES,
    STAGE_COUNT,
};

/* fix/passes/NAME.c defines `pass_NAME`. Its last edits are committed for it. */
struct pass {
    const char *name; /* As its option is spelt. */
    enum stage stage;
    bool (*is_wanted)(const struct fixer *fixer);
    void (*run)(struct fixer *fixer);
};

/* Applies the edits, loads the result and infers it. False, with nothing freed, if there are none.
 */
bool fixer_commit(struct fixer *fixer);
/* Commits, then runs another pass, wanted or not. False if anything has been refused. */
bool fixer_run(struct fixer *fixer, const struct pass *pass);
/* The findings of the model as it stands, under the user's targets, contract and choice of rules.
 */
const struct findings *fixer_findings(struct fixer *fixer);

/* Facts of the model as it stands that hold for whatever a runtime lets a caller feed. */
const struct inference *fixer_any_feed(struct fixer *fixer);

/* Such a node has no meaning to keep, so another spelling of it would only hide its error. */
bool fixer_is_faulty(struct fixer *fixer, const struct node *node);

/* A tensor of the main graph that the user named. Refuses the job if there is none. */
const struct value *fixer_find_value(struct fixer *fixer, const char *name);

/*
 * Lists a change. A long list is summed up by kind: changes are of one kind if they have the same
 * `format`, and the first few of each are shown.
 */
PRINTF_LIKE(2) void fixer_log(struct fixer *fixer, const char *format, ...);
/* Says what the change just listed took for granted: "the batch is the first axis". */
PRINTF_LIKE(2) void fixer_assume(struct fixer *fixer, const char *format, ...);
/*
 * Reports what cannot be done, as an error; call it for each such node. Nothing more is committed,
 * run or written.
 */
PRINTF_LIKE(3)
struct finding *fixer_refuse(struct fixer *fixer, struct place place, const char *format, ...);

enum safety {
    REPAIR_NONE,
    REPAIR_SAFE,   /* It keeps what the model computes, or is the only way to read it. */
    REPAIR_UNSAFE, /* It may change a result, so it waits for --unsafe and calls fixer_assume. */
};

/* What a rule's `repair` points to. */
struct repair {
    /* Cheap, since `check` asks it of every finding of the rule. NULL: always safe. */
    enum safety (*judge)(struct lint *lint, const struct finding *finding);
    /* It does not commit. Rounds go on for as long as repairs make edits. */
    void (*mend)(struct fixer *fixer, const struct finding *finding);
    bool removes; /* It goes first, so that nothing is repaired only to be dropped. */
};

static inline enum safety safe_if(bool holds)
{
    return holds ? REPAIR_SAFE : REPAIR_NONE;
}

static inline enum safety unsafe_if(bool holds)
{
    return holds ? REPAIR_UNSAFE : REPAIR_NONE;
}

/* True only the first time in a round that this repair asks about that graph, node or whatever. */
bool fixer_first_visit(struct fixer *fixer, const void *subject);
/* The same for all repairs together: of two that would rewrite one thing, the second waits. */
bool fixer_claim(struct fixer *fixer, const void *subject);
