#include "harness.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/replace.h"
#include "format/load.h"
#include "service/paths.h"

#include <stdlib.h>

enum { LARGEST_SEED = 1 << 14 };

static void save(const char *target, const void *bytes, size_t length)
{
    const char *path = formatted("%s/%s/%016" PRIx64, getenv("ONNXLINT_SEEDS"), target,
                                 hash_bytes(bytes, length, 0));

    ck_assert_msg(file_replace(test_arena(), path, bytes, length) == 0, "cannot write %s", path);
}

void keep_seed(const char *name, const void *bytes, size_t length)
{
    if (!getenv("ONNXLINT_SEEDS") || !file_is_model(name) || !length || length > LARGEST_SEED)
        return;
    save(encoding_of_name(name) == ENCODING_TEXT ? "text" : "binary", bytes, length);
}
