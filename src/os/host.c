#include "os/host.h"

#include "base/number.h"

#include <fenv.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>

/* The deepest nesting that the limits allow takes about a quarter of the first. */
enum { LEAST_STACK = 1 << 20, OWN_STACK = 8 << 20 };

struct stack {
    uintptr_t lowest;
    size_t size;
};

struct guest {
    void (*work)(void *data);
    void *data;
    bool has_run;
};

/*
 * Asking pthreads about the main thread means reading /proc, which takes as long as a small check.
 * The program's name lies at the top of that stack, and nothing else is mapped so near below it.
 */
static bool find_main_stack(struct stack *stack, uintptr_t here)
{
    uintptr_t top = getauxval(AT_EXECFN);
    struct rlimit limit;

    if (top - here > OWN_STACK || getrlimit(RLIMIT_STACK, &limit) != 0)
        return false;
    stack->size = MIN(limit.rlim_cur, OWN_STACK);
    stack->lowest = top - stack->size;
    return true;
}

/* 0 if unknown, as on a coroutine's stack. */
static size_t stack_left(void)
{
    static _Thread_local struct stack stack;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    pthread_attr_t attributes;
    void *lowest;

    if (!stack.size && !find_main_stack(&stack, here) &&
        pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &stack.size);
        pthread_attr_destroy(&attributes);
        stack.lowest = (uintptr_t)lowest;
    }
    return here - stack.lowest < stack.size ? here - stack.lowest : 0;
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
