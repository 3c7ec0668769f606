#include "lint/rule.h"

const struct rule rule_tree_ensemble = {
    .name = "tree-ensemble",
    .severity = SEVERITY_ERROR,
    .summary = "The attributes of a tree ensemble do not describe valid trees.",
    .why = "Runtimes refuse the node, read past the end of a list, or never reach a leaf.",
    .help = "Convert the original model again.",
    .example = "<ir_version: 8, opset_import: [\"ai.onnx.ml\" : 3]>\n"
               "g (float[1,2] x) => (float[1,1] y) {\n"
               "  y = ai.onnx.ml.TreeEnsembleRegressor<n_targets = 1,\n"
               "    nodes_treeids = [0], nodes_nodeids = [0, 1], nodes_featureids = [0],\n"
               "    nodes_modes = [\"LEAF\"], nodes_values = [0.0],\n"
               "    nodes_truenodeids = [0], nodes_falsenodeids = [0],\n"
               "    target_treeids = [0], target_nodeids = [0], target_ids = [0],\n"
               "    target_weights = [1.0]>(x)\n"
               "}\n",
    .fault = FAULT_TREE_ENSEMBLE,
};
