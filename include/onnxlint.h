/*
 * libonnxlint checks, describes, compares and repairs ONNX models.
 *
 * A method, a path and JSON parameters go in, and JSON or text comes out. The methods, parameters
 * and results are those of onnxlint-client and its daemon; docs/library.md lists them.
 *
 *     onnxlint *lint = onnxlint_new();
 *     if (onnxlint_call(lint, "check", "model.onnx", "{\"config\": false}") == ONNXLINT_OK)
 *         puts(onnxlint_json(lint));
 *     onnxlint_free(lint);
 *
 * The library never prints or exits, and starts no process. Its answers do not depend on the
 * locale, the floating-point mode or the size of the caller's stack. If any allocation fails, the
 * call either gives the same answer or is refused with ONNXLINT_LIMIT.
 *
 * A handle serves one thread at a time, and any number of handles may be at work at once.
 */
#ifndef ONNXLINT_H
#define ONNXLINT_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ONNXLINT_API __attribute__((visibility("default")))

#define ONNXLINT_CONFIG_NAME ".onnxlint.json"

typedef struct onnxlint onnxlint;

/* A faulty model is no failure: its faults are in the result. The codes are the daemon's too. */
enum onnxlint_status {
    ONNXLINT_OK = 0,
    ONNXLINT_UNKNOWN_METHOD = -32601,
    ONNXLINT_INVALID_PARAMS = -32602, /* Or a mistake in the configuration. */
    ONNXLINT_UNREADABLE = -32001,     /* A file could not be read or written. */
    ONNXLINT_LIMIT = -32002,          /* Memory ran out, or the model is past a limit. */
    ONNXLINT_CANCELLED = -32800,
};

/* Such as "0.3.0". */
ONNXLINT_API const char *onnxlint_version(void);

/* NULL if memory ran out. */
ONNXLINT_API onnxlint *onnxlint_new(void);
/* Forgets the buffers, the result and a cancellation. Keeps the settings, and up to 32 MB. */
ONNXLINT_API void onnxlint_reset(onnxlint *lint);
/* Accepts NULL. */
ONNXLINT_API void onnxlint_free(onnxlint *lint);

/*
 * Lets bytes in memory stand for the file `path`, which need not exist: a model in any form, the
 * `other` of diff, or external data, whose path is the model's directory and the tensor's location.
 * The bytes are not copied, and must stay as they are until onnxlint_reset or onnxlint_free.
 */
ONNXLINT_API enum onnxlint_status onnxlint_add_buffer(onnxlint *lint, const char *path,
                                                      const void *bytes, size_t size);

/*
 * Runs a method, such as "check", "shapes" or "fix", on the model at `path`. `params` is a JSON
 * object, or NULL. Its "config" is a path, an object, or false for none; without it, the nearest
 * .onnxlint.json at or above `path` applies.
 */
ONNXLINT_API enum onnxlint_status onnxlint_call(onnxlint *lint, const char *method,
                                                const char *path, const char *params);

/*
 * What these three return belongs to the handle, and lasts until its next call or reset.
 *
 * The result as one line of JSON. NULL if the call failed, or if memory runs out now.
 */
ONNXLINT_API const char *onnxlint_json(onnxlint *lint);
/* The text of "print", or the model from a "fix" that has no "output". A NUL follows it. */
ONNXLINT_API const void *onnxlint_output(const onnxlint *lint, size_t *size);
/* Why the latest function failed, in the client's words; otherwise "". */
ONNXLINT_API const char *onnxlint_error(const onnxlint *lint);

/*
 * The result as the client prints it, which lasts until the handle's next function. NULL on
 * failure. `options` is NULL, or a JSON object with any of:
 *
 *     "colour": true      with a terminal's escape codes
 *     "all": true         with nothing folded or cut short
 *     "findings": true    the diagnostics alone
 *     "format": "csv"     one of the client's; or "outline", for JSON with each list as its length
 *     "by": "node"        for profile; or "op" or "module"
 */
