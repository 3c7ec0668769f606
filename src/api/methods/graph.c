#include "api/job.h"
#include "base/suggest.h"
#include "picture/picture.h"

enum { DEFAULT_RADIUS = 3, MOST_CENTRES = 12, MOST_WHOLE = 60 };

/* The only node whose name has that part, or ends in it; NULL if there is none. */
static const struct node *node_with_part(struct job *job, const char *part)
{
    const struct node *found[2][2] = {{0}}; /* Two that have it anywhere, and two at the end. */

    for (uint32_t g = 0; g < job->model->n_graphs; g++) {
        for (uint32_t i = 0; i < job->model->graphs[g]->n_nodes; i++) {
            const struct node *node = job->model->graphs[g]->nodes[i];
            const struct node **two = found[ends_with(node_name(node)->text, part)];

            if (strstr(node_name(node)->text, part))
                two[two[0] != NULL] = node;
        }
    }

    const struct node **best = found[found[1][0] != NULL];
    if (best[1])
        arena_refuse(job->arena, REFUSAL_BAD_REQUEST,
                     "'%s' is in the names of several nodes, such as '%s' and '%s'", part,
                     node_name(best[0])->text, node_name(best[1])->text);
    return best[0];
}

/* By its own name, or by the name of a tensor that it makes or first reads. */
static const struct node *node_named(struct job *job, const char *name)
{
    const struct model *model = job->model;
    struct suggestion nearest = {.word = name};

    for (uint32_t g = 0; g < model->n_graphs; g++)
        for (uint32_t i = 0; i < model->graphs[g]->n_nodes; i++)
            if (name_is(node_name(model->graphs[g]->nodes[i]), name))
                return model->graphs[g]->nodes[i];
    for (uint32_t g = 0; g < model->n_graphs; g++) {
        for (uint32_t i = 0; i < model->graphs[g]->n_values; i++) {
            const struct value *value = model->graphs[g]->values[i];

            if (!picture_node_of(value))
                continue;
            if (name_is(value->name, name))
                return picture_node_of(value);
            suggest_offer(&nearest, node_name(picture_node_of(value))->text);
            suggest_offer(&nearest, value->name->text);
        }
    }

    const struct node *node = node_with_part(job, name);
    if (node)
        return node;
    arena_refuse(job->arena, REFUSAL_BAD_REQUEST, "no node or tensor is named '%s'%s", name,
                 suggestion_text(job->arena, &nearest));
}

/* The gravest first. Returns how many did not fit. */
static int64_t show_findings(struct picture *picture, const struct findings *findings, int radius)
{
    int64_t n_centres = 0;

    for (size_t i = 0; i < findings->count; i++) {
        const struct node *node = picture_node_at(picture, findings->items[i]);

        if (node && !picture->is_centre[node->id] && n_centres++ < MOST_CENTRES)
            picture_show_around(picture, node, radius);
    }
    return MAX(n_centres - MOST_CENTRES, 0);
}

static void run(struct job *job)
{
    struct word_list around = job_words(job, "around"), opened = job_words(job, "open");
    int radius = (int)MIN(MAX(job_int(job, "radius", DEFAULT_RADIUS), 0), INT32_MAX);
    const struct inference *inference = job_infer(job, job->model);
    struct findings findings = job_lint(job, job->model, inference);
    struct picture *picture = picture_new(inference, &findings);

    json_add_int(job->result, "version", 1);
    for (size_t i = 0; i < around.count; i++)
        picture_show_around(picture, node_named(job, around.items[i]), radius);
    if (job_flag(job, "findings"))
        json_add_int(job->result, "findings_left_out", show_findings(picture, &findings, radius));

    bool is_whole = !around.count && !job_flag(job, "findings");
    if (is_whole)
        picture_show_all(picture);
    if (is_whole &&
        (opened.count || (job_flag(job, "overview") && job->model->graph->n_nodes > MOST_WHOLE)))
        picture_fill_overview(picture, opened.items, opened.count, job->result);
    else
        picture_fill_json(picture, job->result, job->request->is_lazy);
    job_add_faults(job, inference);
}

const struct method method_graph = {
    .name = "graph",
    .run = run,
    .params = WORDS("around", "findings", "radius", "overview", "open"),
};
