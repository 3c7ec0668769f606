#include "service/paths.h"

#include "onnxlint.h"
#include "os/reading.h"
#include "service/heap.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_normalised(const char *path)
{
    struct arena arena = {0};
    const char *spelt = path_absolute(&arena, path);
    struct stamp given = stamp_of_path(path), found = stamp_of_path(spelt);
    bool is_same = given.device == found.device && given.inode == found.inode;
    char *normal = is_same ? NULL : realpath(path, NULL);

    normal = normal ? normal : must(strdup(spelt));
    arena_free(&arena);
    return normal;
}

int directory_error(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (fd < 0)
        return -errno;
    close(fd);
    return 0;
}

int make_parents(const char *path)
{
    char *copy = must(strdup(path));
    int error = 0;

    for (char *slash = copy; !error && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(copy, 0700) != 0 && errno != EEXIST)
            error = -errno;
        *slash = '/';
    }
    free(copy);
    return error;
}

bool name_is_of_text(const char *path)
{
    return onnxlint_classify(path, NULL, 0) & ONNXLINT_KIND_TEXT;
}

bool name_may_be_model(const char *path)
{
    return onnxlint_classify(path, NULL, 0) & (ONNXLINT_KIND_MODEL | ONNXLINT_KIND_UNSURE);
}

bool file_is_model(const char *path)
{
    unsigned kind = onnxlint_classify(path, NULL, 0);
    char head[ONNXLINT_HEAD_BYTES];
    size_t length = sizeof head;

    if (!(kind & ONNXLINT_KIND_UNSURE))
        return kind & ONNXLINT_KIND_MODEL;
    /* One that cannot be read is taken, so that checking it says why. */
    return read_start(path, head, &length) ||
           onnxlint_classify(path, head, length) & ONNXLINT_KIND_MODEL;
}

bool entry_may_be_model(const char *name)
{
    return name_may_be_model(name) && !starts_with(name, "._") && !starts_with(name, ".#");
}

bool entry_is_model(const char *path)
{
    return entry_may_be_model(basename(path)) && file_is_model(path);
}

bool entry_may_lead_to_models(const char *name)
{
    const char *dot = strrchr(name, '.');
    bool has_extension = dot && !strpbrk(dot, "0123456789");

    return entry_may_be_model(name) || (!has_extension && name[0] != '.');
}
