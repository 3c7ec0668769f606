/*
 * A Reshape keeps the order of its elements. So at the traced sizes, running products say which
 * parts of its data each entry takes: [batch,seq,24] to [1,6,3,2,4] gives the 1 to the batch and
 * the 6 to the sequence, whatever else happens to be 1 or 6.
 */
#include "flow/thawer.h"

enum { MOST_ATOMS = 4 * FLOW_RANK, MOST_LOOKED_AT = 256 };

struct atom {
    struct dim size;
    int64_t example; /* 0 until it is known. */
    bool follows;    /* It is counted in with the atom before it. */
    bool is_rest;    /* It is what is left of a dynamic size, and needs an entry that can vary. */
};

struct aligner {
    struct thawer *thawer;
    struct dim_pool *pool;
    const struct spot *spot;
    const struct numbers *shape;
    int64_t needs[FLOW_RANK]; /* Each entry, at the example. */
    struct atom atoms[MOST_ATOMS];
    int n_atoms, next;
    struct parts *parts;
};

static bool is_elastic(const struct aligner *a, int entry)
{
    return !dim_is_const(a->shape->items[entry]) || dim_is(a->shape->items[entry], -1);
}

static bool entry_mentions(const struct aligner *a, int entry, struct dim size)
{
    return entry >= 0 && sizes_overlap(a->pool, a->shape->items[entry], size);
}

static bool is_claimed(const struct aligner *a, int from, struct dim size)
{
    for (int i = from; i < a->shape->count; i++)
        if (entry_mentions(a, i, size))
            return true;
    return false;
}

static bool add_atom(struct aligner *a, struct dim size)
{
    struct atom *last = a->n_atoms ? &a->atoms[a->n_atoms - 1] : NULL;
    int64_t example;

    if (a->n_atoms == MOST_ATOMS || !example_value(&a->thawer->example, a->pool, size, &example) ||
        example < 1)
        return false;
    /* Constants can be split anywhere once they are multiplied. */
    if (last && dim_is_const(size) && dim_is_const(last->size) && example > 1 &&
        last->example > 1) {
        last->size = dim_mul(a->pool, last->size, size);
        return checked_mul(last->example, example, &last->example);
    }
    a->atoms[a->n_atoms++] = (struct atom){.size = size, .example = example};
    return true;
}

static bool gather_atoms(struct aligner *a)
{
    const struct fact *data = spot_input(a->spot, 0);
    const struct parts *parts = a->thawer->parts[a->spot->node->inputs[0]->id];

    for (int i = 0; i < data->rank; i++) {
        bool is_merged =
            parts && parts[i].count &&
            dim_same(dim_product(a->pool, parts[i].items, parts[i].count), data->dims[i]);

        for (int j = 0; j < (is_merged ? parts[i].count : 1); j++)
            if (!add_atom(a, is_merged ? parts[i].items[j] : data->dims[i]))
                return false;
    }
    return data->rank >= 0;
}

/* The count of the data's elements over that of the entries, or the inverse; 0 if it is not whole.
 */
static int64_t ratio(const struct aligner *a, bool is_of_data)
{
    int64_t counts[] = {1, 1};

    for (int i = 0; i < a->shape->count; i++)
        if (!checked_mul(counts[0], MAX(a->needs[i], 1), &counts[0]))
            return 0;
    for (int i = 0; i < a->n_atoms; i++)
        if (!checked_mul(counts[1], MAX(a->atoms[i].example, 1), &counts[1]))
            return 0;
    return counts[is_of_data] % counts[!is_of_data] ? 0 : counts[is_of_data] / counts[!is_of_data];
}

/* The first entry from `entry` on that has just as many elements before it as that atom. */
static int entry_at(const struct aligner *a, int atom, int entry)
{
    int64_t before = 1;

    for (int i = 0; i < atom; i++)
        before *= MAX(a->atoms[i].example, 1);
    for (int i = 0; i < a->shape->count; i++) {
        if (before == 1 && i >= entry)
            return i;
        if (before % a->needs[i])
            break;
        before /= a->needs[i];
    }
    return -1;
}

/* Reads the traced sizes that are not yet known off a shape that has no -1. */
static bool learn_atoms(struct aligner *a)
{
    struct example *example = &a->thawer->example;
    int last = -1, entry = 0;

    for (int i = 0; i < a->n_atoms; i++) {
        if (!example_knows(example, a->pool, a->atoms[i].size) &&
            !is_claimed(a, 0, a->atoms[i].size)) {
            a->atoms[i].example = 0;
            last = i;
        }
    }
    for (int i = 0; i <= last; i++) {
        struct atom *atom = &a->atoms[i];
        int64_t left = atom->example ? 0 : ratio(a, false);

        if (atom->example)
            continue;
        if (!left || (i < last && (entry = entry_at(a, i, entry)) < 0))
            return false;
        atom->example = i < last ? MIN(a->needs[entry], left) : left;
        entry++;
        /* An entry that has all that is left, with no 1 after it, is the product of several. */
        if (i < last && atom->example == left && left > 1 &&
            (entry == a->shape->count || a->needs[entry] > 1)) {
            while (++i <= last)
                a->atoms[i] =
                    a->atoms[i].example
                        ? a->atoms[i]
                        : (struct atom){.size = a->atoms[i].size, .example = 1, .follows = true};
            return true;
        }
        if (!example_learn(example, a->pool, atom->size, atom->example) &&
            size_symbol(a->pool, atom->size) >= 0)
            return false;
    }
    return true;
}