ONNXLINT_API const char *onnxlint_text(onnxlint *lint, const char *options);
/*
 * The same to a stream, as it is made. Unless `aside` is NULL, it gets the faults and remarks that
 * are no part of the result; the options "aside_colour" and "prefix" (of each remark) are for it.
 * The caller checks the streams; if `out` has failed, errno tells why.
 */
ONNXLINT_API enum onnxlint_status onnxlint_write(onnxlint *lint, const char *options, FILE *out,
                                                 FILE *aside);
/*
 * Brings back a result that was kept, or that a daemon gave, for onnxlint_text. `json` must be
 * what this release answered to the other arguments; only diagnostics may be taken out.
 */
ONNXLINT_API enum onnxlint_status onnxlint_restore(onnxlint *lint, const char *method,
                                                   const char *path, const char *params,
                                                   const char *json);

enum onnxlint_role {
    ONNXLINT_ROLE_MODEL,
    ONNXLINT_ROLE_DATA,
    ONNXLINT_ROLE_CONFIG,
    ONNXLINT_ROLE_OTHER
};

/* As stat gave it before it was read. The numbers are all 0 for one that was sought in vain. */
struct onnxlint_file {
    const char *path;
    enum onnxlint_role role;
    uint64_t device, inode;
    int64_t size, modified_ns, changed_ns;
};

/*
 * The files that the latest call's result or failure rests on, for a cache or a build system. They
 * last until the next call or reset.
 */
ONNXLINT_API const struct onnxlint_file *onnxlint_files(const onnxlint *lint, size_t *count);

enum onnxlint_kind {
    ONNXLINT_KIND_MODEL = 1,
    ONNXLINT_KIND_UNSURE = 2, /* Other programs use that ending too; the head would tell. */
    ONNXLINT_KIND_TEXT = 4,   /* The ending is that of a text form. */
};
#define ONNXLINT_HEAD_BYTES 4096

/*
 * What a file of that name is, as a sum of those. `head` is NULL, or its first ONNXLINT_HEAD_BYTES
 * (or all of it). Nothing is read.
 */
ONNXLINT_API unsigned onnxlint_classify(const char *path, const void *head, size_t size);

/*
 * Makes the running call, and each later one until onnxlint_reset, end with ONNXLINT_CANCELLED.
 * Any thread may do this, and so may a signal handler.
 */
ONNXLINT_API void onnxlint_cancel(onnxlint *lint);

/* Settings. The callbacks run one at a time, during a call, and of the handle may only cancel it.
 */

/* How many threads may read the weights of a large model. 0, the default, is one a processor. */
ONNXLINT_API void onnxlint_set_threads(onnxlint *lint, int count);
/* For the analysis of one model, apart from buffers and the result. 0, the default, is 2 GB. */
ONNXLINT_API void onnxlint_set_memory_limit(onnxlint *lint, size_t bytes);
/*
 * Unless 0, the default, the long lists of "shapes", "profile" and "graph" are made only as they
 * are written, and never held. The model's files then stay open until the next call or reset, and
 * writing fails if they have changed.
 */
ONNXLINT_API void onnxlint_set_lazy(onnxlint *lint, int is_lazy);
/* Sends what onnxlint_output would hold to a stream as it is made. The caller checks the stream. */
ONNXLINT_API void onnxlint_set_stream(onnxlint *lint, FILE *stream);
/* Tells how many bytes of weights have been read. */
ONNXLINT_API void onnxlint_on_progress(onnxlint *lint,
                                       void (*tell)(void *data, uint64_t done, uint64_t total),
                                       void *data);
/* Shows each file when it has been opened, and before it is read. */
ONNXLINT_API void onnxlint_on_open(onnxlint *lint, void (*see)(void *data, int fd), void *data);
/* Asks some 20 times a second whether to stop. Any answer but 0 cancels the call. */
ONNXLINT_API void onnxlint_on_poll(onnxlint *lint, int (*should_stop)(void *data), void *data);

#ifdef __cplusplus
}
#endif

#endif
