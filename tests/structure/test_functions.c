#include "accidents.h"

#define IMPORTS "\"\" : 21, \"local\" : 1"
#define MAIN "<ir_version: 10, opset_import: [" IMPORTS "]> g (float[2] x) => (float[2] y) "
#define IMPORTING(opsets) " <domain: \"local\", opset_import: [" opsets "]> "
#define FUNCTION IMPORTING(IMPORTS)

static const struct lint_case cases[] = {
    {0, MAIN "{ y = local.f(x) }" FUNCTION "f (a) => (b) { b = Relu(a) }", "", NULL},
    {0, MAIN "{ y = local.f(x) }" FUNCTION "f (a) => (b) { b = local.f(a) }",
     "error[function-recursion] function 'local:f' calls itself", NULL},
    {0,
     MAIN "{ y = local.f(x) }" FUNCTION "f (a) => (b) { b = local.h(a) }" FUNCTION
          "h (a) => (b) { b = local.k(a) }" FUNCTION "k (a) => (b) { b = local.h(a) }",
     "error[function-recursion] function 'local:h' calls itself through function 'local:k'", NULL},
    {0,
     MAIN "{ y = local.f(x) }" FUNCTION "f (a) => (b) { t = local.h(a) b = local.h(t) }" FUNCTION
          "h (a) => (b) { b = Neg(a) }",
     "", NULL},
    {0,
     MAIN "{ y = local.f(x) }" FUNCTION "f (a) => (b) { b = Relu(a) }" FUNCTION
          "f (a) => (b) { b = Relu(a) }",
     "error[duplicate-function] function 'local:f' is defined twice", NULL},
    {0, MAIN "{ y, z = local.f(x) }" FUNCTION "f (a) => (b, b) { b = Relu(a) }",
     "error[function-signature] function 'local:f' lists output 'b' twice", NULL},
    {0, MAIN "{ y = local.f(x) }" FUNCTION "f <k, k> (a) => (b) { b = Relu(a) }",
     "error[function-signature] function 'local:f' declares attribute 'k' twice", NULL},
    {0, MAIN "{ y = local.f(x) }" FUNCTION "f (a) => (b) { b = Add(a, x) }",
     "error[undefined-input] Add reads 'x' (input B), but no graph input, initializer or node "
     "defines it",
     "A function sees only its own inputs"},
    {0, MAIN "{ y = local.f(x) }" FUNCTION "f (a) => (b) { c = Relu(a) }",
     "error[undefined-output] nothing in function 'local:f' makes its output 'b'", NULL},
    {0, MAIN "{ y = local.f(x) }" IMPORTING("\"local\" : 1") "f (a) => (b) { b = Relu(a) }",
     "error[missing-opset-import] Relu is in the default domain, for which function 'local:f' "
     "imports no opset",
     NULL},
    {0,
     MAIN "{ y = local.f(x) }" IMPORTING("\"\" : 11") "f (a) => (b) { b = Softmax<axis = 0>(a) }",
     "error[function-opset] function 'local:f' imports opset 11 and the model opset 21, and "
     "Softmax differs between the two",
     NULL},
    {0, MAIN "{ y = local.f(x) }" IMPORTING("\"\" : 13") "f (a) => (b) { b = Softmax(a) }", "",
     NULL},
    {0, MAIN "{ y = local.f(x, x) }" FUNCTION "f (a) => (b) { b = Relu(a) }",
     "error[input-count] f has 2 inputs; the function takes at most 1", NULL},
    {0, MAIN "{ y, z = local.f(x) }" FUNCTION "f (a) => (b) { b = Relu(a) }",
     "error[input-count] f has 2 outputs; the function gives at most 1", NULL},
    {0,
     MAIN "{ y = local.f<slop = 0.1>(x) }" FUNCTION
          "f <slope> (a) => (b) { b = LeakyRelu<alpha: float = @slope>(a) }",
     "warning[unknown-attribute] f has attribute 'slop', which the function does not declare",
     "Did you mean 'slope'?"},
    {0,
     MAIN "{ y = local.f<slope = 0.1>(x) }" FUNCTION
          "f <slope> (a) => (b) { b = LeakyRelu<alpha: float = @slope>(a) }",
     "", NULL},
};

START_TEST(each_fault_gives_its_finding)
{
    assert_lint_case(&cases[_i], NULL);
    assert_case_has_no_accidents(&cases[_i], ACCIDENT_ALL);
}
END_TEST

START_TEST(a_long_cycle_of_functions_is_one_fault)
{
    enum { LENGTH = 5000 };
    struct buffer text = {.arena = test_arena()};

    buffer_puts(&text, "<ir_version: 10, opset_import: [\"l\" : 1]>"
                       "g (float[2] x) => (float[2] y) { y = l.f0(x) }");
    for (int i = 0; i < LENGTH; i++)
        buffer_printf(&text,
                      "<domain: \"l\", opset_import: [\"l\" : 1]> f%d (a) => (b) { b = l.f%d(a) }",
                      i, (i + 1) % LENGTH);
    ck_assert_str_eq(
        check_text(buffer_text(&text), NULL),
        "error[function-recursion] function 'l:f0' calls itself through function 'l:f1'");
}
END_TEST

SUITE(functions)
{
    ADD_TABLE(each_fault_gives_its_finding, cases);
    tcase_add_test(tc, a_long_cycle_of_functions_is_one_fault);
}
