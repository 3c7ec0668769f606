#include "daemon/server.h"

#include "daemon/call.h"
#include "daemon/intake.h"
#include "daemon/log.h"
#include "service/address.h"
#include "service/heap.h"

#include <poll.h>
#include <unistd.h>

enum { SWEEP_MS = 1000 };

struct connection {
    uv_pipe_t pipe;
    struct server *server;
    struct session *session; /* NULL for one that was refused. */
    bool is_reading;
    LIST_ENTRY(connection) link;
};

struct server {
    uv_pipe_t pipe;
    uv_timer_t sweep;
    struct service *service;
    LIST_HEAD(, connection) connections;
    /* Small, since one client's turn lasts for as many requests as this holds. */
    char input[8 << 10];
};

struct pending_write {
    uv_write_t request;
    char bytes[];
};

static uv_stream_t *stream_of(struct connection *connection)
{
    return (uv_stream_t *)&connection->pipe;
}

static bool is_closing(const struct connection *connection)
{
    return uv_is_closing((const uv_handle_t *)&connection->pipe);
}

static int fd_of(const struct connection *connection)
{
    int fd = -1;

    uv_fileno((const uv_handle_t *)&connection->pipe, &fd);
    return fd;
}

static void end_session(struct connection *connection)
{
    if (!connection->session)
        return;
    LIST_REMOVE(connection, link);
    session_free(connection->session);
    connection->session = NULL;
}

static void after_close(uv_handle_t *pipe)
{
    end_session(pipe->data);
    free(pipe->data);
}

/* The session lives until the close callback, as it may be in the middle of a call. */
static void hang_up(struct connection *connection)
{
    if (!is_closing(connection))
        uv_close((uv_handle_t *)&connection->pipe, after_close);
}

static void after_write(uv_write_t *request, int status)
{
    struct connection *connection = request->handle->data;

    free(request);
    if (status < 0)
        hang_up(connection);
    else if (!is_closing(connection))
        session_resume(connection->session);
}

static void queue_rest(struct connection *connection, const uv_buf_t *parts, unsigned n_parts,
                       size_t sent, size_t rest)
{
    struct pending_write *write = must(malloc(sizeof *write + rest));
    char *end = write->bytes;

    for (unsigned i = 0; i < n_parts; i++) {
        size_t skipped = MIN(sent, parts[i].len);

        end = mempcpy(end, parts[i].base + skipped, parts[i].len - skipped);
        sent -= skipped;
    }

    uv_buf_t whole = part_of(write->bytes, rest);
    if (uv_write(&write->request, stream_of(connection), &whole, 1, after_write) != 0) {
        free(write);
        hang_up(connection);
    }
}

static void send_parts(void *data, const uv_buf_t *parts, unsigned n_parts)
{
    struct connection *connection = data;
    size_t length = 0;

    if (is_closing(connection))
        return;
    for (unsigned i = 0; i < n_parts; i++)
        length += parts[i].len;

    int sent = uv_try_write(stream_of(connection), parts, n_parts);
    if (sent == UV_EAGAIN)
        sent = 0;
    if (sent < 0)
        hang_up(connection);
    else if ((size_t)sent < length)
        queue_rest(connection, parts, n_parts, (size_t)sent, length - (size_t)sent);
}

static size_t backlog(void *connection)
{
    return uv_stream_get_write_queue_size(stream_of(connection));
}

/* A client that has only closed its sending side still wants its replies. */
static bool has_left(const struct connection *connection)
{
    struct pollfd peer = {.fd = fd_of(connection)};

    return poll(&peer, 1, 0) > 0;
}

/* While a connection is not being read, libuv does not see it close. */
static void sweep(uv_timer_t *timer)
{
    struct server *server = timer->data;
    bool is_needed = false;

    for (struct connection *connection = LIST_FIRST(&server->connections); connection;
         connection = LIST_NEXT(connection, link)) {
        if (connection->is_reading || is_closing(connection))
            continue;
        if (has_left(connection))
            hang_up(connection);
        else
            is_needed |= connection->session->n_analyses + connection->session->n_held_roots > 0;
    }
    if (is_needed)
        uv_timer_start(timer, sweep, SWEEP_MS, 0);
}

