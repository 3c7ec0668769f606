#include "client/lsp/streams.h"

#include "client/command.h"
#include "service/heap.h"
#include "service/stopper.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10, LIMIT_UNREAD_BYTES = 256 << 20 };

struct streams {
    struct lsp *lsp;
    struct stopper stopper;
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_pipe_t pipe;
        uv_tty_t tty;
        uv_idle_t idle; /* A file cannot be polled, and never makes a reader wait. */
    } input;
    uv_pipe_t output;
    bool is_output_piped;
    uv_shutdown_t flush;
    char bytes[READ_BYTES];
};

struct parcel {
    uv_write_t request;
    char bytes[];
};

static bool is_piped(int fd)
{
    return uv_guess_handle(fd) == UV_NAMED_PIPE || uv_guess_handle(fd) == UV_TCP;
}

static void end_session(void *streams)
{
    stopper_request(&((struct streams *)streams)->stopper);
}

static void on_written(uv_write_t *request, int status)
{
    if (status < 0)
        end_session(request->handle->data);
    free(request);
}

/* It is queued, because an editor may itself be blocked in writing to us. */
static bool write_to_pipe(uv_stream_t *output, const char *bytes, size_t length)
{
    if (uv_stream_get_write_queue_size(output) > LIMIT_UNREAD_BYTES)
        return false;

    struct parcel *parcel = must(malloc(sizeof *parcel + length));
    uv_buf_t part = {.base = memcpy(parcel->bytes, bytes, length), .len = length};
    if (uv_write(&parcel->request, output, &part, 1, on_written) == 0)
        return true;
    free(parcel);
    return false;
}

static bool write_to_file(const char *bytes, size_t length)
{
    if (dprintf(STDOUT_FILENO, "%.*s", (int)length, bytes) >= 0)
        return true;
    complain("cannot write the output: %s", strerror(errno));
    return false;
}

static void send_bytes(void *data, const char *bytes, size_t length)
{
    struct streams *streams = data;

    if (streams->is_output_piped ? !write_to_pipe((uv_stream_t *)&streams->output, bytes, length)
                                 : !write_to_file(bytes, length))
        end_session(streams);
}

static void lend_buffer(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    (void)wanted;
    *buffer = uv_buf_init(((struct streams *)handle->data)->bytes, READ_BYTES);
}

static void on_read(uv_stream_t *input, ssize_t length, const uv_buf_t *buffer)
{
    struct streams *streams = input->data;

    if (length > 0) {
        lsp_feed(streams->lsp, buffer->base, (size_t)length);
    } else if (length < 0) {
        uv_read_stop(input);
        lsp_end_input(streams->lsp);
    }
}

static void read_file_on(uv_idle_t *idle)
{
    struct streams *streams = idle->data;
    ssize_t length = TEMP_FAILURE_RETRY(read(STDIN_FILENO, streams->bytes, READ_BYTES));

    if (length > 0) {
        lsp_feed(streams->lsp, streams->bytes, (size_t)length);
    } else {
        uv_idle_stop(idle);
        lsp_end_input(streams->lsp);
    }
}

static void open_input(struct streams *streams, uv_loop_t *loop)
{
    int error = 0;

    streams->input.handle.data = streams;
    if (is_piped(STDIN_FILENO)) {
        uv_pipe_init(loop, &streams->input.pipe, 0);
        error = uv_pipe_open(&streams->input.pipe, STDIN_FILENO);
    } else if (isatty(STDIN_FILENO) &&
               uv_tty_init(loop, &streams->input.tty, STDIN_FILENO, 1) == 0) {
        complain("lsp: waiting for an editor's messages; Ctrl-D ends it");
    } else {
        uv_idle_init(loop, &streams->input.idle);
        uv_idle_start(&streams->input.idle, read_file_on);
        return;
    }
    if (error || uv_read_start(&streams->input.stream, lend_buffer, on_read))
        lsp_end_input(streams->lsp);
}

static void close_output(uv_shutdown_t *flush, int status)
{
    (void)status;
    uv_close((uv_handle_t *)flush->data, NULL);
}

static void stop(void *data)
{
    struct streams *streams = data;

    lsp_close(streams->lsp);
    uv_close(&streams->input.handle, NULL);
    streams->flush.data = &streams->output;
    if (uv_shutdown(&streams->flush, (uv_stream_t *)&streams->output, close_output))
        close_output(&streams->flush, 0);
}

/* libuv aborts if one of its own descriptors takes the number of a standard stream. */
static void fill_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

int lsp_serve(struct lsp_options options)
{
    fill_closed_streams();

    struct streams streams = {.stopper = {.on_stop = stop, .data = &streams},
                              .output.data = &streams};
    uv_loop_t *loop = uv_default_loop();

    options.send = send_bytes;
    options.on_end = end_session;
    options.data = &streams;
    stopper_start(&streams.stopper, loop);
    streams.lsp = lsp_new(loop, &options);
    uv_pipe_init(loop, &streams.output, 0);
    streams.is_output_piped =
        is_piped(STDOUT_FILENO) && uv_pipe_open(&streams.output, STDOUT_FILENO) == 0;
    open_input(&streams, loop);
    stopper_run(&streams.stopper);
    return lsp_free(streams.lsp);
}
