/* From the engine's findings to the protocol's diagnostics, each on its file. */
#pragma once

#include "client/lsp/known_model.h"
#include "client/lsp/lines.h"
#include "results/source_file.h"

enum { LIMIT_LSP_FINDINGS = 1000 }; /* Of one model. */

/*
 * A new list of a verdict's gravest diagnostics. A failure, and a count of those past the limit,
 * are entries too. The verdict may be NULL.
 */
cJSON *findings_of_verdict(const cJSON *verdict);

/* A new list, for the findings of a text model. */
cJSON *diagnostics_in_text(const cJSON *findings, const struct lines *lines);
/* Fills the model's shares, which are empty. An open text model gets none. */
void place_findings(struct known_model *model, struct source_files *texts);
