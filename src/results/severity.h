#pragma once

enum severity { SEVERITY_DEFAULT, SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

const char *severity_name(enum severity severity);
/* SEVERITY_DEFAULT for an unknown name. */
enum severity severity_from_name(const char *name);
