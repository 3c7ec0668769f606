/* A size that float rounding decides reads as its formula, and evaluates to what a runtime gets. */
#include "harness.h"

#include <ctype.h>
#include <math.h>

__extension__ typedef __int128 wide;

enum { MOST_SYMBOLS = 200 };

struct reader {
    const char *at;
    struct names names;
    wide values[MOST_SYMBOLS]; /* By id in `names`. */
};

static bool takes(struct reader *r, const char *word)
{
    bool is_next = strncmp(r->at, word, strlen(word)) == 0;

    r->at += is_next ? strlen(word) : 0;
    return is_next;
}

static wide read_choice(struct reader *r);

static wide read_atom(struct reader *r)
{
    const char *start = r->at;
    bool is_min = takes(r, "min("), is_max = takes(r, "max(");
    wide value = 0;

    if (is_min || is_max || takes(r, "(")) {
        value = read_choice(r);

        wide other = takes(r, ",") ? read_choice(r) : value;
        r->at++;
        return is_min ? MIN(value, other) : MAX(value, other);
    }
    if (takes(r, "-"))
        return -read_atom(r);
    for (; isdigit(*r->at); r->at++)
        value = value * 10 + (*r->at - '0');
    if (r->at > start)
        return value;
    while (isalnum(*r->at))
        r->at++;
    return r->values[names_intern(&r->names, start, (size_t)(r->at - start))->id];
}

static wide read_divisor(struct reader *r)
{
    wide divisor = read_atom(r);

    if (divisor <= 0)
        ck_abort_msg("a divisor is not positive before '%s'", r->at);
    return MAX(divisor, 1);
}

/* Nothing that is divided here is negative. */
static wide read_product(struct reader *r)
{
    for (wide value = read_atom(r);;) {
        if (takes(r, "*"))
            value *= read_atom(r);
        else if (takes(r, "//"))
            value /= read_divisor(r);
        else if (takes(r, "%"))
            value %= read_divisor(r);
        else
            return value;
    }
}

static wide read_sum(struct reader *r)
{
    wide value = read_product(r);

    while (takes(r, "+") || *r->at == '-')
        value += takes(r, "-") ? -read_product(r) : read_product(r);
    return value;
}

static wide read_choice(struct reader *r)
{
    wide value = read_sum(r);

    if (!takes(r, " if "))
        return value;

    wide left = read_sum(r);
    bool holds = takes(r, " == ") ? left == read_sum(r) : takes(r, " >= ") && left >= read_sum(r);
    takes(r, " else ");

    wide other = read_choice(r);
    return holds ? value : other;
}

/* Of the last symbol, with the first set to `size`. */
static int64_t value_at(const cJSON *symbols, int64_t size)
{
    struct reader r = {.names.arena = test_arena()};
    const cJSON *symbol;
    wide value = size;

    cJSON_ArrayForEach (symbol, symbols) {
        const char *name = json_get_text(symbol, "name");

        r.at = json_get_text(symbol, "expr");
        value = r.at ? read_choice(&r) : size;
        r.values[names_intern_text(&r.names, name)->id] = value;
    }
    return (int64_t)value;
}

static float short_side(float h)
{
    return floorf(h * fminf(1 / h * 800, 5.5F));
}

static float scaled(float h)
{
    return ceilf(h * 1.2F);
}

static float grid_side(float h)
{
    return floorf(sqrtf(h));
}

static float nearest(float h)
{
    return nearbyintf(h * (h / 6 / h) + 1);
}

static float as_half(float h)
{
    float unit = fmaxf(1, exp2f(floorf(log2f(h)) - 10));

    return nearbyintf(h / unit) * unit;
}

static const struct {
    const char *constants, *nodes, *formula;
    float (*actual)(float h);
} cases[] = {
    {", float k = {800}, float most = {5.5}",
     "a = Reciprocal(f)\n b = Mul(a, k)\n c = Min(b, most)\n v = Mul(f, c)",
     "floor(h*min((1/h)*800,5.5))", short_side},
    {", float k = {1.2}", "a = Mul(f, k)\n v = Ceil(a)", "ceil(h*1.2)", scaled},
    {", float k = {0.5}", "v = Pow(f, k)", "floor(sqrt(h))", grid_side},
    {", float k = {6}, float t = {1}",
     "a = Div(f, k)\n b = Div(a, f)\n c = Mul(f, b)\n d = Add(c, t)\n v = Round(d)",
     "round((h*((h/6)/h))+1)", nearest},
    {"", "v = Cast<to = 10>(s)", "floor(float16(h))", as_half},
};

static const char *model_of(const char *constants, const char *nodes)
{
    return model_at(17, formatted("g (float[h] x) => (float[?] y) <int64 spare = {0}%s> {\n"
                                  " s = Shape(x)\n f = Cast<to = 1>(s)\n %s\n"
                                  " n = Cast<to = 7>(v)\n y = ConstantOfShape(n)\n}",
                                  constants, nodes));
}

START_TEST(steps_give_what_the_processor_does)
{
    const cJSON *result = call_text("shapes", model_of(cases[_i].constants, cases[_i].nodes), NULL);
    const cJSON *symbols = json_get(result, "symbols");

    ck_assert_pstr_eq(json_get_text(symbols->child->prev, "formula"), cases[_i].formula);
    for (int64_t h = 1; h < 60000; h += h < 400 ? 1 : 331)
        ck_assert_int_eq(value_at(symbols, h), (int64_t)cases[_i].actual((float)h));
}
END_TEST

START_TEST(people_see_the_formula_and_no_steps)
{
    write_model("m.onnx", model_of("", "v = Sqrt(f)"));

    const char *out = run_shell("onnxlint-client shapes m.onnx; onnxlint-client profile m.onnx;"
                                "onnxlint-client profile --format csv m.onnx 2>&1;"
                                "onnxlint-client print m.onnx")
                          .out;
    assert_contains(out, "Symbols\n  r0  = floor(sqrt(h)), computed in float\n\n");
    assert_contains(out, "#   r0 = floor(sqrt(h))\n");
    assert_lacks(out, "step");
}
END_TEST

START_TEST(equal_formulas_share_a_symbol)
{
    ck_assert_str_eq(infer_nodes(17, "float[h] x",
                                 "s = Shape(x)\n f = Cast<to = 1>(s)\n a = Sqrt(f)\n b = Sqrt(f)\n"
                                 "c = Concat<axis = 0>(a, b)\n n = Cast<to = 7>(c)\n"
                                 "y = ConstantOfShape(n)"),
                     "float[r0,r0]");
}
END_TEST

SUITE(formulas)
{
    ADD_TABLE(steps_give_what_the_processor_does, cases);
    tcase_add_test(tc, people_see_the_formula_and_no_steps);
    tcase_add_test(tc, equal_formulas_share_a_symbol);
}