static bool find_needs(struct aligner *a)
{
    int rest = -1;

    for (int i = 0; i < a->shape->count; i++) {
        if (!example_value(&a->thawer->example, a->pool, a->shape->items[i], &a->needs[i]) ||
            (a->needs[i] < 1 && (a->needs[i] != -1 || rest >= 0)))
            return false;
        rest = a->needs[i] < 0 ? i : rest;
    }
    if (rest >= 0)
        a->needs[rest] = ratio(a, true);
    return rest >= 0 ? a->needs[rest] : learn_atoms(a) && ratio(a, true) == 1;
}

static void give(struct aligner *a, int entry, struct dim size)
{
    if (!dim_is(size, 1))
        *PUSH(a->thawer->arena, a->parts[entry].items, a->parts[entry].count) = size;
}

/* Whether some node combines the positions along that axis, before the next regrouping. */
static bool is_worked_on(const struct aligner *a, const struct value *value, int axis, int *budget)
{
    for (uint32_t i = 0; value && i < value->n_uses && --*budget > 0; i++) {
        const struct spot spot = {.inference = a->thawer->plain, .node = value->uses[i].node};
        struct route route;

        if (!flow_route(&spot, value->uses[i].slot, 0, &route) || axis >= route.rank)
            continue;
        if (has_axis(route.mixes | route.moves, axis) ||
            (route_kept(&route, axis) >= 0 &&
             is_worked_on(a, node_output(spot.node, 0), route.to[axis], budget)))
            return true;
    }
    return false;
}

/* A batch of 1 lies between two entries, and fits either. It has to stay clear of the work. */
static bool goes_back(const struct aligner *a, int entry, struct dim size)
{
    int budget = MOST_LOOKED_AT;

    if (!entry || entry_mentions(a, entry - 1, size))
        return entry;
    if (is_claimed(a, entry, size) || a->needs[entry] == 1 || dim_is(a->shape->items[entry], -1))
        return false;
    return dim_is(a->shape->items[entry - 1], -1) ||
           is_worked_on(a, node_output(a->spot->node, 0), entry, &budget);
}

/* Deals out the atoms of 1 that come before an entry. */
static void place_units(struct aligner *a, int entry)
{
    int n_units = 0, n_places = 0;

    while (a->next + n_units < a->n_atoms && a->atoms[a->next + n_units].example == 1)
        n_units++;
    while (entry + n_places < a->shape->count && a->needs[entry + n_places] == 1)
        n_places++;
    for (; n_units; n_units--) {
        const struct atom *atom = &a->atoms[a->next];
        bool is_dynamic = !dim_is_const(atom->size);
        bool is_back = is_dynamic && (atom->follows || goes_back(a, entry, atom->size));

        if (is_dynamic && !is_back && !entry_mentions(a, entry, atom->size) &&
            is_claimed(a, entry, atom->size))
            return;
        give(a, entry - is_back, atom->size);
        a->next++;
        if (n_places && !is_back && (is_dynamic || n_units <= n_places))
            return;
    }
}

/* Gives the entry the outer part of an atom. Which part of a dynamic size varies must be stated. */
static bool split_atom(struct aligner *a, int entry, struct atom *atom, int64_t need)
{
    if (atom->example % need)
        return false;

    struct dim rest = dim_const(atom->example /= need);
    if (dim_is_const(atom->size) || is_elastic(a, entry)) {
        give(a, entry, dim_floor_div(a->pool, atom->size, rest));
        *atom = (struct atom){.size = rest, .example = atom->example};
    } else {
        give(a, entry, dim_const(need));
        *atom = (struct atom){.size = dim_floor_div(a->pool, atom->size, dim_const(need)),
                              .example = atom->example,
                              .is_rest = true};
    }
    return true;
}

static bool fill_entry(struct aligner *a, int entry)
{
    place_units(a, entry);
    for (int64_t need = a->needs[entry]; need > 1; a->next++) {
        struct atom *atom = &a->atoms[a->next];

        if (a->next == a->n_atoms)
            return false;
        if (need % atom->example)
            return split_atom(a, entry, atom, need);
        if (atom->is_rest && !is_elastic(a, entry))
            return false;
        give(a, entry, atom->size);
        need /= atom->example;
    }
    return true;
}

/* [.., h, w] to [.., 1, 4, 1, 4] may be one window of 4 by 4, and then it is each 1 that varies. */
static bool may_be_windows(const struct aligner *a, const struct dim *sizes)
{
    int n_padded = 0;

    for (int i = 1; i < a->shape->count; i++)
        n_padded += dim_is(sizes[i - 1], 1) && !dim_is_const(sizes[i]) && !is_elastic(a, i);
    return n_padded > 1;
}

bool align_shape(struct thawer *t, const struct spot *spot, const struct numbers *shape,
                 struct dim *sizes, struct parts *parts)
{
    struct aligner a = {.thawer = t, .pool = t->pool, .spot = spot, .shape = shape, .parts = parts};

    if (shape->count < 1 || shape->count > FLOW_RANK || !gather_atoms(&a) || !find_needs(&a))
        return false;
    memset(parts, 0, (size_t)shape->count * sizeof *parts);
    for (int i = 0; i < shape->count; i++)
        if (!fill_entry(&a, i))
            return false;
    while (a.next < a.n_atoms)
        give(&a, shape->count - 1, a.atoms[a.next++].size);
    for (int i = 0; i < shape->count; i++)
        sizes[i] = dim_product(t->pool, parts[i].items, parts[i].count);
    return !may_be_windows(&a, sizes);
}
