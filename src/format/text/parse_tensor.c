/* Types, and tensors with their elements. */
#include "base/limits.h"
#include "format/text/parser.h"
#include "format/text/syntax.h"

/* -1 for a word that is no element type. */
static int dtype_of_word(struct slice word)
{
    for (int i = 1; word.length && i < DTYPE_COUNT; i++)
        if (dtype_table[i].name[0] == word.text[0] && slice_is(word, dtype_table[i].name))
            return i;
    return slice_is(word, UNDEFINED_WORD) ? DTYPE_UNKNOWN : -1;
}

bool parser_sees_type(const struct parser *p)
{
    struct slice word = scan_peek_word(&p->in);

    return dtype_of_word(word) >= 0 || slice_index(type_kind_words, word) >= 0;
}

static void parse_dtype(struct scanner *in, struct type *type, const char *what)
{
    int number = dtype_of_word(scan_peek_word(in));

    if (number < 0) {
        const char *words[DTYPE_COUNT] = {0};

        for (int i = 1; i < DTYPE_COUNT; i++)
            words[i - 1] = dtype_table[i].name;
        scan_suggest(in, words);
        scan_expected(in, what);
    }
    scan_word(in);
    type->dtype = (enum dtype)number;
    type->dtype_number = number;
}

/* `float["location": ...]` is a scalar followed by its external data. */
static bool sees_entries(struct scanner ahead)
{
    if (!scan_take(&ahead, "[") || !scan_sees(&ahead, '"'))
        return false;
    scan_string(&ahead, "a key");
    return scan_sees(&ahead, ':');
}

/* No brackets mean a scalar, and empty ones an unknown rank. */
static void parse_shape(struct parser *p, struct type *type)
{
    struct scanner *in = &p->in;
    struct declared_dim *dims = NULL;

    type->rank = 0;
    if (sees_entries(*in) || !scan_take(in, "["))
        return;
    if (scan_take(in, "]")) {
        type->rank = -1;
        return;
    }
    do {
        struct declared_dim *dim = PUSH(in->arena, dims, type->rank);

        if (scan_sees_name(in)) {
            struct slice param = scan_name(in, "a dimension");

            dim->param = names_intern(&p->params, param.text, param.length);
        } else if (!scan_take(in, "?")) {
            dim->has_value = true;
            dim->value =
                scan_int(in, INT64_MIN, INT64_MAX, "a dimension: an integer, a name or '?'");
        }
    } while (scan_take(in, ","));
    scan_need(in, "]", "',' or ']' after a dimension");
    type->dims = dims;
}

static const struct name *parse_opaque_part(struct parser *p)
{
    struct slice part = scan_loose_word(&p->in, true);

    return names_intern(&p->params, part.text, part.length);
}

/* `[[domain,] name]` */
static void parse_opaque(struct parser *p, struct type *type)
{
    type->name = parse_opaque_part(p);
    if (scan_take(&p->in, ",")) {
        type->domain = type->name;
        type->name = parse_opaque_part(p);
    }
}

static const struct type *parse_nested_type(struct parser *p, int depth)
{
    struct scanner *in = &p->in;
    struct type *type = NEW(in->arena, struct type);
    int kind = slice_index(type_kind_words, scan_peek_word(in));

    if (depth > LIMIT_NESTING)
        arena_refuse(in->arena, REFUSAL_LIMIT, "types nest deeper than the limit of %d, at line %u",
                     LIMIT_NESTING, in->at.line);
    type->kind = kind < 0 ? TYPE_TENSOR : (enum type_kind)kind;
    if (kind >= 0) {
        scan_word(in);
        scan_need(in, "(", "'(' and the type of the elements");
    }
    if (type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE) {
        parse_dtype(in, type, kind < 0 ? "a type" : "an element type");
        parse_shape(p, type);
    } else if (type->kind == TYPE_OPAQUE) {
        parse_opaque(p, type);
    } else {
        if (type->kind == TYPE_MAP) {
            parse_dtype(in, type, "the element type of the keys");
            scan_need(in, ",", "',' and the type of the values");
        }
        if (!scan_sees(in, ')'))
            type->element = parse_nested_type(p, depth + 1);
    }
    if (kind >= 0)
        scan_need(in, ")", "')' to close the type");
    return type;
}

const struct type *parse_type(struct parser *p)
{
    return parse_nested_type(p, 0);
}

