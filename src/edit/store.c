#include "edit/store.h"

#include "format/payload.h"

#include <math.h>

enum { CHUNK = 64 << 10, WIDEST_ELEMENT = 16 };

struct recipe {
    struct source source;
    size_t width;
    fill_function *fill;
    const void *data;
};

struct conversion {
    const struct source *from;
    size_t from_width, to_width;
    convert_function *convert;
    const void *data;
};

struct store *store_open(struct arena *arena)
{
    struct store *store = NEW(arena, struct store);

    *store = (struct store){arena, pieces_new(arena)};
    return store;
}

static struct tensor *new_tensor(struct arena *arena, struct layout layout)
{
    struct tensor *tensor = NEW(arena, struct tensor);
    bool fits = true;

    tensor->name = arena_alloc(arena, 1, sizeof(struct name) + 1);
    tensor->dims = arena_copy(arena, layout.dims, (size_t)layout.rank, sizeof *layout.dims);
    tensor->rank = layout.rank;
    tensor->dtype_number = (int32_t)(tensor->dtype = layout.dtype);
    tensor->count = 1;
    for (int i = 0; i < layout.rank; i++)
        fits &= layout.dims[i] >= 0 && checked_mul(tensor->count, layout.dims[i], &tensor->count);
    if (!fits || dtype_bytes(layout.dtype, tensor->count) < 0)
        arena_refuse(arena, REFUSAL_LIMIT, "a tensor of %s cannot be stored",
                     tensor_type_text(arena, tensor));
    tensor->length = (uint64_t)dtype_bytes(layout.dtype, tensor->count);
    tensor->storage = STORAGE_RAW;
    tensor->is_readable = true;
    return tensor;
}

/* `payload` lasts as long as the store, unless the tensor is small. */
static const struct tensor *keep(struct store *store, struct arena *arena, struct tensor *tensor,
                                 const struct source *payload)
{
    if (tensor->length <= SMALL_PAYLOAD) {
        uint8_t *bytes = arena_take(arena, tensor->length);

        source_read(arena, payload, 0, bytes, tensor->length);
        tensor->bytes = bytes;
        return tensor;
    }
    tensor->offset = pieces_source(store->large)->size;
    pieces_add_range(store->large, payload, 0, tensor->length);
    tensor->source = pieces_source(store->large);
    return tensor;
}

static const struct source *memory_source(struct arena *arena, const void *bytes, size_t size)
{
    struct source source = {.path = "", .fd = -1, .bytes = bytes, .size = size};

    return arena_copy(arena, &source, 1, sizeof source);
}

const struct tensor *store_bytes(struct store *store, struct arena *arena, struct layout layout,
                                 const void *bytes)
{
    struct tensor *tensor = new_tensor(arena, layout);
    struct arena *home = tensor->length <= SMALL_PAYLOAD ? arena : store->arena;

    return keep(store, arena, tensor,
                memory_source(home, arena_copy(home, bytes, tensor->length, 1), tensor->length));
}

/* Positive floats are in the order of their bits, so a search finds the nearest. */
static uint16_t nearest_half(enum dtype dtype, double value)
{
    uint16_t infinity = dtype == DTYPE_FLOAT16 ? 0x7c00 : 0x7f80, low = 0, high = infinity;
    double size = fabs(value);

    if (isnan(value))
        return 0x7fff;
    while (high - low > 1) {
        uint16_t middle = (uint16_t)((low + high) / 2);

        *(real_from_bits(dtype, middle) <= size ? &low : &high) = middle;
    }

    /* Past the largest number, the steps go on as they were. */
    uint16_t step_end = high == infinity ? low : high;
    double step = real_from_bits(dtype, step_end) - real_from_bits(dtype, step_end - 1U);
    double below = size - real_from_bits(dtype, low);
    bool rounds_up = 2 * below > step || (2 * below == step && low & 1);
    return (uint16_t)((rounds_up ? high : low) | (signbit(value) ? 0x8000 : 0));
}

static bool put_real(void *out, enum dtype dtype, double value)
{
    int64_t lowest, highest;

    if (dtype == DTYPE_FLOAT)
        memcpy(out, &(float){(float)value}, sizeof(float));
    else if (dtype == DTYPE_DOUBLE)
        memcpy(out, &value, sizeof value);
    else if (dtype == DTYPE_FLOAT16 || dtype == DTYPE_BFLOAT16)
        memcpy(out, &(uint16_t){nearest_half(dtype, value)}, sizeof(uint16_t));
    else if (dtype_table[dtype].bits >= 8 && dtype_int_range(dtype, &lowest, &highest) &&
             value == trunc(value) && value >= (double)lowest && value < (double)highest + 1)
        memcpy(out, &(int64_t){(int64_t)value}, dtype_table[dtype].bits / 8U);
    else
        return false;
    return true;
}

