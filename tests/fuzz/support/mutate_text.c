/* Changes a token of a text model, or adds a node. The operator tables are the dictionary. */
#include "mutate.h"
#include "ops/signature.h"

#include <ctype.h>

struct token {
    size_t start, end;
    const char *text;
    bool is_value; /* It is defined or read as a tensor's name. */
};

struct editor {
    struct dice *dice;
    struct token *tokens;
    size_t count;
    struct buffer out; /* What replaces the bytes from `from` to `to`. */
    size_t from, to;
};

static bool is_word_part(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '-';
}

static const char *text_at(const struct editor *editor, size_t index)
{
    return index < editor->count ? editor->tokens[index].text : "";
}

static bool is_one_of(const char *text, const char *signs)
{
    return *text && strchr(signs, *text);
}

static bool is_number(const struct editor *editor, size_t index)
{
    return is_one_of(text_at(editor, index), "-0123456789");
}

static bool is_word(const struct editor *editor, size_t index)
{
    return isalpha((unsigned char)*text_at(editor, index));
}

static bool is_value(const struct editor *editor, size_t index)
{
    return editor->tokens[index].is_value;
}

static bool is_element(const struct editor *editor, size_t index)
{
    return is_one_of(text_at(editor, index - 1), "[{(,") &&
           is_one_of(text_at(editor, index + 1), "]}),");
}

static bool is_dtype(const struct editor *editor, size_t index)
{
    return dtype_from_name(text_at(editor, index));
}

static bool is_string(const struct editor *editor, size_t index)
{
    return *text_at(editor, index) == '"';
}

static bool is_closing_brace(const struct editor *editor, size_t index)
{
    return *text_at(editor, index) == '}' && is_one_of(text_at(editor, index - 1), ")>");
}

static bool is_operator(const struct editor *editor, size_t index)
{
    return is_word(editor, index) && *text_at(editor, index - 1) == '=' &&
           is_one_of(text_at(editor, index + 1), "(<");
}

static void split(struct editor *editor, const char *text, size_t length)
{
    struct arena *arena = editor->dice->arena;
    bool is_in_list = false;

    for (size_t start = 0, end; start < length; start = end) {
        end = start + 1;
        if (isspace((unsigned char)text[start]))
            continue;
        while (end < length && is_word_part(text[start]) && is_word_part(text[end]))
            end++;
        while (end < length && text[start] == '"' && text[end++] != '"')
            continue;
        *PUSH(arena, editor->tokens, editor->count) =
            (struct token){start, end, arena_strndup(arena, text + start, end - start), false};
    }
    for (size_t i = 0; i < editor->count; i++) {
        const char *next = text_at(editor, i + 1);

        if (is_one_of(text_at(editor, i), "[]"))
            is_in_list = *text_at(editor, i) == '[';
        editor->tokens[i].is_value = is_word(editor, i) && !is_in_list &&
                                     (is_one_of(next, ",)") || is_operator(editor, i + 2));
    }
}

/* NULL if no token is of that kind. */
static const struct token *pick(struct editor *editor, bool (*is)(const struct editor *, size_t))
{
    const struct token *chosen = NULL;

    for (size_t i = 0, seen = 0; i < editor->count; i++)
        if (is(editor, i) && dice_roll(editor->dice, ++seen) == 0)
            chosen = &editor->tokens[i];
    return chosen;
}

static void put_integer(struct editor *editor)
{
    buffer_printf(&editor->out, "%" PRId64, dice_integer(editor->dice));
}

static void put_real(struct editor *editor)
{
    static const char *const reals[] = {"0.0",  "0.5",  "2.0", "-1.0", "1e-40",
                                        "1e19", "3e38", "inf", "-inf", "nan"};

    buffer_puts(&editor->out, PICK(editor->dice, reals));
}

static void put_size(struct editor *editor)
{
    static const char *const sizes[] = {"N", "H", "W", "?"};

    buffer_puts(&editor->out, PICK(editor->dice, sizes));
}

