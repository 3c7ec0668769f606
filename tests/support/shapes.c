/* Running inference on a few lines of text. */
#include "protobuf.h"

#include "rules/table.h"

int count_rules(void)
{
    int count = 0;

    while (rule_table[count])
        count++;
    return count;
}

const struct rule *rule_for_fault(enum fault fault)
{
    const struct rule *const *rule = rule_table;

    while (*rule && (*rule)->fault != fault)
        rule++;
    return *rule;
}

static const char *first_error(const struct findings *faults)
{
    for (size_t i = 0; i < faults->count; i++) {
        const struct finding *fault = faults->items[i];
        const struct rule *rule = rule_for_fault(fault->fault);

        ck_assert_msg(rule, "no rule reports fault %d: %s", fault->fault, fault->message);
        if ((fault->severity ? fault->severity : rule->severity) == SEVERITY_ERROR)
            return formatted("error[%s] %s", rule->name, fault->message);
    }
    return NULL;
}

const char *infer_text(const char *text)
{
    struct arena *arena = test_arena();
    struct buffer out = {.arena = arena};
    struct model *model = load_text("model.onnxtxt", text, strlen(text));
    const char *error = first_error(&model->faults);

    keep_seed("model.onnxtxt", text, strlen(text));
    if (error)
        return error;

    const struct inference *inference = inference_run(model, &(struct inference_options){0});
    if ((error = first_error(&inference->faults)))
        return error;
    for (uint32_t i = 0; i < model->graph->n_outputs; i++) {
        const struct fact *fact = inference_fact(inference, model->graph->outputs[i].value);

        buffer_printf(&out, "%s%s", i ? ", " : "", fact_text(arena, inference->pool, fact));
    }
    for (size_t i = 0; i < inference->n_conditions; i++)
        buffer_printf(&out, " %s %s", i ? "and" : "if",
                      dim_text(inference->pool, inference->conditions[i].holds));
    return buffer_text(&out);
}

/* Splits at the commas outside brackets. Entries with a value become initializers. */
static void sort_inputs(const char *list, struct buffer *inputs, struct buffer *constants)
{
    while (*list) {
        size_t length = 0;

        for (int depth = 0; list[length] && (depth || list[length] != ','); length++)
            depth += !!strchr("[{(", list[length]) - !!strchr("]})", list[length]);

        struct buffer *side = memchr(list, '=', length) ? constants : inputs;
        buffer_printf(side, "%s%.*s", side->length ? "," : "", (int)length, list);
        list += length + (list[length] == ',');
    }
}

/* Omitted outputs are left out. */
static const char *last_outputs(const char *nodes)
{
    struct buffer outputs = {.arena = test_arena()};
    const char *at = strrchr(nodes, '\n');

    for (at = at ? at + 1 : nodes; *(at += strspn(at, " ,\"")) && *at != '=';) {
        size_t length = strcspn(at, " ,=");

        buffer_printf(&outputs, "%s%.*s", outputs.length ? "," : "", (int)length, at);
        at += length;
    }
    return buffer_text(&outputs);
}

const char *infer_nodes(int opset, const char *inputs, const char *nodes)
{
    struct buffer text = {.arena = test_arena()}, fed = text, constants = text;

    buffer_printf(&text, "<ir_version: 13, opset_import: [\"\" : %d", opset);
    for (enum op_domain domain = DOMAIN_ML; domain < DOMAIN_CUSTOM; domain++)
        buffer_printf(&text, ", \"%s\" : %d", op_domain_name(domain), op_newest_opset(domain));
    sort_inputs(inputs, &fed, &constants);
    buffer_printf(&text, "]>\ng (%s) => (%s)\n", buffer_text(&fed), last_outputs(nodes));
    if (constants.length)
        buffer_printf(&text, "<%s>\n", buffer_text(&constants));
    buffer_printf(&text, "{\n%s\n}\n", nodes);
    return infer_text(buffer_text(&text));
}

void assert_shape_case(const struct shape_case *row)
{
    const char *got = infer_nodes(row->opset, row->inputs, row->nodes);

    ck_assert_msg(starts_with(row->want, "error") ? starts_with(got, row->want)
                                                  : same_text(got, row->want),
                  "opset %d: %s; %s\n got: %s\nwant: %s", row->opset, row->inputs, row->nodes, got,
                  row->want);
}
