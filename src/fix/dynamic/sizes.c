#include "fix/dynamic/sizes.h"

#include "dims/expr.h"

struct size_writer size_writer_start(struct edit *edit, const struct inference *inference)
{
    return (struct size_writer){
        edit, inference,
        NEW_ARRAY(inference->arena, const struct value *, inference->pool->n_exprs),
        NEW_ARRAY(inference->arena, const struct value *, inference->model->graph->n_inputs)};
}

bool size_can_be_written(const struct inference *inference, struct dim size)
{
    const struct model *model = inference->model;
    const struct expr *expr = dim_is_symbolic(size) ? expr_at(inference->pool, size.expr) : NULL;
    int64_t lowest = 0, highest;

    if (!expr || expr->kind == KIND_SYMBOL)
        return dim_is_known(size) && !dim_depends_on(inference->pool, size, SYMBOL_DATA);
    /* Div rounds towards 0. Below 0, the tensor whose size it is could not have been made. */
    if (expr->kind == KIND_DIV || expr->kind == KIND_MOD)
        dim_bounds(inference->pool, expr->operands[0], &lowest, &highest);
    if (lowest < 0 || expr->kind > KIND_BROADCAST ||
        (expr->kind >= KIND_MOD && opset_version(model->opsets, model->n_opsets, "") < 12))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!size_can_be_written(inference, expr->operands[i]))
            return false;
    return true;
}

static const struct value *number(struct size_writer *writer, int64_t value)
{
    return edit_ints(writer->edit, writer->inference->model->graph, &value, 1);
}

static const struct value *add_node(struct size_writer *writer, const char *op,
                                    struct values inputs)
{
    const struct graph *graph = writer->inference->model->graph;
    const struct value *result = edit_value(writer->edit, graph, "size");

    edit_add(writer->edit, graph, NULL, op, inputs, VALUES(result));
    return result;
}

static const struct value *write_symbol(struct size_writer *writer, struct dim symbol)
{
    const struct graph *graph = writer->inference->model->graph;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct fact *fact = inference_fact(writer->inference, graph->inputs[i].value);

        for (int axis = 0; axis < fact->rank; axis++) {
            if (!dim_same(fact->dims[axis], symbol))
                continue;
            if (!writer->shapes[i])
                writer->shapes[i] = add_node(writer, "Shape", VALUES(graph->inputs[i].value));
            return add_node(writer, "Gather", VALUES(writer->shapes[i], number(writer, axis)));
        }
    }
    arena_refuse(writer->inference->arena, REFUSAL_BAD_REQUEST, "no input has the dimension %s",
                 dim_text(writer->inference->pool, symbol));
}

static const struct value *write_operand(struct size_writer *writer, const struct expr *expr,
                                         int index)
{
    struct dim operand = expr->operands[index];

    if (expr->kind != KIND_SUM)
        return size_write(writer, operand);

    const struct value *atom = size_write(writer, dim_of(operand.expr));
    return operand.constant == 1
               ? atom
               : add_node(writer, "Mul", VALUES(atom, number(writer, operand.constant)));
}

static const struct value *write_expression(struct size_writer *writer, uint32_t id)
{
    static const char ops[][4] = {
        [KIND_SUM] = "Add", [KIND_PRODUCT] = "Mul", [KIND_DIV] = "Div",      [KIND_MOD] = "Mod",
        [KIND_MIN] = "Min", [KIND_MAX] = "Max",     [KIND_BROADCAST] = "Max"};
    const struct expr *expr = expr_at(writer->inference->pool, id);

    if (expr->kind == KIND_SYMBOL)
        return write_symbol(writer, dim_of(id));

    const struct value *result = write_operand(writer, expr, 0);
    for (int i = 1; i < expr->count; i++)
        result = add_node(writer, ops[expr->kind], VALUES(result, write_operand(writer, expr, i)));
    return result;
}

const struct value *size_write(struct size_writer *writer, struct dim size)
{
    if (dim_is_const(size))
        return number(writer, size.constant);

    const struct value **known = &writer->written[size.expr - FIRST_EXPR];
    if (!*known)
        *known = write_expression(writer, size.expr);
    return size.constant ? add_node(writer, "Add", VALUES(*known, number(writer, size.constant)))
                         : *known;
}
