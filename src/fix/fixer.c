/* Rounds: each one's edits make a draft in memory, which is read like any other model. */
#include "fix/session.h"

#include "base/suggest.h"
#include "format/load.h"
#include "format/splice.h"
#include "lint/lint.h"

static struct lint *new_lint(struct session *session, const struct inference *inference,
                             bool skips_weights)
{
    struct model *model = inference->model;
    struct settings *settings = arena_copy(model->arena, &session->settings, 1, sizeof *settings);
    struct lint lint = {
        .arena = model->arena,
        .model = model,
        .settings = settings,
        .inference = inference,
        .pool = inference->pool,
        .weights = weights_open(model->arena, model, session->fixer.request->scan, skips_weights)};

    settings->skip_weights = skips_weights;
    return arena_copy(model->arena, &lint, 1, sizeof lint);
}

void session_infer(struct session *session, const struct inference_options *sizes)
{
    struct fixer *fixer = &session->fixer;

    session->result.inference = inference_run(fixer->model, sizes);
    session->checked = NULL;
    fixer->any_feed = NULL;
    fixer->is_faulty = NULL;
    session->visits = (struct names){.arena = fixer->arena};
    fixer->lint = new_lint(session, session->result.inference, false);
    fixer->weights = fixer->lint->weights;
    fixer->edit = edit_begin(fixer->model, fixer->store);
}

void session_adopt(struct session *session, struct arena *arena, struct model *model)
{
    if (!model->graph)
        arena_refuse(session->arena, REFUSAL_UNREADABLE, "the repaired model cannot be read back");
    if (session->draft_arena)
        arena_free(session->draft_arena);
    session->draft_arena = arena;
    session->result.model = session->fixer.model = model;
    session->fixer.arena = model->arena;
    session_infer(session, &session->settings.sizes);
}

struct dependencies *unwatched(struct arena *arena)
{
    return arena_copy(arena, &(struct dependencies){.arena = arena}, 1,
                      sizeof(struct dependencies));
}

/* The original's data files stay open for the whole job, so recipes can refer to them. */
static void attach_data(struct session *session, struct arena *arena, struct source *source)
{
    const struct model *original = session->original;
    struct attachment *list = NULL;

    *PUSH(arena, list, source->n_attachments) =
        (struct attachment){STORE_LOCATION, pieces_source(session->fixer.store->large)};
    for (uint32_t i = 0; i < original->n_data_files; i++)
        if (original->data_files[i]->source)
            *PUSH(arena, list, source->n_attachments) = (struct attachment){
                original->data_files[i]->location->text, original->data_files[i]->source};
    source->attachments = list;
}

static struct pieces *start_draft(struct session *session)
{
    return pieces_new(arena_scratch(session->arena));
}

static bool adopt_draft(struct session *session, struct pieces *draft)
{
    struct arena *arena = draft->bytes.arena;
    struct source *source = pieces_source(draft);

    if (source->size > INT32_MAX)
        arena_refuse(arena, REFUSAL_LIMIT, "the result would pass protobuf's limit of 2 GiB");
    attach_data(session, arena, source);
    /* The draft rests on nothing of the last one's, so the two need not be loaded at once. */
    if (session->draft_arena)
        arena_free(session->draft_arena);
    session->draft_arena = NULL;
    session_adopt(session, arena,
                  model_load_source(arena, session->original->path, source, unwatched(arena)));
    session->n_commits++;
    return true;
}

bool fixer_commit(struct fixer *fixer)
{
    if (edit_is_empty(fixer->edit) || fixer->session->result.added.count)
        return false;

    struct pieces *draft = start_draft(fixer->session);
    edit_finish(fixer->edit, draft);
    return adopt_draft(fixer->session, draft);
}

bool fixer_commit_splice(struct fixer *fixer, struct splice *splice)
{
    if (splice_is_empty(splice))
        return false;

    struct pieces *draft = start_draft(fixer->session);
    splice_finish(splice, draft);
    return adopt_draft(fixer->session, draft);
}

bool fixer_run(struct fixer *fixer, const struct pass *pass)
{
    struct session *session = fixer->session;
    const struct pass *caller = session->pass;
    const char *repair = fixer->repair;

    fixer_commit(fixer);
    if (session->result.added.count)
        return false;
    session->pass = pass;
    fixer->repair = pass->name;
    pass->run(fixer);
    fixer_commit(fixer);
    session->pass = caller;
    fixer->repair = repair;
    return !session->result.added.count;
}

