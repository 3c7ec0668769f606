/* Folding the Transpose of a large matrix, as exporters leave before a MatMul, in little memory. */
#include "fix/simplify/fold.h"

#include "format/source.h"

struct matrix {
    const struct source *bytes;
    uint64_t rows, columns;
    size_t width;
};

/* Each row of the matrix has one run of the elements asked for, so each takes one read. */
static int fill_transposed(const void *data, uint64_t first, size_t count, void *out)
{
    const struct matrix *matrix = data;
    uint64_t end = first + count, rows = matrix->rows;
    char run[4096];

    for (uint64_t start = first; start < MIN(end, first + rows); start++) {
        for (uint64_t at = start; at < end;) {
            size_t length = MIN((end - at + rows - 1) / rows, sizeof run / matrix->width);
            int error = source_try_read(matrix->bytes,
                                        (at % rows * matrix->columns + at / rows) * matrix->width,
                                        run, length * matrix->width);

            if (error)
                return error;
            for (size_t i = 0; i < length; i++, at += rows)
                memcpy((char *)out + (at - first) * matrix->width, run + i * matrix->width,
                       matrix->width);
        }
    }
    return 0;
}

const struct tensor *fold_streaming(const struct folding *f)
{
    /* Beyond this, a chunk of the result holds too little of each row to be worth a read. */
    enum { MOST_ROWS = 1 << 13, FEWEST_ELEMENTS = 1 << 16 };
    const struct tensor *from = f->operands[0];
    struct store *store = f->s->fixer->store;

    if (!node_is(f->node, "Transpose") || from->rank != 2 || from->dims[0] > MOST_ROWS ||
        from->count < FEWEST_ELEMENTS || edit_is_new(f->s->edit, f->node->inputs[0]))
        return NULL;

    struct matrix *matrix = NEW(store->arena, struct matrix);
    *matrix = (struct matrix){store_payload(store, from), (uint64_t)from->dims[0],
                              (uint64_t)from->dims[1], dtype_table[from->dtype].bits / 8};
    return store_compute(store, f->s->arena, f->layout, fill_transposed, matrix);
}
