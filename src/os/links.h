/* How a model's file of external data is reached, which loaders are particular about. */
#pragma once

#include <stdbool.h>

enum linkage {
    LINKAGE_PLAIN,
    LINKAGE_HARD,     /* The file has other names. */
    LINKAGE_SYMBOLIC, /* It is a link to a file that is with the model, or with the model's target.
                       */
    LINKAGE_OUTSIDE,  /* Some link on the way leads away from both. */
};

/* `directory` is the model's, as it was named. `is_nested` says that `data` lies in a folder below.
 */
enum linkage linkage_of(const char *data, bool is_nested, const char *model, const char *directory);