static void put_string(struct editor *editor)
{
    static const char *const strings[] = {
        "",        "SAME_UPPER", "SAME_LOWER", "VALID",      "linear",        "cubic",
        "reflect", "wrap",       "none",       "not_larger", "bidirectional", "...i,...i->...",
        "ii->i",   "LEAF",       "BRANCH_LEQ", "location",   "weights.bin",   "\x1b\xff%n",
    };

    buffer_printf(&editor->out, "\"%s\"", PICK(editor->dice, strings));
}

static void put_dtype(struct editor *editor)
{
    buffer_puts(&editor->out, dtype_name((enum dtype)dice_roll(editor->dice, DTYPE_COUNT)));
}

static void put_value(struct editor *editor)
{
    const struct token *value = pick(editor, is_value);

    buffer_puts(&editor->out, value && dice_roll(editor->dice, 16) ? value->text : "\"\"");
}

static void put_several(struct editor *editor, void (*put)(struct editor *), size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_puts(&editor->out, i ? ", " : "");
        put(editor);
    }
}

static void put_attribute(struct editor *editor, const struct op_attribute *attribute)
{
    bool is_list = attribute->type >= ATTR_FLOATS;
    size_t count = is_list ? dice_roll(editor->dice, 5) : 1;

    buffer_printf(&editor->out, "%s: %s = %s", attribute->name, attr_type_name(attribute->type),
                  is_list ? "[" : "");
    if (attribute->type == ATTR_INT || attribute->type == ATTR_INTS) {
        put_several(editor, put_integer, count);
    } else if (attribute->type == ATTR_FLOAT || attribute->type == ATTR_FLOATS) {
        put_several(editor, put_real, count);
    } else if (attribute->type == ATTR_STRING || attribute->type == ATTR_STRINGS) {
        put_several(editor, put_string, count);
    } else if (attribute->type == ATTR_GRAPH) {
        buffer_puts(&editor->out, "body (i, c, s) => (");
        put_several(editor, put_value, 1 + dice_roll(editor->dice, 3));
        buffer_puts(&editor->out, ") {}");
    } else if (attribute->type == ATTR_TENSOR) {
        buffer_printf(&editor->out, "int64[1] {%" PRId64 "}", dice_integer(editor->dice));
    } else if (attribute->type == ATTR_TYPE) {
        buffer_puts(&editor->out, "float[N]");
    }
    buffer_puts(&editor->out, is_list ? "]" : "");
}

/* Its name, the attributes that it needs and some of the others. */
static void put_operator(struct editor *editor, const struct op_signature *op)
{
    size_t count = 0;

    if (op->domain != DOMAIN_ONNX)
        buffer_printf(&editor->out, "%s.", op_domain_name(op->domain));
    buffer_puts(&editor->out, op->name);
    for (size_t i = 0; i < op->n_attributes; i++) {
        if (!op_attributes(op)[i].is_required && dice_roll(editor->dice, 3))
            continue;
        buffer_puts(&editor->out, count++ ? ", " : " <");
        put_attribute(editor, &op_attributes(op)[i]);
    }
    buffer_puts(&editor->out, count ? ">" : "");
}

static void put_output(struct editor *editor)
{
    buffer_printf(&editor->out, "v%zu", dice_roll(editor->dice, 1000));
}

static size_t pick_count(struct editor *editor, uint32_t least, uint32_t most, uint32_t formals)
{
    return least + dice_roll(editor->dice, MAX(MIN(most, formals + 2), least) - least + 1);
}

/* Half are of the operators that compute shapes, where integers from the model meet arithmetic. */
static const struct op_signature *pick_operator(struct editor *editor)
{
    static const char *const common[] = {
        "Shape",   "Size",      "Gather",     "Slice",
        "Concat",  "Cast",      "Reshape",    "Expand",
        "Range",   "Tile",      "Add",        "Sub",
        "Mul",     "Div",       "Mod",        "Pow",
        "Min",     "Max",       "Neg",        "Floor",
        "Ceil",    "Equal",     "Less",       "Where",
        "Pad",     "Split",     "CumSum",     "Abs",
        "Squeeze", "Unsqueeze", "ReduceProd", "ConstantOfShape",
    };

    if (dice_roll(editor->dice, 2))
        return op_find(DOMAIN_ONNX, PICK(editor->dice, common), 17);
    return &op_signatures[dice_roll(editor->dice, op_signature_count)];
}

