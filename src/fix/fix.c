#include "fix/repairs.h"
#include "fix/session.h"
#include "fix/verdict.h"

#define ENTRY(stem) extern const struct pass pass_##stem;
#include "passes.inc"
#undef ENTRY

static const struct pass *const passes[] = {
#define ENTRY(stem) &pass_##stem,
#include "passes.inc" // NOLINT(readability-duplicate-include)
};

void fix_mark_findings(struct lint *lint)
{
    for (size_t i = 0; i < lint->findings.count; i++) {
        struct finding *finding = lint->findings.items[i];
        const struct repair *repair = lint->inference ? repair_of(finding) : NULL;
        enum safety safety = !repair         ? REPAIR_NONE
                             : repair->judge ? repair->judge(lint, finding)
                                             : REPAIR_SAFE;

        finding->fixable = safety == REPAIR_SAFE;
        finding->has_unsafe_fix = safety == REPAIR_UNSAFE;
    }
}

static bool run_passes(struct fixer *fixer)
{
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        for (size_t i = 0; i < ARRAY_LEN(passes); i++)
            if (passes[i]->stage == stage && passes[i]->is_wanted(fixer) &&
                !fixer_run(fixer, passes[i]))
                return false;
    return true;
}

/* Most results have no error at all, and then the original's need not be looked for. */
static bool adds_no_error(struct session *session, const struct lint *original)
{
    struct findings after = verdict_errors(session->fixer.lint, session->rules);

    if (after.count) {
        struct findings before = verdict_errors(original, session->rules);

        session->result.added = verdict_added(&before, after);
        /* A size that the model cannot take is refused, hidden or not. */
        if (before.count && !session->fixer.request->pins_sizes)
            session->result.added = verdict_uncovered_aside(original, session->result.added);
    }
    return !session->result.added.count;
}

struct fix_result fix_model(struct model *model, const struct settings *settings,
                            const struct rule *const *rules, const struct fix_request *request)
{
    struct arena *arena = model->arena;
    struct session *session = NEW(arena, struct session);

    *session = (struct session){
        .fixer = {.request = request,
                  .settings = settings,
                  .store = store_open(arena),
                  .session = session},
        .arena = arena,
        .rules = rules,
        .original = model,
        .settings = *settings,
        .result.added.arena = arena,
        .kinds.arena = arena,
    };
    session->settings.sizes = (struct inference_options){0};
    session_adopt(session, NULL, model);

    const struct lint *original = session->fixer.lint;
    if (run_passes(&session->fixer) && (!session->n_commits || adds_no_error(session, original)))
        session_deliver(session);
    return session->result;
}
