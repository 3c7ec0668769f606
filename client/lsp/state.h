/* What the parts of the language server share. All of it belongs to the loop's thread. */
#pragma once

#include "client/lsp/backend.h"
#include "client/lsp/framing.h"
#include "service/heap.h"
#include "service/map.h"
#include "service/protocol.h"

#include <sys/queue.h>

enum { LSP_NOT_INITIALIZED = -32002, LSP_CONTENT_MODIFIED = -32801, LSP_REQUEST_FAILED = -32803 };

enum lsp_phase { PHASE_NEW, PHASE_RUNNING, PHASE_SHUT_DOWN };

struct lsp {
    struct lsp_options options;
    struct backend *backend;
    struct framing framing;
    enum lsp_phase phase;
    bool has_input_ended, is_over;
    char *shutdown_id; /* While its reply waits for the work in hand. */
    uint64_t drain_deadline;
    uv_timer_t tick_timer, drain_timer, check_timer, publish_timer;

    struct {
        int pid; /* 0 unless we can see the process. */
        bool reads_markdown, refreshes_hints;
        bool reads_targets; /* It reads the whole of each file that diagnostics are published on. */
    } editor;
    int64_t last_request_id; /* Of ours. */

    cJSON *roots;         /* The paths of the workspace's folders. */
    struct map documents; /* document.h */
    struct map models;    /* workspace.h */
    struct map targets;   /* target.h */
    bool are_hints_stale;
    char *stand_ins; /* Their directory, once it has been made. */
    LIST_HEAD(, query) queries;
    size_t n_queries;
};

/* These take the tree, which may be NULL. `id` is JSON. */
void lsp_reply(struct lsp *lsp, const char *id, cJSON *result);
void lsp_notify(struct lsp *lsp, const char *method, cJSON *params);
/* The editor's reply is ignored. */
void lsp_request(struct lsp *lsp, const char *method);
void lsp_fail(struct lsp *lsp, const char *id, int code, const char *message);
/* Into the editor's log, or in front of the user. */
void lsp_log(struct lsp *lsp, const char *text);
void lsp_warn(struct lsp *lsp, const char *text);

/* The session is to end with that process. */
void lsp_follow_editor(struct lsp *lsp, int64_t pid);

/* The path that a URI from the editor names, or NULL. */
const char *lsp_path(const struct lsp *lsp, struct arena *arena, const char *uri);
/* The same for every spelling of a file's directory. The file need not exist. */
const char *file_key(struct arena *arena, const char *path);

/* The outermost folder that holds the path, or NULL. */
const char *lsp_root_of(const struct lsp *lsp, const char *path);
/* From its folder. */
const char *lsp_name_of(const struct lsp *lsp, const char *path);
