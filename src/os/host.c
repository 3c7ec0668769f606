#include "os/host.h"

#include "base/number.h"

#include <fenv.h>
#include <pthread.h>

/* The deepest nesting that the limits allow takes about a quarter of the first. */
enum { LEAST_STACK = 1 << 20, OWN_STACK = 8 << 20 };

struct guest {
    void (*work)(void *data);
    void *data;
    bool has_run;
};

/* 0 if unknown, as on a coroutine's stack. */
static size_t stack_left(void)
{
    /* For the main thread, asking means reading /proc. */
    static _Thread_local struct {
        void *lowest;
        size_t size;
    } stack;
    pthread_attr_t attributes;

    if (!stack.size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack.lowest, &stack.size);
        pthread_attr_destroy(&attributes);
    }

    size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.lowest;
    return left < stack.size ? left : 0;
}

static void *run_guest(void *data)
{
    struct guest *guest = data;
    locale_t locale = c_locale_enter();
    fenv_t mode;

    if (!locale)
        return NULL;
    fegetenv(&mode);
    fesetenv(FE_DFL_ENV);
    guest->work(guest->data);
    guest->has_run = true;
    fesetenv(&mode);
    c_locale_leave(locale);
    return NULL;
}

static void run_on_own_stack(struct guest *guest)
{
    pthread_attr_t attributes;
    pthread_t thread;

    if (pthread_attr_init(&attributes) != 0)
        return;
    if (pthread_attr_setstacksize(&attributes, OWN_STACK) == 0 &&
        pthread_create(&thread, &attributes, run_guest, guest) == 0)
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

bool host_run(void (*work)(void *data), void *data)
{
    struct guest guest = {work, data, false};

    if (stack_left() >= LEAST_STACK)
        run_guest(&guest);
    else
        run_on_own_stack(&guest);
    return guest.has_run;
}
