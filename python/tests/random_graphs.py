"""Random models with random weights, spelt as exporters do. A seed decides everything."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

FLOAT, INT64, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL
BATCH = 2  # Of a static model. It equals other sizes on purpose.


class Builder:
    """Grows a chain of layers. Each takes and gives float[batch, *self.shape], of rank 4."""

    def __init__(self, seed: int, opset: int, is_static: bool) -> None:
        self.rng: Any = np.random.default_rng(seed)
        self.opset, self.is_static = opset, is_static
        self.shape = [self.pick(2, 4), self.pick(4, 6), self.pick(4, 6)]
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []
        self.functions: list[onnx.FunctionProto] = []
        self.count = self.depth = 0
        self.in_function = False

    def pick(self, *choices: Any) -> Any:
        return choices[self.rng.integers(len(choices))]

    def name(self) -> str:
        self.count += 1
        return f"t{self.count}"

    def many(self, count: int, op: str, *inputs: str, **attributes: Any) -> list[str]:
        outputs = [self.name() for _ in range(count)]
        self.nodes.append(
            helper.make_node(op, inputs, outputs, name=f"/{outputs[0]}/{op}", **attributes)
        )
        return outputs

    def op(self, op: str, *inputs: str, **attributes: Any) -> str:
        return self.many(1, op, *inputs, **attributes)[0]

    def constant(self, values: Any, dtype: Any = np.float32) -> str:
        tensor = numpy_helper.from_array(np.asarray(values, dtype), self.name())
        if self.in_function or self.rng.random() < 0.3:
            return self.op("Constant", value=tensor)
        self.weights.append(tensor)
        return str(tensor.name)

    def ints(self, values: Any) -> str:
        return self.constant(values, np.int64)

    def weight(self, *shape: int, scale: float = 0.5) -> str:
        return self.constant(self.rng.standard_normal(shape) * scale)

    def positive(self, *shape: int) -> str:
        return self.constant(self.rng.uniform(0.5, 1.5, shape))

    def with_axes(self, op: str, x: str, axes: list[int], since: int, **attributes: Any) -> str:
        if self.opset < since:
            return self.op(op, x, axes=axes, **attributes)
        return self.op(op, x, self.ints(axes), **attributes)

    def reshape(self, x: str, *rest: int) -> str:
        """To [batch, *rest], in one of the ways that exporters spell the batch."""
        way = (
            self.pick("traced", "copied")
            if self.is_static
            else self.pick("copied", "free", "read", "read")
        )
        if way != "read":
            return self.op(
                "Reshape",
                x,
                self.ints([{"traced": BATCH, "copied": 0, "free": -1}[way], *rest]),
            )
        batch = self.with_axes(
            "Unsqueeze", self.op("Gather", self.op("Shape", x), self.ints(0)), [0], 13
        )
        return self.op("Reshape", x, self.op("Concat", batch, self.ints(rest), axis=0))

    def convolution(self, x: str) -> str:
        channels, out = self.shape[0], self.pick(2, 4, 8)
        group, pads = self.pick(1, 2), [1, 1, 1, 1]
        if self.pick(False, True):
            x, pads = (
                self.op(
                    "Pad",
                    x,
                    self.ints([0, 0, 1, 1] * 2),
                    mode=self.pick("constant", "reflect"),
                ),
                [0] * 4,
            )
        bias = [self.weight(out)] * self.pick(0, 1)
        kernel = self.weight(out, channels // group, 3, 3, scale=channels**-0.5 / 3)
        x = self.op("Conv", x, kernel, *bias, pads=pads, group=group)
        self.shape[0] = out
        return self.pick(self.batch_norm, self.arithmetic, self.activation)(x)

    def batch_norm(self, x: str) -> str:
        n = self.shape[0]
        return self.op(
            "BatchNormalization",
            x,
            self.positive(n),
            self.weight(n),
            self.weight(n),
            self.positive(n),
        )

    def arithmetic(self, x: str) -> str:
        shape = self.pick([], [1], [self.shape[0], 1, 1], [self.shape[2]], self.shape)
        op = self.pick("Add", "Sub", "Mul", "Div")
        other = self.pick(self.positive, self.positive, lambda *dims: self.constant(np.ones(dims)))(
            *shape
        )
        if self.pick(False, True):
            other = self.op(self.pick("Sqrt", "Identity", "Neg"), other)
        return self.op(
            op,
            *([x, other] if op == "Div" else self.rng.permutation([x, other]).tolist()),
        )

    def activation(self, x: str) -> str:
        newer = (
            ["HardSwish"] * (self.opset >= 14)
            + ["Mish"] * (self.opset >= 18)
            + ["Gelu"] * (self.opset >= 20)
        )
        op = self.pick(
            "Relu",
            "Tanh",
            "Sigmoid",
            "Erf",
            "LeakyRelu",
            "Softplus",
            "Clip",
            "PRelu",
            *newer,
        )
        if op == "Clip":
            return self.op(op, x, self.pick("", self.constant(-0.5)), self.constant(1))
        return self.op(op, x, self.weight(self.shape[0], 1, 1)) if op == "PRelu" else self.op(op, x)

    def no_op(self, x: str) -> str:
        op = self.pick("Identity", "Dropout", "Cast", "Transpose", "Squeeze", "Expand")
        if op == "Transpose":
            return self.op(op, self.op(op, x, perm=[0, 2, 3, 1]), perm=[0, 3, 1, 2])
        if op == "Squeeze":
            return self.with_axes(op, self.with_axes("Unsqueeze", x, [1], 13), [1], 13)
        if op == "Expand":
            return self.op(op, x, self.op("Shape", x))
        return self.op(op, x, to=FLOAT) if op == "Cast" else self.op(op, x)

    def linear(self, x: str) -> str:
        size, width = int(np.prod(self.shape)), self.shape[2]
        if size > 200 or self.pick(False, True):
            return self.op(
                "Add",
                self.op("MatMul", x, self.weight(width, width, scale=width**-0.5)),
                self.weight(width),
            )
        weight = self.weight(size, size, scale=size**-0.5)
        weight = self.op("Transpose", weight) if self.pick(False, True) else weight
        flat = self.pick(self.reshape(x, size), self.op("Flatten", x))
        return self.reshape(
            self.op("Gemm", flat, weight, self.weight(size), transB=self.pick(0, 1)),
            *self.shape,
        )

    def attention(self, x: str) -> str:
        heads, rows, width = self.shape
        scores = self.op("MatMul", self.op("Tanh", x), self.op("Transpose", x, perm=[0, 1, 3, 2]))
        mask = self.constant(np.tril(np.ones((rows, rows))), bool)
        scores = self.op(
            "Where",
            mask,
            scores,
            self.constant(self.pick(-1e4, np.finfo(np.float32).min)),
        )
        x = self.op("MatMul", self.op("Softmax", scores, axis=-1), x)
        return self.reshape(self.reshape(x, heads * rows, width), *self.shape)

    def softmax(self, x: str) -> str:
        axis = self.pick({}, {"axis": 1}, {"axis": 2}, {"axis": -1})
        return self.op("Add", x, self.op(self.pick("Softmax", "LogSoftmax"), x, **axis))

    def norm(self, x: str) -> str:
        width = self.shape[2]
        if self.opset >= 17 and self.pick(False, True):
            return self.op(
                "LayerNormalization",
                x,
                self.positive(width),
                self.weight(width),
                epsilon=0.01,
            )
        centred = self.op("Sub", x, self.with_axes("ReduceMean", x, [-1], 18))
        variance = self.with_axes("ReduceMean", self.op("Pow", centred, self.constant(2)), [-1], 18)
        return self.op(
            "Div",
            centred,
            self.op("Sqrt", self.op("Add", variance, self.constant(0.01))),
        )

    def reduction(self, x: str) -> str:
        op, since = self.pick(("ReduceSum", 13), ("ReduceMax", 18), ("ReduceL2", 18))
        return self.op(
            "Mul",
            x,
            self.op("Tanh", self.with_axes(op, x, self.pick([1], [2, 3]), since)),
        )

    def parts(self, x: str) -> str:
        axis = self.pick(1, 2, 3)
        size = self.shape[axis - 1]
        if self.pick(False, True):
            ends = ([1, 2**63 - 1], [0, 1])
            parts = [
                self.op("Slice", x, self.ints([a]), self.ints([b]), self.ints([axis]))
                for a, b in ends
            ]
        elif self.opset < 13:
            parts = self.many(2, "Split", x, axis=axis, split=[1, size - 1])[::-1]
        else:
            parts = self.many(2, "Split", x, self.ints([1, size - 1]), axis=axis)[::-1]
        return self.op("Concat", *parts, axis=axis)

    def resample(self, x: str) -> str:
        x = self.op(self.pick("MaxPool", "AveragePool"), x, kernel_shape=[2, 2], strides=[2, 2])
        roi = self.constant([]) if self.opset < 13 else ""
        return self.op(
            "Resize",
            x,
            roi,
            self.constant([1, 1, 2, 2]),
            mode=self.pick("nearest", "linear"),
        )

    def repeat(self, x: str) -> str:
        return self.op(
            "Add",
            self.op("Sin", x),
            self.op("Mul", self.op("Sin", x), self.op("Cos", x)),
        )

    def nested(self, x: str) -> tuple[list[onnx.NodeProto], list[onnx.TensorProto], str]:
        """A few layers that keep the shape, apart from the graph so far."""
        outer = self.nodes, self.weights
        self.nodes, self.weights, self.depth = [], [], self.depth + 1
        for _ in range(self.pick(1, 2, 3)):
            x = self.layer(x)
        result = self.nodes, self.weights, x
        (self.nodes, self.weights), self.depth = outer, self.depth - 1
        return result

    def branch(self, x: str) -> str:
        graphs = {}
        for name in ("then_branch", "else_branch"):
            nodes, weights, y = self.nested(x)
            graphs[name] = helper.make_graph(
                nodes,
                name,
                [],
                [helper.make_tensor_value_info(y, FLOAT, None)],
                weights,
            )
        width = self.op("Gather", self.op("Shape", x), self.ints(self.pick(0, 3)))
        return self.op("If", self.op("Greater", width, self.ints(self.pick(2, 4))), **graphs)

    def loop(self, x: str) -> str:
        index, go, state, more = (self.name() for _ in range(4))
        nodes, weights, y = self.nested(state)
        total = self.name()
        nodes += [
            helper.make_node("Add", [y, x], [total]),
            helper.make_node("Identity", [go], [more]),
        ]
        declare = helper.make_tensor_value_info
        inputs = [
            declare(index, INT64, []),
            declare(go, BOOL, []),
            declare(state, FLOAT, None),
        ]
        body = helper.make_graph(
            nodes,
            "body",
            inputs,
            [declare(more, BOOL, []), declare(total, FLOAT, None)],
            weights,
        )
        return self.op(
            "Tanh",
            self.op("Loop", self.ints(2), self.constant(True, bool), x, body=body),
        )

    def call(self, x: str) -> str:
        was_in_function, self.in_function = self.in_function, True
        nodes, _, y = self.nested("p")
        self.in_function = was_in_function
        nodes.append(helper.make_node("Elu", [y], ["r"]))
        nodes[-1].attribute.append(
            onnx.AttributeProto(name="alpha", ref_attr_name="a", type=onnx.AttributeProto.FLOAT)
        )
        name = self.name()
        self.functions.append(
            helper.make_function("local", name, ["p"], ["r"], nodes, self.imports(), ["a"])
        )
        return self.op(name, self.op(name, x, domain="local", a=0.5), domain="local", a=2.0)

    def imports(self) -> list[onnx.OperatorSetIdProto]:
        return [helper.make_opsetid("", self.opset), helper.make_opsetid("local", 1)]

    def layer(self, x: str) -> str:
        layers: list[Callable[[str], str]] = [
            self.arithmetic,
            self.activation,
            self.no_op,
            self.linear,
            self.norm,
        ]
        layers += [
            self.attention,
            self.softmax,
            self.reduction,
            self.parts,
            self.resample,
            self.repeat,
        ]
        layers += [self.batch_norm] + [self.convolution] * 3 * (not self.depth)
        layers += [self.branch, self.loop, self.call] * (self.depth < 2)
        return self.pick(*layers)(x)


def random_model(seed: int, opset: int, is_static: bool = False) -> onnx.ModelProto:
    """One input, x, and two outputs: the end of the chain and a tensor from its middle."""
    builder = Builder(seed, opset, is_static)
    batch = BATCH if is_static else "batch"
    x = helper.make_tensor_value_info("x", FLOAT, [batch, *builder.shape])
    value, outputs = "x", []
    for _ in range(2):
        for _ in range(builder.pick(2, 3, 4)):
            value = builder.layer(value)
        outputs.append(helper.make_tensor_value_info(value, FLOAT, [batch, *builder.shape]))
    graph = helper.make_graph(builder.nodes, "random", [x], outputs, builder.weights)
    imports = builder.imports()[: 1 + bool(builder.functions)]
    return helper.make_model(
        graph, opset_imports=imports, functions=builder.functions, ir_version=10
    )
