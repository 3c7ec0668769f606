/* What the rules and the targets say of themselves. */
#include "api/catalogue.h"
#include "targets/registry.h"

#include <stdlib.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const struct rule *const *)a)->name, (*(const struct rule *const *)b)->name);
}

static void add_rules(struct job *job)
{
    size_t count = 0;

    while (rule_table[count])
        count++;

    const struct rule **sorted = arena_copy(job->arena, rule_table, count, sizeof *sorted);
    cJSON *rules = json_add_array(job->result, "rules");
    qsort(sorted, count, sizeof *sorted, compare_names);
    for (size_t i = 0; i < count; i++)
        json_fill_rule(json_add_object(rules, NULL), sorted[i]);
}

static void add_targets(struct job *job)
{
    size_t count;
    const struct target *all = target_list(job->arena, &count);
    cJSON *targets = json_add_array(job->result, "targets");

    for (const struct target *target = all; target < all + count; target++) {
        cJSON *object = json_add_object(targets, NULL);

        json_add_text(object, "name", target->name);
        json_add_text(object, "description", target->description);
        if (!target->n_versions)
            continue;
        json_add_text(object, "default_version", target->versions[target->default_index]);

        cJSON *versions = json_add_array(object, "versions");
        for (size_t i = 0; i < target->n_versions; i++)
            json_add_text(versions, NULL, target->versions[i]);
    }
}

static void run(struct job *job)
{
    json_add_int(job->result, "version", 1);
    if (job_flag(job, "list_targets"))
        add_targets(job);
    else
        add_rules(job);
}

const struct method method_rules = {
    .name = "rules",
    .run = run,
    .params = WORDS("list_targets"),
    .needs = NEEDS_NOTHING,
};
