/* The work, parameters and memory of a model. */
#include "profile/profile.h"
#include "api/job.h"
#include "api/shape_json.h"
#include "base/rows.h"
#include "profile/example.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_MODULE_DEPTH = 16 };

static const char *const metric_keys[METRIC_COUNT] = {
    [METRIC_MACS] = "macs",
    [METRIC_ELEMENT_OPS] = "element_ops",
    [METRIC_PARAMETERS] = "parameters",
    [METRIC_PARAMETER_BYTES] = "parameter_bytes",
    [METRIC_ACTIVATION_BYTES] = "activation_bytes",
};

static const char *const reasons[OMISSION_COUNT] = {
    [OMISSION_UNKNOWN_OPERATOR] = "the operator is unknown",
    [OMISSION_NO_MODEL] = "there is no formula for the operator",
    [OMISSION_UNKNOWN_SHAPE] = "a size is unknown",
    [OMISSION_FAULT] = "the node has an error",
    [OMISSION_UNKNOWN_TRIPS] = "the number of iterations is unknown, so the body counts once",
    [OMISSION_LIGHTER_BRANCH] = "the condition is unknown, so only the heavier branch counts",
};

struct sheet {
    struct profile *profile;
    struct arena *scratch; /* For one row. */
    struct module_finder finder;
    const struct ranked *order; /* Of the nodes; NULL for that in which they run. */
    size_t n_nodes;
    struct dim_printer *printer;
    struct profile_group total;
    double total_macs[PROFILE_BOOSTED_SYMBOLS + 1]; /* At each probe, from the unboosted one. */
    int n_probes;
};

/* Left out where it changes with the sizes. */
static void add_share(struct sheet *sheet, cJSON *object, struct dim macs)
{
    double share = 0;
    for (int i = 0; i < sheet->n_probes; i++) {
        double part = profile_gauge(sheet->profile, macs, i - 1);
        if (part < 0 || sheet->total_macs[i] <= 0)
            return;
        if (i > 0 && fabs(part / sheet->total_macs[i] - share) > 1e-9)
            return;
        share = part / sheet->total_macs[i];
    }
    json_add_real(object, "macs_share", round(share * 1e6) / 1e6);
}

static void add_costs(struct sheet *sheet, cJSON *object, const struct dim *costs)
{
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        json_add_dim(object, metric_keys[metric], sheet->printer, costs[metric]);
    if (!rows_are_only_counted(object))
        add_share(sheet, object, costs[METRIC_MACS]);
}

static void add_group(struct sheet *sheet, cJSON *object, const struct profile_group *group)
{
    json_add_text(object, "name", group->name);
    if (group->depth)
        json_add_int(object, "depth", group->depth);
    json_add_int(object, "nodes", group->n_nodes);
    add_costs(sheet, object, group->costs);
    if (group->is_partial)
        json_add_bool(object, "partial", true);
}

static cJSON *add_identity(struct sheet *sheet, cJSON *parent, const char *key,
                           const struct profile_row *row)
{
    const struct node *node = row->node;
    cJSON *object = json_add_object(parent, key);
    json_add_text(object, "name", node_name_text(sheet->scratch, node, &(size_t){0}));
    json_add_text(object, "op", operator_text(sheet->scratch, node));
    if (node->n_outputs)
        json_add_text(object, "output", node_output_name(node, 0)->text);
    json_add_int(object, "index", node->index);
    json_add_text(object, "graph", graph_path(sheet->scratch, node->graph));
    return object;
}

static const struct dim *costs_of(const struct profile *profile, const struct profile_row *row,
                                  struct dim costs[METRIC_COUNT])
{
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        costs[metric] = amount_dim(&profile->amounts, row->costs[metric]);
    return costs;
}

