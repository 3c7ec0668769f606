#include "fix/repairs.h"
#include "lint/rule.h"

const struct rule rule_subgraph_signature = {
    .name = "subgraph-signature",
    .severity = SEVERITY_ERROR,
    .summary = "A subgraph's inputs or outputs do not fit the node that runs it.",
    .why = "Values pass between a node and its subgraph by position, so their number and types "
           "must agree.",
    .help = "Give the subgraph the inputs and outputs that its node expects, in that order.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (int64 n, float[2] x) => (float[2] y) {\n"
               "  y = Loop(n, \"\", x) <\n"
               "    body = b (bool go, float[2] v) => (bool on, float[2] w) {\n"
               "      on = Identity(go)\n"
               "      w = Relu(v)\n"
               "    }>\n"
               "}\n",
    .fault = FAULT_SUBGRAPH_SIGNATURE,
    .repair = &repair_subgraph_signature,
};
