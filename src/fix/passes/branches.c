#include "fix/branches.h"

#include "fix/session.h"

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->pins_sizes && fixer->session->n_commits;
}

const struct pass pass_branches = {"sizes", STAGE_BRANCHES, is_wanted, drop_dead_branches};