static void add_node(struct sheet *sheet, cJSON *array, const struct profile_row *row)
{
    const struct profile *profile = sheet->profile;
    bool is_worded = !rows_are_only_counted(array);
    cJSON *object =
        is_worded ? add_identity(sheet, array, NULL, row) : json_add_object(array, NULL);
    struct dim costs[METRIC_COUNT];

    if (is_worded)
        json_add_text(object, "module", profile_module_of(&sheet->finder, sheet->scratch, row));

    /* Formulas are printed even so, since the symbols that they use come before the rows. */
    if (!is_worded && !profile_boosted_count(profile))
        return;

    cJSON *shape = json_add_shape(object, row->rank);
    for (int i = 0; i < row->rank; i++)
        json_add_dim(shape, NULL, sheet->printer, profile_dim(profile, row->dims[i]));
    add_costs(sheet, object, costs_of(profile, row, costs));
    json_add_dim(object, "live_bytes", sheet->printer,
                 amount_dim(&profile->amounts, row->live_bytes));
    if (row->is_folded)
        json_add_bool(object, "folded", true);
    if (row->omission)
        json_add_bool(object, "partial", true);
}

struct ranked {
    double macs, element_ops;
    size_t index;
};

static struct ranked rank(struct sheet *sheet, const struct dim *costs, size_t index)
{
    return (struct ranked){profile_gauge(sheet->profile, costs[METRIC_MACS], -1),
                           profile_gauge(sheet->profile, costs[METRIC_ELEMENT_OPS], -1), index};
}

static int heavier_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->macs != b->macs)
        return a->macs > b->macs ? -1 : 1;
    if (a->element_ops != b->element_ops)
        return a->element_ops > b->element_ops ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static void add_operators(struct sheet *sheet, cJSON *array)
{
    size_t count;
    const struct profile_group *groups = profile_operators(sheet->profile, &count);
    struct ranked *order = NEW_ARRAY(sheet->profile->arena, struct ranked, count);
    for (size_t i = 0; i < count; i++)
        order[i] = rank(sheet, groups[i].costs, i);
    qsort(order, count, sizeof *order, heavier_first);
    for (size_t i = 0; i < count; i++)
        add_group(sheet, json_add_object(array, NULL), &groups[order[i].index]);
}

static void add_modules(struct sheet *sheet, cJSON *array, int depth)
{
    size_t count;
    const struct profile_group *groups = profile_modules(sheet->profile, depth, &count);
    if (count == 1 && !groups->name[0])
        return;
    for (size_t i = 0; i < count; i++)
        add_group(sheet, json_add_object(array, NULL), &groups[i]);
}

/* The `count` heaviest rows, in order. Most rows are passed over after one comparison. */
static const struct ranked *heaviest_rows(struct sheet *sheet, size_t count)
{
    const struct profile *profile = sheet->profile;
    size_t room = MIN(2 * count, profile->n_rows), n_kept = 0;
    struct ranked *kept = NEW_ARRAY(profile->arena, struct ranked, room + 1);
    struct dim costs[METRIC_COUNT];
    bool has_bar = false;

    for (size_t i = 0; count && i < profile->n_rows; i++) {
        kept[n_kept] = rank(sheet, costs_of(profile, &profile->rows[i], costs), i);
        n_kept += !has_bar || heavier_first(&kept[n_kept], &kept[count - 1]) < 0;
        if (n_kept > room) {
            qsort(kept, n_kept, sizeof *kept, heavier_first);
            n_kept = count;
            has_bar = true;
        }
    }
    qsort(kept, n_kept, sizeof *kept, heavier_first);
    return kept;
}

static bool make_row(void *state, size_t step, cJSON *array)
{
    struct sheet *sheet = state;

    arena_reset(sheet->scratch);
    if (step < sheet->n_nodes)
        add_node(sheet, array,
                 &sheet->profile->rows[sheet->order ? sheet->order[step].index : step]);
    return step < sheet->n_nodes;
}

/* All in running order, or the `top` heaviest. */
static void add_nodes(struct job *job, struct sheet *sheet, int64_t top)
{
    sheet->n_nodes = MIN(sheet->profile->n_rows, (size_t)top);
    sheet->order = top < 0 ? NULL : heaviest_rows(sheet, sheet->n_nodes);
    rows_add(job->arena, job->result, "nodes", make_row, sheet, job->request->is_lazy);
}

