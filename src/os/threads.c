#include "os/threads.h"

#include <sched.h>

/*
 * Linux may leave a new thread on its parent's processor for longer than most jobs take, with
 * another one idle. So it starts on any other, and is free to move from then on.
 */
bool thread_start(struct thread *thread, void *(*run)(void *data), void *data)
{
    cpu_set_t allowed, others;
    pthread_attr_t attributes;

    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2)
        return pthread_create(&thread->id, NULL, run, data) == 0;
    others = allowed;
    CPU_CLR((size_t)sched_getcpu(), &others);
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setaffinity_np(&attributes, sizeof others, &others);

    bool has_started = pthread_create(&thread->id, &attributes, run, data) == 0;
    pthread_attr_destroy(&attributes);
    if (has_started)
        pthread_setaffinity_np(thread->id, sizeof allowed, &allowed);
    return has_started;
}

void thread_join(struct thread *thread)
{
    pthread_join(thread->id, NULL);
}
