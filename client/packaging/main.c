#include "client/packaging/reference.h"

int main(int argc, char **argv)
{
    static void (*const writers[])(struct arena *) = {write_manual, write_bash, write_zsh,
                                                      write_fish};
    static struct arena arena;
    int index = argc == 2 ? word_index(WORDS("man", "bash", "zsh", "fish"), argv[1]) : -1;

    if (index < 0) {
        fputs("Usage: onnxlint-reference man|bash|zsh|fish\n", stderr);
        return STATUS_TROUBLE;
    }
    writers[index](&arena);
    return fflush(stdout) == 0 ? STATUS_CLEAN : STATUS_TROUBLE;
}
