/* The exact set of sizes at which some demands all hold, along one line of inputs. */
#pragma once

#include "sizes/sizes.h"

enum { SCAN_DEMANDS = 64 };

struct scan {
    const struct demand *demands[SCAN_DEMANDS];
    int count;
    uint32_t moving[2]; /* These symbols, which may be the same, take each size together. */
    struct range domain;

    struct size_set set;
    uint64_t needed; /* A bit for each demand, such that those alone give the same set. */
    int culprit;     /* After a failure: a demand that has no simple solution. */
};

/* The other symbols are as in sizes->values, where the moving ones are left changed. */
bool scan_run(struct sizes *sizes, struct scan *scan);
