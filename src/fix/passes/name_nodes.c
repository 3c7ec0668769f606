#include "fix/repairs.h"

static void name_nodes(struct fixer *fixer)
{
    for (uint32_t i = 0; i < fixer->model->n_graphs; i++)
        make_names_unique(fixer, fixer->model->graphs[i]);
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->names_nodes;
}

const struct pass pass_name_nodes = {"name-nodes", STAGE_LABEL, is_wanted, name_nodes};
