#pragma once

#include "fix/session.h"
#include "format/encoding.h"

/* The bytes of the result in that form. What the form cannot hold is listed as a change. */
const struct source *final_form(struct session *session, struct arena *arena,
                                enum encoding encoding);
