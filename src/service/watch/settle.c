#include "service/watch/settle.h"

enum {
    NS_PER_MS = 1000000,
    LONGEST_RETRY_MS = 4000,
    /* Times the settling time, where a writer could be pausing unseen with the file open. */
    BLIND_PATIENCE = 10,
};

static int64_t last_changed(const struct answer *answer)
{
    int64_t newest = 0;

    for (size_t i = 0; i < answer->n_dependencies; i++)
        if (answer->dependencies[i].role != DEPENDENCY_OTHER)
            newest = MAX(newest, answer->dependencies[i].stamp.changed_ns);
    return newest;
}

/*
 * Exporters write the data and then the model. Any other order may be half of a copy, in which a
 * model is read against the data of another export.
 */
static bool may_mix_exports(const struct answer *answer, const struct answer *verdict,
                            uint64_t settle_ms)
{
    int64_t model_ns = MAX(answer_model_stamp(answer).changed_ns, 0);
    int64_t since_ns = model_ns - (int64_t)settle_ms * NS_PER_MS;

    if (verdict)
        since_ns = MAX(since_ns, last_changed(verdict));
    for (size_t i = 0; i < answer->n_dependencies; i++) {
        int64_t changed_ns = answer->dependencies[i].stamp.changed_ns;

        if (answer->dependencies[i].role == DEPENDENCY_DATA &&
            (changed_ns <= since_ns || changed_ns > model_ns))
            return true;
    }
    return false;
}

/* The other dependencies include the model's directory, which may never be quiet. */
static bool has_same_files(const struct answer *a, const struct answer *b)
{
    if (a->n_dependencies != b->n_dependencies)
        return false;
    for (size_t i = 0; i < a->n_dependencies; i++)
        if (a->dependencies[i].role != DEPENDENCY_OTHER &&
            !stamp_equal(a->dependencies[i].stamp, b->dependencies[i].stamp))
            return false;
    return true;
}

void settling_record(struct settling *settling, struct answer *answer, const struct answer *verdict,
                     int64_t now)
{
    struct answer *old = settling->latest;

    if (!old || old->writers == WRITERS_SOME || !has_same_files(old, answer)) {
        settling->quiet_since = now;
        settling->may_be_mixed = may_mix_exports(answer, verdict, settling->settle_ms);
    }
    /* A model that a scan found has been quiet since its last change, if the clock is ours. */
    if (!old && settling->last_event == EVENT_NONE && !answer->is_remote)
        settling->quiet_since -= MAX(wall_clock_ns() - last_changed(answer), 0) / NS_PER_MS;
    settling->latest = answer_hold(answer);
    answer_release(old);
}

static uint64_t patience(const struct settling *settling)
{
    uint64_t settle_ms = settling->settle_ms;
    const struct answer *answer = settling->latest;
    bool is_blind = answer->writers == WRITERS_UNKNOWN && settling->last_event != EVENT_FINISH;
    bool has_findings = answer->errors + answer->warnings > 0;

    if (answer->looks_unfinished || (has_findings && settling->may_be_mixed))
        return is_blind ? BLIND_PATIENCE * settle_ms : settle_ms;
    if (is_blind && has_findings && settling->last_event == EVENT_WRITE)
        return BLIND_PATIENCE * settle_ms;
    return 0;
}

uint64_t settling_delay(struct settling *settling, int64_t now)
{
    /* The closing is usually an event, but that can come before the kernel lets go of the file. */
    if (settling->latest->writers == WRITERS_SOME) {
        settling->retry_ms = MIN(MAX(2 * settling->retry_ms, QUIET_MS / 2), LONGEST_RETRY_MS);
        return settling->retry_ms;
    }

    uint64_t quiet = (uint64_t)(now - settling->quiet_since);
    uint64_t wanted = patience(settling);
    return wanted > quiet ? wanted - quiet : 0;
}

static int64_t last_written(const struct answer *answer)
{
    int64_t newest = INT64_MIN;

    for (size_t i = 0; i < answer->n_dependencies; i++)
        if (answer->dependencies[i].role == DEPENDENCY_DATA)
            newest = MAX(newest, answer->dependencies[i].stamp.modified_ns);
    return newest;
}

/* A new export is news even if the findings are the same; chmod and the like are not. */
bool is_news(const struct answer *answer, const struct answer *verdict)
{
    if (!verdict)
        return true;

    struct stamp now = answer_model_stamp(answer), before = answer_model_stamp(verdict);
    now.changed_ns = before.changed_ns;
    return !stamp_equal(now, before) || last_written(answer) != last_written(verdict) ||
           !same_text(answer->json, verdict->json);
}
