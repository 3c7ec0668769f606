/* One run of `fix`: a model, and the drafts that follow from it. */
#pragma once

#include "fix/fixer.h"

struct session {
    struct fixer fixer;
    struct arena *arena;
    const struct rule *const *rules;
    struct model *original;
    struct settings settings; /* The user's, without sizes. */
    struct fix_result result;
    struct names kinds;

    struct arena *draft_arena; /* NULL while the model is the original. */
    struct lint *checked;      /* Of the model as it stands, once fixer_findings has run. */
    struct names visits;
    uint32_t n_commits, n_commits_when_mended;
    const struct pass *pass;
};

/* Makes a model the one that stands. `arena`, if any, is freed when the next one does. */
void session_adopt(struct session *session, struct arena *arena, struct model *model);
/* Infers the model as it stands again, at these sizes. Any edits are lost. */
void session_infer(struct session *session, const struct inference_options *sizes);
/* For a model that is loaded with no interest in whether its files change. */
struct dependencies *unwatched(struct arena *arena);

/* Commits changes that were made to the wire format, in a round with no other edits. */
struct splice;
bool fixer_commit_splice(struct fixer *fixer, struct splice *splice);

/* Gives the result its final form and its own data files, and writes it if it has a path. */
void session_deliver(struct session *session);
