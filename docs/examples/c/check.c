/* Checks a model with libonnxlint: cc check.c $(pkg-config --cflags --libs onnxlint) */
#include <onnxlint.h>

int main(int argc, char **argv)
{
    onnxlint *lint = argc == 2 ? onnxlint_new() : NULL;

    if (!lint) {
        fputs("usage: check MODEL\n", stderr);
        return 2;
    }

    enum onnxlint_status status = onnxlint_call(lint, "check", argv[1], "{\"config\": false}");
    const char *text = status == ONNXLINT_OK ? onnxlint_text(lint, NULL) : NULL;
    if (text)
        fputs(text, stdout);
    else
        fprintf(stderr, "%s: %s\n", argv[1], onnxlint_error(lint));

    int exit_status = text ? 0 : 2;
    onnxlint_free(lint);
    return exit_status;
}