static void lend_buffer(uv_handle_t *pipe, size_t suggested, uv_buf_t *buffer)
{
    const struct connection *connection = pipe->data;

    (void)suggested;
    *buffer = part_of(connection->server->input, sizeof connection->server->input);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer)
{
    struct connection *connection = stream->data;

    if (length >= 0) {
        session_feed(connection->session, buffer->base, (size_t)length);
        return;
    }
    session_end_input(connection->session);
    if (length != UV_EOF || has_left(connection))
        hang_up(connection);
}

static void follow_session(void *data)
{
    struct connection *connection = data;
    const struct session *session = connection->session;
    uv_timer_t *timer = &connection->server->sweep;

    if (session->is_dropped || (session_is_over(session) && backlog(connection) == 0))
        hang_up(connection);
    if (is_closing(connection) || session_wants_input(session) == connection->is_reading)
        return;
    connection->is_reading = !connection->is_reading;
    if (connection->is_reading) {
        uv_read_start(stream_of(connection), lend_buffer, on_read);
        return;
    }
    uv_read_stop(stream_of(connection));
    if (!uv_is_active((uv_handle_t *)timer))
        uv_timer_start(timer, sweep, SWEEP_MS, 0);
}

static void admit(struct server *server, struct connection *connection)
{
    const struct transport transport = {send_parts, backlog, follow_session, connection};
    struct ucred peer = socket_peer(fd_of(connection));

    if (peer.uid != geteuid()) {
        log_line("refused a connection from user %u", peer.uid);
        hang_up(connection);
        return;
    }
    connection->session = session_new(server->service, &transport);
    LIST_INSERT_HEAD(&server->connections, connection, link);
    follow_session(connection);
    if (server->service->n_sessions > LIMIT_CONNECTIONS) {
        call_fail(ANONYMOUS_CALL(connection->session), RPC_BUSY,
                  "the daemon has too many connections");
        hang_up(connection);
    }
}

static void on_connection(uv_stream_t *listening, int status)
{
    struct server *server = listening->data;

    if (status < 0) {
        log_line("cannot accept a connection: %s", uv_strerror(status));
        return;
    }

    sweep(&server->sweep);

    struct connection *connection = HEAP_NEW(struct connection);
    connection->server = server;
    connection->pipe.data = connection;
    uv_pipe_init(listening->loop, &connection->pipe, 0);
    if (uv_accept(listening, stream_of(connection)) == 0)
        admit(server, connection);
    else
        hang_up(connection);
}

struct server *server_new(struct service *service, int fd)
{
    struct server *server = HEAP_NEW(struct server);

    server->service = service;
    server->pipe.data = server->sweep.data = server;
    uv_timer_init(service->loop, &server->sweep);
    uv_pipe_init(service->loop, &server->pipe, 0);
    uv_pipe_open(&server->pipe, fd);
    uv_listen((uv_stream_t *)&server->pipe, SOMAXCONN, on_connection);
    return server;
}

static void free_server(uv_handle_t *sweep_timer)
{
    free(sweep_timer->data);
}

static void close_sweep(uv_handle_t *pipe)
{
    struct server *server = pipe->data;

    uv_close((uv_handle_t *)&server->sweep, free_server);
}

void server_close(struct server *server)
{
    /* All first, so that one session's end is not announced to the next. */
    for (struct connection *connection = LIST_FIRST(&server->connections); connection;
         connection = LIST_NEXT(connection, link))
        hang_up(connection);
    while (!LIST_EMPTY(&server->connections))
        end_session(LIST_FIRST(&server->connections));
    uv_timer_stop(&server->sweep);
    uv_close((uv_handle_t *)&server->pipe, close_sweep);
}
