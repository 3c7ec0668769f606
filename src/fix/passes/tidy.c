/* A transformation can leave work for the repairs, and they can let sizes through to the outputs.
 */
#include "fix/retype.h"
#include "fix/session.h"

extern const struct pass pass_mend;

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->session->n_commits;
}

static void tidy(struct fixer *fixer)
{
    if (fixer->session->n_commits != fixer->session->n_commits_when_mended)
        fixer_run(fixer, &pass_mend);
    fixer->repair = "sizes";
    if (fixer->request->pins_sizes)
        refine_declarations(fixer, REFINE_SIZES);
}

const struct pass pass_tidy = {"tidy", STAGE_TIDY, is_wanted, tidy};
