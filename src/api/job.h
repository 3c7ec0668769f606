/* What a method of the API works with. */
#pragma once

#include "api/api.h"
#include "config/find.h"
#include "dims/printer.h"
#include "lint/settings.h"
#include "rules/table.h"

struct job {
    struct arena *arena;
    const struct api_request *request;
    const cJSON *params;
    const char *path;
    struct config config;
    struct settings settings;
    size_t n_rules_off, n_suppressed;       /* By the configuration; the second after job_lint. */
    const struct precision_plan *precision; /* After job_lint with the target fp16; else NULL. */
    struct dependencies *dependencies;
    struct model *model; /* Loaded from `path`. Its graph is NULL only if the method allows that. */
    cJSON *result;       /* An empty object, for the method to fill. */
};

enum method_needs {
    NEEDS_GRAPH,  /* For a file without one, the result is its faults. */
    NEEDS_FILE,   /* It runs even with no graph. */
    NEEDS_PARAMS, /* It takes the common parameters, and no model is loaded. */
    NEEDS_NOTHING,
};

/* api/methods/NAME.c defines `method_NAME`. To fail, a method calls arena_refuse. */
struct method {
    const char *name;
    void (*run)(struct job *job);
    const char *const *params; /* The keys it takes beyond the common ones; may be NULL. */
    /* Optional: whether it streams something besides its result. */
    bool (*has_output)(const cJSON *params);
    enum method_needs needs;
    bool writes; /* It is never run again because a file changed meanwhile. */
};

/* A method's own parameters. One of the wrong type refuses the job; an absent one is as shown. */
const char *job_text(struct job *job, const char *key); /* NULL */
bool job_flag(struct job *job, const char *key);        /* false */
int64_t job_int(struct job *job, const char *key, int64_t fallback);
struct word_list job_words(struct job *job, const char *key); /* empty */

/* Finds the configuration for job->path, and fills the settings from it. */
void job_read_config(struct job *job);

/* Inference at the sizes asked for. */
struct inference *job_infer(struct job *job, struct model *model);
/* The findings of the selected rules, in order. Given no `inference`, it infers itself. */
struct findings job_lint(struct job *job, struct model *model, const struct inference *inference);

/* Adds `errors`, `warnings`, `notes` and `diagnostics`, as in the result of `check`. */
void job_add_findings(struct job *job, cJSON *object, const struct model *model,
                      const struct findings *findings);
/*
 * For the methods other than `check`: adds the errors of loading and inference as above, if there
 * are any, so that a misspelt input name or a size that fails is never passed over.
 */
void job_add_faults(struct job *job, const struct inference *inference);
