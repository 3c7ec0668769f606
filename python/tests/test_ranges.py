"""What `shapes --values` says of random models must hold in ONNX Runtime.

ONNXLINT_MODELS=500 tries more of them. ONNXLINT_CLIENT names another client.
"""

import itertools
import json
import subprocess

import numpy as np
import onnx
import onnxruntime as ort
from random_graphs import FLOAT, Builder, random_model
from test_transformations import CLIENT, OPSETS, SEEDS

UNARY = """Abs Acos Acosh Asin Asinh Atan Atanh Ceil Celu Cos Cosh Elu Erf Exp Floor Gelu HardSigmoid HardSwish
    LeakyRelu Log Mish Neg Reciprocal Relu Round Selu Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Tan Tanh
    ThresholdedRelu Softmax LogSoftmax Hardmax Trilu LpNormalization Identity"""
BINARY = "Add Sub Mul Div Max Min Mean Sum PRelu Pow"
FOLDS = "Sum Mean Max Min Prod L1 L2 SumSquare LogSum LogSumExp"
WIDTH = 3


def odd_node(b, pool):
    """Any operator on earlier float[1,WIDTH] tensors, which may well be outside its domain."""
    x, other = b.pick(*pool[-3:]), b.pick(*pool, b.weight(WIDTH), b.positive(), b.constant(2))
    axes, step = b.ints([1]), b.constant(b.pick(0.01, 0.3))

    def fold(name, value=x):
        return b.op("Reduce" + name, value, axes)

    def root_mean_square():
        return b.op("Sqrt", b.op("Add", fold("Mean", b.op("Mul", x, x)), step))

    return b.pick(
        *[lambda: b.op(b.pick(*UNARY.split()), x)] * 6,
        *[lambda: b.op(b.pick(*BINARY.split()), x, other)] * 4,
        *[lambda: b.op("Expand", fold(b.pick(*FOLDS.split())), b.ints([1, WIDTH]))] * 2,
        lambda: b.op("Where", b.op(b.pick("Less", "GreaterOrEqual", "Equal"), x, other), x, other),
        lambda: b.op("Mod", x, other, fmod=1),
        lambda: b.op("Clip", x, b.weight(), b.pick("", b.positive())),
        lambda: b.op("Sub", x, fold("Max")),
        lambda: b.op("Div", x, b.op("Add", fold(b.pick("L1", "L2", "Sum", "Max")), step)),
        lambda: b.op("Div", x, root_mean_square()),
        lambda: b.op("Mul", b.op("Reciprocal", root_mean_square()), x),
        lambda: b.op("CumSum", x, b.ints(1), exclusive=b.pick(0, 1)),
        lambda: b.op("DequantizeLinear", b.op("QuantizeLinear", x, step), step),
        lambda: b.op("LayerNormalization", x, b.weight(WIDTH), b.weight(WIDTH)),
        lambda: b.op("MatMul", x, b.weight(WIDTH, WIDTH)),
        lambda: b.op("Gemm", x, b.weight(WIDTH, WIDTH), other, alpha=-2.0, transB=b.pick(0, 1)),
    )()


def odd_model(seed):
    builder, pool = Builder(seed, 20, True), ["x"]
    for _ in range(6):
        pool.append(odd_node(builder, pool))
    x, y = (onnx.helper.make_tensor_value_info(name, FLOAT, [1, WIDTH]) for name in ("x", pool[-1]))
    graph = onnx.helper.make_graph(builder.nodes, "odd", [x], [y], builder.weights)
    return onnx.helper.make_model(graph, opset_imports=builder.imports()[:1], ir_version=10)


def claims(model, low, high):
    onnx.save(model, "model.onnx")
    command = [CLIENT, "shapes", "model.onnx", "--values", "--format=json", "--no-daemon"]
    done = subprocess.run(
        [*command, f"--input-range=x={low}..{high}"], capture_output=True, check=True
    )
    return {tensor["name"]: tensor for tensor in json.loads(done.stdout)["tensors"]}


def runs(model, samples):
    """For each sample, every float tensor of the main graph up to the first that is not finite."""
    del model.graph.output[:]
    names = [name for node in model.graph.node for name in node.output]
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, names))
    options = ort.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = ort.InferenceSession(model.SerializeToString(), options)
    for sample in samples:
        values = zip(names, session.run(None, {"x": np.asarray(sample, np.float32)}))
        finite = itertools.takewhile(lambda pair: np.isfinite(pair[1]).all(), values)
        yield {name: array.astype(float) for name, array in finite if array.size}


def slack(value):
    return 1e-3 * (1 + abs(value)) if np.isfinite(value) else 0


def count_enclosed(model, low, high, samples):
    said, count = claims(model, low, high), 0
    for run in runs(model, samples):
        for name, array in run.items():
            if "range" in said[name]:
                least, most = map(float, said[name]["range"])
                assert least - slack(least) <= array.min(), said[name]
                assert array.max() <= most + slack(most), said[name]
                count += 1
    return count


def test_enclosures_hold_in_networks():
    count = 0
    for seed in SEEDS:
        print("seed", seed)
        model, rng = random_model(seed, OPSETS[seed % len(OPSETS)]), np.random.default_rng(seed)
        low, high = [(-1, 1), (0, 255), (-9, -2)][seed % 3]
        shape = [2, *(dim.dim_value for dim in model.graph.input[0].type.tensor_type.shape.dim[1:])]
        samples = [np.full(shape, low), np.full(shape, high), rng.uniform(low, high, shape)]
        count += count_enclosed(model, low, high, [*samples, rng.choice([low, high], shape)])
    assert count > 20 * len(SEEDS)


def test_enclosures_hold_for_each_operator():
    count = 0
    for seed in range(8 * len(SEEDS)):
        print("seed", seed)
        rng = np.random.default_rng(seed)
        low, high = np.sort(rng.integers(-12, 13, 2)) / 4
        corners = [[row] for row in itertools.product((low, high), repeat=WIDTH)]
        count += count_enclosed(
            odd_model(seed), low, high, [*corners, *rng.uniform(low, high, (20, 1, WIDTH))]
        )
    assert count > 400 * len(SEEDS)


def test_what_is_reached_is_reached():
    """Every witness has each input element at an end of its range, or at 0."""
    count = 0
    for seed in range(8 * len(SEEDS)):
        print("seed", seed)
        model, said = odd_model(seed), claims(odd_model(seed), -1.5, 2.25)
        seen = list(
            runs(model, ([row] for row in itertools.product((-1.5, 0, 2.25), repeat=WIDTH)))
        )
        for name in (
            name for name in said if "reached" in said[name] and all(name in run for run in seen)
        ):
            least, most = map(float, said[name]["reached"])
            assert min(run[name].min() for run in seen) <= least + slack(least), said[name]
            assert max(run[name].max() for run in seen) >= most - slack(most), said[name]
            count += 1
    assert count > len(SEEDS)
