/* An editor's side of a language server on real pipes. JSON is written as in daemons.h. */
#pragma once

#include "daemons.h"

#define NET "def forward(self, x):\n    y = x + self.bias\n    return y\n"
/* What the editor shows on NET after export_net of a broken model. */
#define ON_NET "1:4-1:21 broadcast"
#define ON_MODEL "0:0-0:0 broadcast"

/* One Add of [N,4] and [bias_length], recorded at line 2 of NET in /far/away/src/net.py. */
void export_net(const char *name, int bias_length);
/* Adds a field of that many bytes, which takes no room on the disk. */
void pad_model(const char *name, uint32_t bytes);

/* In each SUITE: a server that is still running must shut down cleanly. */
void use_editor(TCase *tc);
/* Starts `onnxlint-client lsp OPTIONS`, which finds the daemon that `serve` starts. */
void editor_start(const char *options);
/* The same, then initializes it with the test's directory as the workspace. */
void editor_begin(const char *options, const char *more_params);
pid_t editor_server(void);
void editor_close_input(void);
/* Waits for the exit status. */
int editor_end(void);

const char *framed(const char *body);
void editor_write(const char *bytes, size_t length);
/* `params` is the members of the object. */
void notify(const char *method, const char *params);
/* The reply's result as one line, or "error CODE". -1 awaits an error with a null id. */
const char *await_reply(int id);
const char *request(const char *method, const char *params);
/* The next notification or request with that method; its parameters as one line. */
const char *await_message(const char *method);

/* "'textDocument':{'uri':...}" */
const char *document(const char *name);
void open_buffer(const char *name, const char *text);
/* `range` is "LINE:CHARACTER-LINE:CHARACTER", or NULL for everything. */
void edit_buffer(const char *name, const char *range, const char *text);
const char *at_position(const char *name, int line, int character);
/* The text, or "null". */
const char *hover_at(const char *name, int line, int character);
/* A line each: "LINE:CHARACTER LABEL". */
const char *hints_of(const char *name, int first_line, int last_line);

/* Diagnostics are "RANGE RULE", joined by "; ". This reads on until the file's are those. */
void await_shown(const char *name, const char *want);
/* Without waiting. NULL if nothing was ever published on it. */
const cJSON *shown_on(const char *name);
/* The message of the file's first diagnostic. */
const char *first_message(const char *name);
size_t count_publications(void);
