/* `check` passes only what it has checked, and says what it left out. */
#include "samples.h"

static const struct {
    const char *command;
    int status;
    const char *said;
} cases[] = {
    {"mkdir none; c none", 2, "found no model to check"},
    {"c --files-from /dev/null", 2, "found no model to check"},
    {"ln -s /no/volume d/runs; c d", 2, "d/runs: it is a symbolic link that leads nowhere"},
    {"ln -s /no/volume d/runs; echo '{\"exclude\":[\"runs\"]}' >.onnxlint.json; c d", 0, "1 file"},
    {"ln -s nowhere d/debug.log; c d", 0, "1 file: no findings"},
    {"echo Mac >d/._m.onnx; ln -s me@host.1 'd/.#m.onnxtxt'; c d", 0, "1 file: no findings"},
    {"echo d/m.onnx | iconv -t UTF-16 | c --files-from -", 2, "is in UTF-16"},
    {"echo d/m.onnx | iconv -t UTF-16LE | c --files-from -", 2, "is in UTF-16"},
    {"echo d/m.onnx | iconv -t UTF-16BE | c --files-from -", 2, "is in UTF-16"},
    {"printf 'd\\0d/m.onnx\\0' | c --files-from -", 0, "2 files: no findings"},
    {"printf 'd/m.onnx\\rd/m.onnx\\r' | c --files-from -", 2, "its lines end in CR alone"},
    {"c --files-from - <d/m.onnx", 2, "it holds binary data"},
    {"echo '{\"rules\":{\"broadcast\":\"off\"}}' >.onnxlint.json; c bad.onnx", 0,
     ".onnxlint.json turned off 1 rule\nbad.onnx: no findings"},
    {"echo '{\"suppress\":[{\"rule\":\"*\"}],\"skip_weights\":true}' >d/c; c bad.onnx --config d/c",
     0, "d/c suppressed 1 finding and skipped the weights\n"},
    {"echo broken >.onnxlint.json; c bad.onnx --no-config", 1, "1 error"},
    {"c bad.onnx --config absent", 2, "absent: there is no such configuration file"},
    {"echo '{\"exclude\":[\"bad*\"]}' >d/c; c . --config d/c --select broadcast --skip-weights", 0,
     "2 files"},
    {"echo '{\"exclude\":[\"bad*\"]}' >.onnxlint.json; c --changed -- bad.onnx README", 0, ""},
    {"mkdir e/data; echo >e/data/w; c --changed -- e/data/w", 1, "external-data-range"},
    {"cp bad.onnx ./-m.onnx; c --changed -- -m.onnx d/m.onnx e/other", 1, "2 files: 1 error"},
    {"printf 'g (float x) => (float y) {\\r y = Abs(z)\\r}' >t.onnxtxt; c t.onnxtxt", 1,
     "y = Abs(z)"},
};

START_TEST(nothing_passes_unchecked)
{
    write_model("d/m.onnx", CLEAN);
    write_model("bad.onnx", BROKEN);
    write_model("e/m.onnx", HEADER "g (float[4] x) => (float[4] y)"
                                   "<float[4] w = [\"location\": \"data/w\"]> { y = Add(x, w) }");

    struct run run = run_shell("c() { onnxlint-client check \"$@\" 2>&1; }; %s", cases[_i].command);
    assert_contains(run.out, cases[_i].said);
    ck_assert_int_eq(run.status, cases[_i].status);
}
END_TEST

SUITE(coverage)
{
    ADD_TABLE(nothing_passes_unchecked, cases);
}
