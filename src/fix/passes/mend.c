/* The repairs of findings. One can uncover the need for another, so they run in rounds. */
#include "fix/repairs.h"
#include "fix/session.h"

#include <stdlib.h>

/* A fault hides those downstream of it, so a chain of layers with one each takes a round each. */
enum { MOST_ROUNDS = 256 };

struct task {
    const struct finding *finding;
    size_t position;
};

static int compare_tasks(const void *first, const void *second)
{
    const struct task *a = first, *b = second;
    const struct rule *x = a->finding->rule, *y = b->finding->rule;

    if (repair_of(a->finding)->removes != repair_of(b->finding)->removes)
        return repair_of(a->finding)->removes ? -1 : 1;
    if (x != y)
        return strcmp(x->name, y->name);
    return a->position < b->position ? -1 : 1;
}

static void mend_findings(struct fixer *fixer, bool is_unsafe)
{
    const struct findings *findings = fixer_findings(fixer);
    struct task *tasks = NEW_ARRAY(fixer->arena, struct task, findings->count);
    struct lint *lint = fixer->lint;
    size_t count = 0;

    for (size_t i = 0; i < findings->count; i++)
        if (is_unsafe ? findings->items[i]->has_unsafe_fix : findings->items[i]->fixable)
            tasks[count++] = (struct task){findings->items[i], i};
    qsort(tasks, count, sizeof *tasks, compare_tasks);
    fixer->lint = fixer->session->checked;
    for (size_t i = 0; i < count; i++) {
        const struct finding *finding = tasks[i].finding;

        fixer->repair = finding->rule->name;
        if (!finding->node || edit_now(fixer->edit, finding->node))
            repair_of(finding)->mend(fixer, finding);
    }
    fixer->lint = lint;
}

/* A guess is made only when no safe repair is left that could make it needless. */
static void mend(struct fixer *fixer)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        mend_findings(fixer, false);
        if (edit_is_empty(fixer->edit) && fixer->request->is_unsafe)
            mend_findings(fixer, true);
        if (!fixer_commit(fixer))
            break;
    }
    fixer->session->n_commits_when_mended = fixer->session->n_commits;
}

static bool is_wanted(const struct fixer *fixer)
{
    (void)fixer;
    return true;
}

const struct pass pass_mend = {"mend", STAGE_MEND, is_wanted, mend};