const struct findings *fixer_findings(struct fixer *fixer)
{
    struct session *session = fixer->session;

    if (!session->checked) {
        session->checked = new_lint(session, fixer->lint->inference, true);
        lint_run(session->checked, session->rules);
        fix_mark_findings(session->checked);
    }
    return &session->checked->findings;
}

const struct value *fixer_find_value(struct fixer *fixer, const char *name)
{
    const struct graph *graph = fixer->model->graph;
    const struct value *value = model_find_value(fixer->model, name);
    struct suggestion nearest = {.word = name};

    if (value && !value->is_undefined)
        return value;
    for (uint32_t i = 0; i < graph->n_values; i++)
        if (!graph->values[i]->is_undefined)
            suggest_offer(&nearest, graph->values[i]->name->text);
    arena_refuse(fixer->arena, REFUSAL_BAD_REQUEST, "the main graph has no tensor '%s'%s", name,
                 suggestion_text(fixer->arena, &nearest));
}

void fixer_log(struct fixer *fixer, const char *format, ...)
{
    struct session *session = fixer->session;
    va_list arguments;

    va_start(arguments, format);
    *PUSH(session->arena, session->result.changes, session->result.n_changes) =
        (struct change){.repair = fixer->repair,
                        .message = arena_vprintf(session->arena, format, arguments),
                        .kind = names_intern_text(&session->kinds, format)->id};
    va_end(arguments);
}

/* What `check` may take on trust is not enough to rewrite a graph by. */
bool fixer_is_faulty(struct fixer *fixer, const struct node *node)
{
    const struct findings *faults = &fixer->lint->inference->faults;

    if (!fixer->is_faulty) {
        fixer->is_faulty = NEW_ARRAY(fixer->arena, bool, fixer->model->n_nodes);
        for (size_t i = 0; i < faults->count; i++) {
            const struct finding *finding = faults->items[i];

            if (finding->node && finding->severity == SEVERITY_DEFAULT &&
                (fault_has(finding->fault, FAULT_STOPS_NODE) ||
                 finding->fault == FAULT_ATTRIBUTE_VALUE ||
                 finding->fault == FAULT_OPERATOR_ARGUMENTS))
                fixer->is_faulty[finding->node->id] = true;
        }
    }
    return fixer->is_faulty[node->id];
}

const struct inference *fixer_any_feed(struct fixer *fixer)
{
    static const struct inference_options options = {.unshares = true, .takes_any_feed = true};
    const struct inference *plain = fixer->lint->inference;

    if (fixer->any_feed)
        return fixer->any_feed;

    const struct graph *graph = plain->model->graph;
    bool has_trusted = plain->incomplete_at || dim_symbol_count(plain->pool);

    for (uint32_t i = 0; i < graph->n_inputs; i++)
        has_trusted |= graph->inputs[i].value && value_is_stored(graph->inputs[i].value) &&
                       plain->model->ir_version >= 4;
    fixer->any_feed = has_trusted ? inference_run(plain->model, &options) : plain;
    return fixer->any_feed;
}

void fixer_assume(struct fixer *fixer, const char *format, ...)
{
    struct session *session = fixer->session;
    va_list arguments;

    va_start(arguments, format);
    if (session->result.n_changes)
        session->result.changes[session->result.n_changes - 1].assumption =
            arena_vprintf(session->arena, format, arguments);
    va_end(arguments);
}

struct finding *fixer_refuse(struct fixer *fixer, struct place place, const char *format, ...)
{
    struct session *session = fixer->session;
    struct rule rule = {.name = session->pass->name, .severity = SEVERITY_ERROR};
    va_list arguments;

    va_start(arguments, format);
    struct finding *finding =
        findings_vadd(&session->result.added, FAULT_NONE, place, format, arguments);
    va_end(arguments);
    finding->rule = arena_copy(session->arena, &rule, 1, sizeof rule);
    finding->severity = SEVERITY_ERROR;
    session->result.refused_by = rule.name;
    return finding;
}

bool fixer_first_visit(struct fixer *fixer, const void *subject)
{
    const void *key[] = {fixer->repair, subject};

    return names_add(&fixer->session->visits, key, sizeof key);
}

bool fixer_claim(struct fixer *fixer, const void *subject)
{
    return names_add(&fixer->session->visits, &subject, sizeof subject);
}
