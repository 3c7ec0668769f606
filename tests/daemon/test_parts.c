/* Parts that are used on their own, with no socket and no directory. */
#include "daemons.h"

#include "daemon/intake.h"
#include "daemon/service.h"
#include "service/watch/settle.h"

static void collect(void *output, const uv_buf_t *parts, unsigned n_parts)
{
    for (unsigned i = 0; i < n_parts; i++)
        buffer_append(output, parts[i].base, parts[i].len);
}

START_TEST(a_session_needs_no_socket)
{
    uv_loop_t *loop = uv_default_loop();
    struct buffer output = {.arena = test_arena()};
    struct service *service = service_new(loop, &(struct service_options){.never_watches = true});
    struct session *session =
        session_new(service, &(struct transport){.send = collect, .data = &output});
    const char *input = expanded("{'jsonrpc':'2.0','id':1,'method':'watch','params':{'path':'@'}}\n"
                                 "{'jsonrpc':'2.0','id':2,'method':'check',"
                                 "'params':{'path':'@/m.onnxtxt','text':'('}}");

    session_feed(session, input, strlen(input));
    session_end_input(session);
    while (!session_is_over(session))
        uv_run(loop, UV_RUN_ONCE);
    assert_contains(shortened(buffer_text(&output)), "'id':1,'result':{'roots':[]}}\n");
    assert_contains(shortened(buffer_text(&output)), "'rule':'text-syntax'");
    session_free(session);
    service_close(service);
    uv_run(loop, UV_RUN_DEFAULT);
    service_free(service);
    ck_assert_int_eq(uv_loop_close(loop), 0);
}
END_TEST

/* How long a result waits, with a settling time of 1000 ms of which 100 have passed. */
static const struct {
    struct answer answer;
    enum last_event last_event;
    uint64_t delay;
} waits[] = {
    {{.errors = 1}, EVENT_WRITE, 0},
    {{.errors = 1, .looks_unfinished = true}, EVENT_WRITE, 900},
    {{.writers = WRITERS_SOME}, EVENT_FINISH, QUIET_MS / 2},
    /* Another user's file. */
    {{.writers = WRITERS_UNKNOWN}, EVENT_WRITE, 0},
    {{.writers = WRITERS_UNKNOWN, .warnings = 1}, EVENT_WRITE, 9900},
    {{.writers = WRITERS_UNKNOWN, .errors = 1}, EVENT_FINISH, 0},
    {{.writers = WRITERS_UNKNOWN, .errors = 1}, EVENT_NONE, 0},
    {{.writers = WRITERS_UNKNOWN, .errors = 1, .looks_unfinished = true}, EVENT_NONE, 9900},
    {{.writers = WRITERS_UNKNOWN, .errors = 1, .looks_unfinished = true}, EVENT_FINISH, 900},
};

START_TEST(patience_follows_what_is_known_of_the_writer)
{
    struct answer answer = waits[_i].answer;
    struct settling settling = {
        .settle_ms = 1000, .latest = &answer, .last_event = waits[_i].last_event};

    ck_assert_uint_eq(settling_delay(&settling, 100), waits[_i].delay);
}
END_TEST

SUITE(parts)
{
    tcase_add_test(tc, a_session_needs_no_socket);
    ADD_TABLE(patience_follows_what_is_known_of_the_writer, waits);
}
