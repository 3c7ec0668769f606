/* What is written on some lines of a text model. docs/editors.md describes the result. */
#include "api/diagnostic.h"
#include "api/job.h"
#include "api/values_json.h"
#include "base/buffer.h"
#include "format/text/text.h"
#include "lint/ranges.h"
#include "render/values.h"

struct annotator {
    const struct model *model;
    const struct inference *inference;
    struct ranges *ranges;
    struct dim_printer *printer;
    int64_t first_line, last_line;
    int64_t room; /* For more marks; negative once one was left out. */
    bool is_brief;
    cJSON *marks;
};

/* NULL if the range lies outside the lines, or there is no room. */
static cJSON *add_mark(struct annotator *a, const char *kind, struct text_range range)
{
    if (range.end_line < a->first_line || range.line > a->last_line || a->room-- <= 0)
        return NULL;

    cJSON *mark = json_add_object(a->marks, NULL);
    json_add_text(mark, "kind", kind);
    json_add_range(mark, "range", range);
    return mark;
}

static bool locate_definition(const struct text_map *map, const struct value *value,
                              struct text_range *range)
{
    if (value->producer)
        return text_locate_operand(map, value->producer, true, value->slot, range);
    if (value->extra->input)
        return text_locate(map, value->extra->input->span, range);
    if (value->extra->initializer)
        return text_locate(map, value->extra->initializer->span, range);
    return value->extra->sparse_initializer &&
           text_locate(map, value->extra->sparse_initializer->span, range);
}

static void mark_value(struct annotator *a, const char *kind, const struct value *value,
                       struct text_range range)
{
    struct arena *arena = a->model->arena;
    cJSON *mark = value && !value->is_undefined ? add_mark(a, kind, range) : NULL;

    if (!mark)
        return;
    json_add_text(mark, "type", inference_text(a->inference, value));
    if (a->is_brief)
        return;
    json_add_text(mark, "name", value->name->text);
    json_add_text(mark, "origin", value_origin(arena, value));

    cJSON *known = json_owned(arena, cJSON_CreateObject());
    json_add_values(known, a->printer, a->ranges, value);
    if (known && known->child)
        json_add_text(mark, "values", value_elements_text(arena, known));
    if (locate_definition(a->model->text, value, &range))
        json_add_range(mark, "definition", range);
}

static void describe_formals(struct buffer *text, const struct op_signature *op,
                             const struct op_formal *formals, size_t count)
{
    static const char *const endings[] = {
        [FORMAL_SINGLE] = "", [FORMAL_OPTIONAL] = "?", [FORMAL_VARIADIC] = "..."};

    buffer_puts(text, "(");
    for (size_t i = 0; i < count; i++) {
        const struct op_constraint *type = &op_constraints(op)[formals[i].constraint];

        buffer_printf(text, "%s%s%s: %s", i ? ", " : "", formals[i].name,
                      endings[formals[i].presence],
                      *type->name ? type->name : constraint_text(text->arena, type));
    }
    buffer_puts(text, ")");
}

static void add_signature(struct arena *arena, cJSON *lines, const struct op_signature *op)
{
    struct buffer text = {.arena = arena};

    buffer_printf(&text, "%s ", op->name);
    describe_formals(&text, op, op_inputs(op), op->n_inputs);
    buffer_puts(&text, " => ");
    describe_formals(&text, op, op_outputs(op), op->n_outputs);
    json_add_text(lines, NULL, buffer_text(&text));
    json_add_text(lines, NULL,
                  arena_printf(arena, "%s, %s opset %d", op_domain_name(op->domain),
                               op->is_deprecated ? "withdrawn in" : "as of", op->since));
    for (size_t i = 0; i < op->n_attributes; i++)
        json_add_text(lines, NULL,
                      arena_printf(arena, "attribute %s%s: %s", op_attributes(op)[i].name,
                                   op_attributes(op)[i].is_required ? "" : "?",
                                   attr_type_name(op_attributes(op)[i].type)));
    for (size_t i = 0; i < op->n_constraints; i++)
        if (*op_constraints(op)[i].name)
            json_add_text(lines, NULL,
                          arena_printf(arena, "%s is %s", op_constraints(op)[i].name,
                                       constraint_text(arena, &op_constraints(op)[i])));
}