static void parse_number(struct parser *p, enum dtype dtype)
{
    enum storage storage = dtype_table[dtype].typed_field;

    if (storage == STORAGE_FLOAT) {
        buffer_append(&p->out, &(float){scan_float(&p->in)}, sizeof(float));
    } else if (storage == STORAGE_DOUBLE) {
        buffer_append(&p->out, &(double){scan_double(&p->in)}, sizeof(double));
    } else if (storage == STORAGE_UINT64) {
        encode_varint(&p->out, scan_unsigned(&p->in));
    } else {
        int64_t highest = storage == STORAGE_INT32 ? INT32_MAX : INT64_MAX;
        const char *what =
            dtype_is_float(dtype) ? "the element's bits as an integer" : "an integer";

        encode_varint(&p->out, (uint64_t)scan_int(&p->in, -highest - 1, highest, what));
    }
}

/* After the opening brace. */
static void parse_elements(struct parser *p, enum dtype dtype)
{
    uint32_t field = field_of_storage(dtype_table[dtype].typed_field);

    if (scan_take(&p->in, "}"))
        return;
    if (dtype == DTYPE_UNKNOWN)
        scan_expected(&p->in, "no elements in a tensor of undefined type");
    if (dtype == DTYPE_STRING) {
        do
            parser_emit(p, field, scan_string(&p->in, "a string"));
        while (scan_take(&p->in, ","));
    } else {
        size_t start = encode_open(&p->out, field);

        do
            parse_number(p, dtype);
        while (scan_take(&p->in, ","));
        encode_close(&p->out, start);
    }
    scan_need(&p->in, "}", "',' or '}' after an element");
}

static void emit_dims(struct parser *p, uint32_t field, const struct scanner *head,
                      const struct type *type)
{
    bool is_fixed = type->rank >= 0;

    for (int i = 0; i < type->rank; i++) {
        is_fixed &= type->dims[i].has_value;
        encode_int(&p->out, field, type->dims[i].value);
    }
    if (!is_fixed)
        scan_fail(head, "a tensor with elements needs a number for each dimension");
}

static void parse_dense(struct parser *p, uint32_t mark, const struct scanner *head,
                        const struct type *type, struct slice name)
{
    emit_dims(p, TENSOR_DIMS, head, type);
    encode_int(&p->out, TENSOR_DATA_TYPE, type->dtype_number);
    if (name.length)
        parser_emit(p, TENSOR_NAME, name);
    if (scan_take(&p->in, "{")) {
        parse_elements(p, type->dtype);
    } else if (scan_sees(&p->in, '[')) {
        parse_entries(p, TENSOR_EXTERNAL_DATA);
        encode_int(&p->out, TENSOR_DATA_LOCATION, 1);
    } else if (scan_take(&p->in, "...")) {
        p->map->marks[mark].is_elided = true;
    } else if (type->dtype == DTYPE_STRING && scan_take(&p->in, "}")) {
        /* onnx.printer drops the opening brace when there are no strings. */
    } else if (!*p->in.next || !strchr(",>)]}", *p->in.next)) {
        scan_expected(&p->in, "'{' and the tensor's elements");
    }
}

static void parse_sparse_part(struct parser *p, uint32_t field, struct slice name)
{
    struct scanner head = p->in;
    const struct type *type = parse_type(p);

    if (type->kind != TYPE_TENSOR)
        scan_expected(&head, "a dense tensor");
    if (field == SPARSE_INDICES && scan_sees_name(&p->in))
        name = scan_name(&p->in, "a name");
    scan_take(&p->in, "=");
    parse_tensor(p, field, &head, type, name);
}

/* `{VALUES, INDICES}`. ONNX's own syntax has no sparse tensors. */
static void parse_sparse(struct parser *p, const struct scanner *head, const struct type *type,
                         struct slice name)
{
    scan_need(&p->in, "{", "'{' and the sparse tensor's values and indices");
    if (!scan_sees(&p->in, ',') && !scan_sees(&p->in, '}'))
        parse_sparse_part(p, SPARSE_VALUES, name);
    if (scan_take(&p->in, ","))
        parse_sparse_part(p, SPARSE_INDICES, (struct slice){0});
    scan_need(&p->in, "}", "'}' after the values and indices");
    emit_dims(p, SPARSE_DIMS, head, type);
}

void parse_tensor(struct parser *p, uint32_t field, const struct scanner *head,
                  const struct type *type, struct slice name)
{
    uint32_t mark = parser_open(p, field, head->at);

    if (type && type->kind == TYPE_TENSOR)
        parse_dense(p, mark, head, type, name);
    else if (type && type->kind == TYPE_SPARSE)
        parse_sparse(p, head, type, name);
    else
        scan_expected(head, "a tensor type before a name with elements");
    parser_close(p, mark);
}
