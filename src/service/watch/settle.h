/* When a result may be believed: a model that is still being written must never be called broken.
 */
#pragma once

#include "service/answer.h"

enum last_event { EVENT_NONE, EVENT_WRITE, EVENT_FINISH };

/* The recent history of one model. Times are in milliseconds on the loop's clock. */
struct settling {
    uint64_t settle_ms;
    struct answer *latest; /* Settled or not. */
    bool may_be_mixed;     /* Its model and its data may be of different exports. */
    int64_t quiet_since;
    uint64_t retry_ms;
    enum last_event last_event; /* What inotify last said about its files. */
};

/* How long events must pause before a model is read. */
enum { QUIET_MS = 40 };

/* Takes a reference to the answer, which becomes `latest`. `verdict` may be NULL. */
void settling_record(struct settling *settling, struct answer *answer, const struct answer *verdict,
                     int64_t now);
/* 0 if `latest` is the verdict; otherwise how long to wait before looking again. */
uint64_t settling_delay(struct settling *settling, int64_t now);
/* Whether `answer` has anything to tell someone who knows `verdict`, which may be NULL. */
bool is_news(const struct answer *answer, const struct answer *verdict);
