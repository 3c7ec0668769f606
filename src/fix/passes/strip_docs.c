/* No doc strings and no stack traces, which name the exporter's files. */
#include "fix/session.h"
#include "format/splice.h"
#include "format/visit.h"

struct stripper {
    struct splice *splice;
    size_t n_docs, n_traces;
    uint64_t size;
};

static bool is_stack_trace(const struct visit *visit)
{
    static const char ending[] = "stack_trace";
    const uint32_t length = sizeof ending - 1;
    struct wire_field key;

    if (visit->field.tag != BYTES_TAG(NODE_METADATA_PROPS) || !visit_is_in(visit, "NodeProto"))
        return false;
    wire_find_last(wire_over(visit->window, visit->field.body), BYTES_TAG(ENTRY_KEY), &key);
    return key.body.length >= length &&
           memcmp(window_bytes(visit->window, key.body) + key.body.length - length, ending,
                  length) == 0;
}

static bool strip_field(const struct visit *visit, void *data)
{
    struct stripper *stripper = data;
    bool is_doc = visit->field.body.length && same_text(visit_name(visit), "doc_string");

    if (!is_doc && !is_stack_trace(visit))
        return true;
    splice_remove(stripper->splice, visit->field.body);
    *(is_doc ? &stripper->n_docs : &stripper->n_traces) += 1;
    stripper->size += field_span(&visit->field).length;
    return false;
}

static void strip_docs(struct fixer *fixer)
{
    struct stripper stripper = {.splice = splice_new(fixer->model->window)};

    visit_model(fixer->model->window, (struct visitor){.enter = strip_field, .data = &stripper});
    if (stripper.size)
        fixer_log(fixer, "removed %zu doc string%s and %zu stack trace%s (%s)", stripper.n_docs,
                  plural(stripper.n_docs), stripper.n_traces, plural(stripper.n_traces),
                  text_of_bytes(fixer->arena, stripper.size));
    fixer_commit_splice(fixer, stripper.splice);
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->strips_docs;
}

const struct pass pass_strip_docs = {"strip-docs", STAGE_LABEL, is_wanted, strip_docs};
