/* Expressions come out as a person would write them. */
#include "formula.h"
#include "harness.h"

static const struct {
    const char *assumed, *text, *want;
} cases[] = {
    /* Constants, and what is not known. */
    {NULL, "-7//2", "-4"},
    {NULL, "-7%2", "1"},
    {NULL, "trunc_div(-7,2)", "-3"},
    {NULL, "ceil_div(7,2)", "4"},
    {NULL, "h//0", "?"},
    {NULL, "9223372036854775807+1", "?"},
    {NULL, "h*4611686018427387904*2", "?"},
    {NULL, "?+h", "?"},
    {NULL, "?*0", "0"},
    {NULL, "? and 0", "0"},
    {NULL, "h if ? else h", "h"},
    {NULL, "broadcast(?,3)", "3"},
    {NULL, "broadcast(?,h)", "?"},
    {NULL, "broadcast(?,h+1)", "h+1"},
    /* Sums and products. */
    {NULL, "s+h-s", "h"},
    {NULL, "s+b", "b+s"},
    {NULL, "128-s", "128-s"},
    {NULL, "s*12*b", "12*b*s"},
    {NULL, "(h-2)*(w-2)*16", "16*(h-2)*(w-2)"},
    {NULL, "b*h+b*w", "b*(h+w)"},
    {NULL, "(h+1)*(w+1) == h*w+h+w+1", "1"},
    {NULL, "b*h >= s+(b-1)*h", "h >= s"},
    /* Convolutions and pools. */
    {NULL, "(((h-1)//2+1-1)//2+1-1)//2+1", "(h+7)//8"},
    {NULL, "(h-3)//2+1", "(h-1)//2"},
    {NULL, "((h-4)//2-4)//2", "h//4-3"},
    {NULL, "ceil_div(h//2-3,2)+1", "h//4"},
    {NULL, "(2*(h//4)+1)//2", "h//4"},
    {NULL, "h//2+(h+1)//2", "h"},
    {NULL, "h-h//2", "(h+1)//2"},
    {NULL, "h//4-h//8", "(h+4)//8"},
    {NULL, "h//3+(h+1)//3+(h+2)//3", "h"},
    {NULL, "(h+w)-(h+w)//2", "(h+w+1)//2"},
    {NULL, "h//4 >= h//8+1", "h >= 4"},
    {NULL, "max(h//8-2,1)", "max(h//8-2,1)"},
    {NULL, "min(h,w) == 1", "h == 1 or w == 1"},
    {NULL, "broadcast(h,w) if w == 1 else w", "max(h,w) if w == 1 else w"},
    {NULL, "broadcast(h,w) == h", "w == 1 or h == w"},
    {"96*h%s == 0", "96*h//s == 96", "h == s"},
    {NULL, "-(-h//4)", "(h+3)//4"},
    {NULL, "trunc_div(h,2)", "h//2"},
    {NULL, "trunc_div(-h,2)", "-(h//2)"},
    /* Reshapes. */
    {NULL, "b*s*768//(b*s*64)", "12"},
    {NULL, "b*(h+w)*64//(h+w)", "64*b"},
    {NULL, "b*85*(h*w+(h//2)*(w//2))//(85*b)", "h*w+(h//2)*(w//2)"},
    {NULL, "(b*h+w)//b", "h+w//b"},
    {NULL, "b*s*768%512 == 0", "3*b*s%2 == 0"},
    {NULL, "b*s*768 == s*768", "b == 1"},
    {NULL, "b*s == 1", "b == 1 and s == 1"},
    {NULL, "2*h == 7", "0"},
    {NULL, "b*h*w*3 == b*12*(h//2)*(w//2)", "h%2 == 0 and w%2 == 0"},
    {NULL, "h*w == 4*(h//2)*((w+1)//2)", "h*w == 4*(h//2)*((w+1)//2)"},
    {"h%2 == 0", "h//2*6", "3*h"},
    {"h%w == 0", "h//w*w", "h"},
    {"b == s", "b*h//(s*h)", "1"},
    /* Window padding. */
    {NULL, "h%7", "h%7"},
    {NULL, "(7-h%7)%7", "-h%7"},
    {NULL, "h+(7-h%7)%7", "7*((h+6)//7)"},
    {NULL, "(h//4+(7-h//4%7)%7)//7", "(h+24)//28"},
    {NULL, "(h+3)//4%2", "((h+3)//4)%2"},
    {NULL, "(h+h%2)//2", "(h+1)//2"},
    {NULL, "min(h,h+(7-h%7)%7)", "h"},
    /* Slices. */
    {NULL, "min(s,9223372036854775807)", "s"},
    {NULL, "max(s-9223372036854775807,0)", "0"},
    {NULL, "min(min(s,512),64)", "min(s,64)"},
    {NULL, "h-min(h,3)", "max(h-3,0)"},
    {NULL, "h-min(h,3)+min(h,3)", "h"},
    {NULL, "max(h,h//2)", "h"},
    {NULL, "min(n,s)", "n"},
    {NULL, "min(s,512) == s", "s <= 512"},
    {NULL, "can_broadcast(min(s,512),s)", "s <= 512"},
    {NULL, "min(b+s,128)-min(b,128) == s", "b+s <= 128"},
    {"s <= 512", "min(s,512)", "s"},
    {"b+s <= 128", "min(b,128)", "b"},
    {"h//32 >= 1", "max(h//4-3,0)", "h//4-3"},
    /* Broadcasts and choices. */
    {NULL, "broadcast(h,w)", "max(h,w)"},
    {NULL, "broadcast(n,w)", "w if n == 1 else n"},
    {NULL, "broadcast(broadcast(h,w),h)", "max(h,w)"},
    {NULL, "can_broadcast(broadcast(h,w),h)", "1"},
    {NULL, "can_broadcast(h,7)", "h == 1 or h == 7"},
    {"h == b+s", "broadcast(h,b+s)", "h"},
    {"can_broadcast(h,w)", "can_broadcast(w,h)", "1"},
    {NULL, "1 if s == -1 else s", "s"},
    {NULL, "s if s != 1 else 1", "s"},
    {NULL, "s if s < 8 else 8", "min(s,8)"},
    {NULL, "h if s < 8 else w", "h if s <= 7 else w"},
    /* Truth values. */
    {NULL, "(h-1)//2 >= 3", "h >= 7"},
    {NULL, "(h+7)//8 == 1", "h <= 8"},
    {NULL, "h//8 == 7", "h <= 63 and h >= 56"},
    {NULL, "h >= 3 and h >= 5", "h >= 5"},
    {NULL, "h <= 3 or h >= 4", "1"},
    {NULL, "h <= 3 and h >= 3", "h == 3"},
    {"h != 1", "h >= 2", "1"},
};

START_TEST(simplifies)
{
    struct world *world = world_new(test_arena(), 0);

    if (cases[_i].assumed)
        dim_assume(world->pool, formula_read(world, cases[_i].assumed).dim);
    ck_assert_str_eq(dim_text(world->pool, formula_read(world, cases[_i].text).dim),
                     cases[_i].want);
}
END_TEST

SUITE(identities)
{
    ADD_TABLE(simplifies, cases);
}
