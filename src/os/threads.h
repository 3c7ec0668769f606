#pragma once

#include "base/util.h"

#include <pthread.h>

struct thread {
    pthread_t id;
};

/* False if the system has no thread to spare. */
bool thread_start(struct thread *thread, void *(*run)(void *data), void *data);
void thread_join(struct thread *thread);
