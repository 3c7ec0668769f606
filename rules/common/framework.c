#include "rules/common/framework.h"

/* tf2onnx and keras2onnx copy a node that they cannot translate, with its name and attributes. */
bool is_tensorflow_node(const struct node *node)
{
    const char *op = node->op->type->text;

    if (node->op->status != NODE_NOT_IN_OPSET ||
        op_domain_from_name(node->op->domain->text) != DOMAIN_ONNX ||
        op_find(DOMAIN_ONNX, op, INT32_MAX))
        return false;
    return starts_with(op, "TFL_") || starts_with(op, "TensorList") ||
           starts_with(op, "TensorArray") || starts_with(op, "LookupTable") ||
           starts_with(op, "Stateless") || node_attr(node, "Tin") ||
           node_attr(node, "_output_shapes") ||
           word_index(WORDS("StatefulPartitionedCall", "PartitionedCall", "ReadVariableOp",
                            "AssignVariableOp", "VarHandleOp", "ResourceGather", "Placeholder",
                            "PlaceholderWithDefault", "HashTableV2", "IteratorGetNext", "PyFunc",
                            "EagerPyFunc", "While", "Switch", "Merge", "Enter", "Exit",
                            "NextIteration"),
                      op) >= 0;
}

bool is_framework_node(const struct node *node)
{
    const char *domain = node->op->domain->text;

    if (node->op->signature || node->op->callee)
        return false;
    if (is_tensorflow_node(node) ||
        word_index(WORDS("aten", "prim", "prims", "caffe2", "_caffe2", "org.pytorch.aten",
                         "org.pytorch.prim", "org.pytorch._caffe2"),
                   domain) >= 0)
        return true;
    return (op_domain_from_name(domain) == DOMAIN_ONNX ||
            op_domain_from_name(domain) == DOMAIN_MICROSOFT) &&
           word_index(WORDS("ATen", "PythonOp"), node->op->type->text) >= 0;
}