static void describe_names(struct buffer *text, const struct declaration *list, uint32_t count)
{
    enum { MOST_NAMES = 32 };

    buffer_puts(text, "(");
    for (uint32_t i = 0; i < MIN(count, MOST_NAMES); i++)
        buffer_printf(text, "%s%s", i ? ", " : "", list[i].name->text);
    buffer_puts(text, count > MOST_NAMES ? ", ...)" : ")");
}

static void add_callee(struct annotator *a, cJSON *mark, const struct function *callee)
{
    struct buffer text = {.arena = a->model->arena};
    cJSON *lines = json_add_array(mark, "signature");
    struct text_range range;

    buffer_printf(&text, "%s ", callee->name->text);
    describe_names(&text, callee->body->inputs, callee->body->n_inputs);
    buffer_puts(&text, " => ");
    describe_names(&text, callee->body->outputs, callee->body->n_outputs);
    json_add_text(lines, NULL, buffer_text(&text));
    json_add_text(lines, NULL,
                  arena_printf(text.arena, "a function of this model, in the domain '%s'",
                               callee->domain->text));
    if (text_locate(a->model->text, callee->span, &range))
        json_add_range(mark, "definition", range);
}

static void mark_node(struct annotator *a, const struct node *node)
{
    const struct text_map *map = a->model->text;
    struct text_range range;

    arena_poll(a->model->arena);
    for (uint32_t i = 0; text_locate_operand(map, node, true, i, &range); i++)
        mark_value(a, "output", node->outputs[i], range);
    if (a->is_brief)
        return;
    for (uint32_t i = 0; text_locate_operand(map, node, false, i, &range); i++)
        mark_value(a, "input", node->inputs[i], range);

    bool is_known = node->op->signature || node->op->callee;
    cJSON *mark =
        is_known && text_locate_operator(map, node, &range) ? add_mark(a, "operator", range) : NULL;
    if (mark && node->op->callee)
        add_callee(a, mark, node->op->callee);
    else if (mark)
        add_signature(a->model->arena, json_add_array(mark, "signature"), node->op->signature);
}

static void mark_declaration(struct annotator *a, const struct value *value, struct span span)
{
    struct text_range range;

    if (text_locate(a->model->text, span, &range))
        mark_value(a, "declaration", value, range);
}

static void mark_list(struct annotator *a, const struct declaration *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        mark_declaration(a, list[i].value, list[i].span);
}

static void mark_graph(struct annotator *a, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_nodes && a->room >= 0; i++)
        mark_node(a, graph->nodes[i]);
    if (a->is_brief)
        return;
    mark_list(a, graph->inputs, graph->n_inputs);
    mark_list(a, graph->outputs, graph->n_outputs);
    mark_list(a, graph->value_infos, graph->n_value_infos);
    for (uint32_t i = 0; i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        if (value->extra->initializer)
            mark_declaration(a, value, value->extra->initializer->span);
        else if (value->extra->sparse_initializer)
            mark_declaration(a, value, value->extra->sparse_initializer->span);
    }
}

static void run(struct job *job)
{
    struct annotator annotator = {
        .model = job->model,
        .first_line = job_int(job, "first_line", 1),
        .last_line = job_int(job, "last_line", INT64_MAX),
        .room = MAX(job_int(job, "most", INT64_MAX), 0),
        .is_brief = job_flag(job, "brief"),
    };

    if (!job->model->text)
        arena_refuse(job->arena, REFUSAL_BAD_REQUEST, "only a model in the text syntax has lines");
    annotator.inference = inference_run(job->model, &job->settings.sizes);
    annotator.printer = dim_printer_new(annotator.inference->pool);
    /* A hover does not wait for large weights. */
    annotator.ranges =
        settings_open_ranges(&job->settings, annotator.inference,
                             weights_open(job->arena, job->model, job->request->scan, true), true);
    json_add_int(job->result, "version", 1);
    annotator.marks = json_add_array(job->result, "marks");
    for (uint32_t id = 0; id < job->model->n_graphs; id++)
        mark_graph(&annotator, job->model->graphs[id]);
    if (annotator.room < 0)
        json_add_bool(job->result, "truncated", true);
}

const struct method method_annotate = {
    .name = "annotate",
    .run = run,
    .params = WORDS("first_line", "last_line", "brief", "most"),
};