const struct tensor *store_reals(struct store *store, struct arena *arena, struct layout layout,
                                 const double *values)
{
    int64_t width = dtype_bytes(layout.dtype, 1);

    if (width < 0)
        return NULL;

    int64_t count = new_tensor(arena, layout)->count;
    uint8_t *raw = arena_alloc(arena, (size_t)count, (size_t)width);
    for (int64_t i = 0; i < count; i++)
        if (!put_real(raw + i * width, layout.dtype, values[i]))
            return NULL;
    return store_bytes(store, arena, layout, raw);
}

const struct source *store_payload(struct store *store, const struct tensor *tensor)
{
    size_t size = (size_t)dtype_bytes(tensor->dtype, tensor->count);

    if (!tensor->is_readable || tensor->dtype == DTYPE_STRING)
        arena_refuse(store->arena, REFUSAL_UNREADABLE, "the elements of %s cannot be read",
                     tensor_label(store->arena, tensor));
    if (!tensor->bytes && !tensor->runs) {
        struct pieces *payload = pieces_new(store->arena);

        pieces_add_range(payload, tensor->source, tensor->offset, size);
        return pieces_source(payload);
    }

    /* Varints can be read only from the start, so they are unpacked once. */
    struct arena *scratch = arena_scratch(store->arena);
    uint8_t *bytes = arena_take(store->arena, size);
    payload_next(payload_open(scratch, tensor), bytes, size);
    arena_free(scratch);
    return memory_source(store->arena, bytes, size);
}

const struct tensor *store_view(struct store *store, struct arena *arena, struct layout layout,
                                const struct tensor *from)
{
    if (from->bytes)
        return store_bytes(store, arena, layout, from->bytes);
    return keep(store, arena, new_tensor(arena, layout), store_payload(store, from));
}

/* A callback gets whole elements in aligned memory, wherever the read starts and ends. */
static int read_recipe(const struct source *source, uint64_t offset, void *out, size_t length)
{
    const struct recipe *recipe = (const struct recipe *)source;
    size_t width = recipe->width;
    _Alignas(WIDEST_ELEMENT) uint8_t chunk[CHUNK];
    int error = 0;

    for (size_t done = 0, size; !error && done < length; done += size) {
        size_t skipped = (offset + done) % width;

        size = MIN(length - done, CHUNK - skipped);
        error = recipe->fill(recipe->data, (offset + done) / width,
                             (skipped + size + width - 1) / width, chunk);
        memcpy((char *)out + done, chunk + skipped, size);
    }
    return error;
}

const struct tensor *store_compute(struct store *store, struct arena *arena, struct layout layout,
                                   fill_function *fill, const void *data)
{
    struct tensor *tensor = new_tensor(arena, layout);
    struct recipe *recipe = NEW(store->arena, struct recipe);

    *recipe = (struct recipe){{.path = "", .fd = -1, .size = tensor->length, .read = read_recipe},
                              (size_t)dtype_bytes(layout.dtype, 1),
                              fill,
                              data};
    return keep(store, arena, tensor, &recipe->source);
}

static int fill_converted(const void *data, uint64_t first, size_t count, void *out)
{
    const struct conversion *conversion = data;
    size_t width = conversion->from_width;
    _Alignas(WIDEST_ELEMENT) uint8_t chunk[CHUNK];

    for (size_t done = 0, step; done < count; done += step) {
        step = MIN(count - done, CHUNK / width);

        int error = source_try_read(conversion->from, (first + done) * width, chunk, step * width);
        if (error)
            return error;
        conversion->convert(conversion->data, first + done, step, chunk,
                            (char *)out + done * conversion->to_width);
    }
    return 0;
}

const struct tensor *store_convert(struct store *store, struct arena *arena, struct layout layout,
                                   const struct tensor *from, convert_function *convert,
                                   const void *data)
{
    struct conversion *conversion = NEW(store->arena, struct conversion);

    *conversion =
        (struct conversion){store_payload(store, from), (size_t)dtype_bytes(from->dtype, 1),
                            (size_t)dtype_bytes(layout.dtype, 1), convert, data};
    return store_compute(store, arena, layout, fill_converted, conversion);
}

static void round_reals(const void *data, uint64_t first, size_t count, const void *in, void *out)
{
    const enum dtype *dtypes = data;

    (void)first;
    for (size_t i = 0; i < count; i++)
        put_real((char *)out + i * (dtype_table[dtypes[1]].bits / 8U), dtypes[1],
                 element_real(dtypes[0], in, i));
}

const struct tensor *store_rounded(struct store *store, struct arena *arena,
                                   const struct tensor *from, enum dtype dtype)
{
    const enum dtype dtypes[] = {from->dtype, dtype};

    return store_convert(store, arena, layout_as(from, dtype), from, round_reals,
                         arena_copy(store->arena, dtypes, 2, sizeof dtype));
}