static void add_peak(struct sheet *sheet, cJSON *object)
{
    const struct profile *profile = sheet->profile;
    json_add_dim(object, "bytes", sheet->printer, profile->peak_bytes);
    json_add_bool(object, "exact", profile->is_peak_exact);
    if (profile->peak_row)
        add_identity(sheet, object, "node", profile->peak_row);
}

static void add_uncounted(struct sheet *sheet, cJSON *array)
{
    for (size_t i = 0; i < sheet->profile->n_rows; i++) {
        const struct profile_row *row = &sheet->profile->rows[i];
        if (row->omission)
            json_add_text(add_identity(sheet, array, NULL, row), "reason", reasons[row->omission]);
    }
}

/* The sizes, and the totals as formulas where those are short. */
static void add_example(cJSON *object, const struct example *example)
{
    enum { LONGEST_FORMULA = 80 };
    cJSON *dims = json_add_object(object, "dims");

    for (size_t i = 0; i < example->n_dims; i++)
        json_add_named(dims, example->dims[i].name, json_int(example->dims[i].lowest));
    for (int metric = 0; metric < METRIC_COUNT && !example->total.is_partial; metric++) {
        struct dim cost = example->total.costs[metric];
        const char *text =
            dim_is_known(cost) && !dim_is_const(cost) ? dim_whole_text(example->pool, cost) : NULL;

        if (text && strlen(text) <= LONGEST_FORMULA)
            json_add_text(object, metric_keys[metric], text);
    }
}

static struct sheet *new_sheet(struct profile *profile)
{
    struct sheet *sheet = NEW(profile->arena, struct sheet);

    *sheet = (struct sheet){
        .profile = profile,
        .scratch = arena_scratch(profile->arena),
        .finder.scratch = arena_scratch(profile->arena),
        .printer = dim_printer_new(profile->pool),
        .total = profile_total(profile),
        .n_probes = 1 + profile_boosted_count(profile),
    };
    for (int i = 0; i < sheet->n_probes; i++)
        sheet->total_macs[i] = profile_gauge(profile, sheet->total.costs[METRIC_MACS], i - 1);
    return sheet;
}

static void run_profile(struct job *job)
{
    int64_t top = job_int(job, "top", -1), depth = job_int(job, "depth", MOST_MODULE_DEPTH);
    if (top < -1 || depth < 1)
        arena_refuse(job->arena, REFUSAL_BAD_REQUEST,
                     "top must be at least 0, and depth at least 1");

    json_add_int(job->result, "version", 1);

    struct profile *profile = profile_run(job->model, &job->settings.sizes);
    struct example example;
    if (job_flag(job, "example") && profile_example(profile, &job->settings.sizes, &example)) {
        add_example(json_add_object(job->result, "example"), &example);
        profile = example.profile;
    }
    profile_find_peak(profile);

    struct sheet *sheet = new_sheet(profile);
    json_add_inputs(job->result, sheet->printer, profile->inference);
    cJSON *symbols = json_add_array(job->result, "symbols");
    add_group(sheet, json_add_object(job->result, "total"), &sheet->total);
    add_peak(sheet, json_add_object(job->result, "peak"));
    add_operators(sheet, json_add_array(job->result, "operators"));

    cJSON *modules = json_add_array(job->result, "modules");
    if (!job_flag(job, "skip_modules"))
        add_modules(sheet, modules, (int)MIN(depth, MOST_MODULE_DEPTH));
    add_nodes(job, sheet, top);
    add_uncounted(sheet, json_add_array(job->result, "uncounted"));
    if (!profile->values)
        json_fill_symbols(symbols, sheet->printer, profile->inference);
    job_add_faults(job, profile->inference);
}

const struct method method_profile = {
    .name = "profile",
    .run = run_profile,
    .params = WORDS("top", "depth", "example", "skip_modules"),
};