static void put_node(struct editor *editor)
{
    const struct op_signature *op = pick_operator(editor);

    buffer_puts(&editor->out, "\n");
    put_several(editor, put_output,
                pick_count(editor, MAX(op->min_outputs, 1), op->max_outputs, op->n_outputs));
    buffer_puts(&editor->out, " = ");
    put_operator(editor, op);
    buffer_puts(&editor->out, " (");
    put_several(editor, put_value,
                pick_count(editor, op->min_inputs, op->max_inputs, op->n_inputs));
    buffer_puts(&editor->out, ")\n}");
}

static void put_constant(struct editor *editor)
{
    static const struct op_attribute forms[] = {
        {"value_int", ATTR_INT, true},
        {"value_ints", ATTR_INTS, true},
        {"value_float", ATTR_FLOAT, true},
        {"value_floats", ATTR_FLOATS, true},
    };

    buffer_puts(&editor->out, "\n");
    put_output(editor);
    buffer_puts(&editor->out, " = Constant <");
    put_attribute(editor, &PICK(editor->dice, forms));
    buffer_puts(&editor->out, "> ()\n}");
}

static size_t chosen_index(const struct editor *editor)
{
    size_t index = 0;

    while (editor->tokens[index].start < editor->from)
        index++;
    return index;
}

/* The same operator with other attributes, or another one on the same inputs. */
static void replace_operator(struct editor *editor)
{
    size_t index = chosen_index(editor);
    const char *name = text_at(editor, index), *dot = strrchr(name, '.');
    const struct op_signature *op = pick_operator(editor);

    for (size_t i = 0, seen = 1; i < op_signature_count; i++)
        if (same_text(op_signatures[i].name, dot ? dot + 1 : name) &&
            dice_roll(editor->dice, ++seen) == 0)
            op = &op_signatures[i];
    put_operator(editor, op);
    while (++index < editor->count && *text_at(editor, index) != '(')
        editor->to = editor->tokens[index].end;
}

static void repeat_element(struct editor *editor)
{
    const char *text = text_at(editor, chosen_index(editor));

    for (size_t n = dice_roll(editor->dice, 8) ? 1 : 59 + dice_roll(editor->dice, 6); n > 0; n--)
        buffer_printf(&editor->out, "%s,", text);
    buffer_puts(&editor->out, text);
}

static void drop_element(struct editor *editor)
{
    size_t index = chosen_index(editor);

    if (*text_at(editor, index + 1) == ',')
        editor->to = editor->tokens[index + 1].end;
    else if (*text_at(editor, index - 1) == ',')
        editor->from = editor->tokens[index - 1].start;
}

struct buffer mutate_text(struct dice *dice, const char *model, size_t length)
{
    /* A row that is repeated is taken more often. */
    static const struct {
        bool (*is_wanted)(const struct editor *editor, size_t index);
        void (*replace)(struct editor *editor);
    } changes[] = {
        {is_number, put_integer},        {is_number, put_integer},
        {is_number, put_integer},        {is_number, put_integer},
        {is_number, put_real},           {is_number, put_size},
        {is_string, put_string},         {is_dtype, put_dtype},
        {is_value, put_value},           {is_operator, replace_operator},
        {is_operator, replace_operator}, {is_element, repeat_element},
        {is_element, drop_element},      {is_closing_brace, put_node},
        {is_closing_brace, put_node},    {is_closing_brace, put_constant},
    };
    struct editor editor = {.dice = dice, .out.arena = dice->arena};
    struct buffer result = {.arena = dice->arena};
    size_t change = dice_roll(dice, ARRAY_LEN(changes));

    split(&editor, model, length);

    const struct token *token = pick(&editor, changes[change].is_wanted);
    if (token) {
        editor.from = token->start;
        editor.to = token->end;
        changes[change].replace(&editor);
    }
    buffer_append(&result, model, editor.from);
    buffer_puts(&result, buffer_text(&editor.out));
    buffer_append(&result, model + editor.to, length - editor.to);
    return result;
}
