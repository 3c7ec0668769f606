#include "stock.h"

#include "base/files.h"

#include <math.h>
#include <unistd.h>

const char *with_external_data(const char *data, int64_t count)
{
    return model_at(17, formatted("g (float[1] x) => (float[%" PRId64 "] y)"
                                  " <float[%" PRId64 "] w = [\"location\": \"%s\"]>"
                                  " { y = Add(x, w) }",
                                  count, count, data));
}

void write_data(const char *name, bool is_fine)
{
    const float values[] = {1, 2, 3, is_fine ? 4 : NAN};

    write_bytes(name, values, sizeof values);
}

void write_endless_model(const char *name)
{
    const int64_t count = (int64_t)1 << 38;
    const char *data = path_join(test_arena(), path_directory(test_arena(), name), "endless.bin");

    write_text(data, "");
    ck_assert_int_eq(truncate(data, 4 * count), 0);
    write_model(name, with_external_data("endless.bin", count));
}
