#include "config/request.h"

#include "base/limits.h"
#include "config/config.h"
#include "config/observed.h"
#include "targets/registry.h"

const char *const request_keys[] = {
    "path", "input_shapes", "dims",   "targets",      "select", "ignore",        "skip_weights",
    "text", "expect",       "config", "input_ranges", "ranges", "skip_excluded", NULL};

static bool has_name(const struct entry *shape)
{
    FOR_ITEMS (axis, shape)
        if (cJSON_IsString(axis.item) && *entry_text(&axis))
            return true;
    return false;
}

static void read_named_axes(struct settings *settings, const struct entry *shape)
{
    int rank = cJSON_GetArraySize(shape->item);

    FOR_ITEMS (axis, shape) {
        const char *name =
            cJSON_IsString(axis.item) && *entry_text(&axis) ? entry_text(&axis) : NULL;

        *PUSH(shape->arena, settings->named_axes, settings->n_named_axes) = (struct named_axis){
            shape->name, (int)axis.index, rank, name, name ? 0 : entry_size(&axis)};
    }
}

static void read_input_shapes(struct settings *settings, const struct entry *object)
{
    struct inference_options *sizes = &settings->sizes;
    struct input_request *inputs = NULL;

    FOR_MEMBERS (shape, object) {
        int64_t *dims = NULL;
        int rank = 0;

        if (has_name(&shape)) {
            read_named_axes(settings, &shape);
            continue;
        }
        FOR_ITEMS (axis, &shape)
            *PUSH(object->arena, dims, rank) = entry_size(&axis);
        if (rank > LIMIT_RANK)
            entry_refuse(&shape, "%d axes are more than the limit of %d", rank, LIMIT_RANK);
        *PUSH(object->arena, inputs, sizes->n_inputs) =
            (struct input_request){shape.name, dims, rank};
    }
    sizes->inputs = inputs;
}

static void read_dims(struct inference_options *sizes, const struct entry *object)
{
    struct dim_request *dims = NULL;

    FOR_MEMBERS (size, object) {
        struct dim_request *dim = PUSH(object->arena, dims, sizes->n_dims);

        dim->name = size.name;
        entry_size_range(&size, &dim->lowest, &dim->highest);
    }
    sizes->dims = dims;
}

static void add_targets(struct word_list *targets, const struct entry *list)
{
    FOR_ITEMS (item, list) {
        const struct target_release *release = target_find(list->arena, entry_text(&item));
        bool is_new = true;

        for (size_t i = 0; i < targets->count; i++)
            is_new &=
                !same_text(target_find(list->arena, targets->items[i])->label, release->label);
        if (is_new)
            *PUSH(list->arena, targets->items, targets->count) = entry_text(&item);
    }
}

static void switch_rules(struct settings *settings, const struct entry *list,
                         const struct rule *const *rules, bool is_off)
{
    FOR_ITEMS (item, list)
        *PUSH(list->arena, settings->rules, settings->n_rules) = (struct rule_setting){
            .rule = entry_check_rule(list, rules, entry_text(&item)), .is_off = is_off};
}

void request_apply(struct settings *settings, const struct entry *params,
                   const struct rule *const *rules)
{
    struct entry input_shapes = entry_member(params, "input_shapes");
    struct entry dims = entry_member(params, "dims"), targets = entry_member(params, "targets");
    struct entry select = entry_member(params, "select"), ignore = entry_member(params, "ignore");
    struct entry input_ranges = entry_member(params, "input_ranges");
    struct entry skip_weights = entry_member(params, "skip_weights");

    read_input_shapes(settings, &input_shapes);
    read_dims(&settings->sizes, &dims);
    read_input_ranges(&settings->stated, &input_ranges);
    add_targets(&settings->targets, &targets);
    settings->select = entry_words(&select);
    switch_rules(settings, &select, rules, false);
    switch_rules(settings, &ignore, rules, true);
    settings->skip_weights = entry_flag(&skip_weights, settings->skip_weights);
}
