"""Which tensor of one model stands for which of another.

A conversion wraps a value in casts, or in QuantizeLinear and DequantizeLinear. All those forms are
one `Value`, which is read where its users read it: after the rounding.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import onnx

from ._graph import FLOATS, Array, Graph, names_read

_WRAPPERS = ("QuantizeLinear", "DequantizeLinear", "Identity")
_QUANTISED = ("int8", "uint8", "int16", "uint16")
_ACTIVATIONS = ("Relu", "Clip")


@dataclass(eq=False)
class Value:
    names: list[str]  # The first is the node's own output, or an input.
    node: onnx.NodeProto | None
    sources: list[Value]  # What the node reads, of all that depends on the inputs.
    users: list[Value] = field(default_factory=list)
    read_at: str = ""
    scaling: tuple[Array, Array] | None = None  # The scale and zero point, if read as integers.
    is_quantised: bool = False

    @property
    def op(self) -> str:
        op = self.node.op_type if self.node else ""
        return "Gemm" if op == "QGemm" else op.removeprefix("QLinear")

    @property
    def slot(self) -> int:
        return list(self.node.output).index(self.names[0]) if self.node else 0

    def real(self, array: Array) -> Array:
        return (
            (array.astype(np.float32) - self.scaling[1]) * self.scaling[0]
            if self.scaling
            else array
        )


def _is_wrapper(graph: Graph, node: onnx.NodeProto) -> bool:
    if node.op_type == "Cast":
        return all(
            graph.shapes[name].dtype in (*FLOATS, "bfloat16")
            for name in (node.input[0], node.output[0])
        )
    return node.op_type in _WRAPPERS


def _scaling(graph: Graph, name: str) -> tuple[Array, Array] | None:
    """A quantised operator takes each operand with its scale and zero point after it."""
    for node in graph.readers.get(name, ()):
        if node.op_type.startswith(("QLinear", "QGemm", "DequantizeLinear")) and name in node.input:
            after = [*node.input[list(node.input).index(name) + 1 :], "", ""]
            scale, zero = graph.constant(after[0]), graph.constant(after[1])
            if scale is not None and scale.size == 1:
                return scale.astype(np.float32).reshape(()), np.asarray(
                    0 if zero is None else zero, np.float32
                ).reshape(())
    return None


def _settle(graph: Graph, value: Value) -> None:
    name = value.names[0]
    while name not in graph.outputs and (readers := graph.readers.get(name)):
        if not all(node.output and node.output[0] in value.names for node in readers):
            break
        value.is_quantised |= readers[0].op_type == "DequantizeLinear"
        name = readers[0].output[0]
    value.read_at = name
    if graph.shapes[name].dtype in _QUANTISED:
        value.scaling = _scaling(graph, name)
        value.is_quantised |= value.scaling is not None


def values_of(graph: Graph) -> dict[str, Value]:
    """By each of their names, in the order of the nodes."""
    values = {tensor.name: Value([tensor.name], None, []) for tensor in graph.info.inputs}
    for node in graph.nodes:
        if node.input and node.input[0] in values and _is_wrapper(graph, node):
            values[node.output[0]] = values[node.input[0]]
            values[node.output[0]].names.append(node.output[0])
            continue
        sources = list(dict.fromkeys(values[name] for name in names_read(node) if name in values))
        for name in node.output:
            if name and (sources or name in graph.outputs):
                values[name] = Value([name], node, sources)
                for source in sources:
                    source.users.append(values[name])
    for value in dict.fromkeys(values.values()):
        _settle(graph, value)
    return values


def _with_activation(value: Value, other: Value) -> Value:
    """The activation that follows `other`, if the range of `value`'s integers does its work."""
    ops = _user_ops(other)
    is_absorbed = (
        value.is_quantised and len(ops) == 1 and ops[0] in _ACTIVATIONS and ops != _user_ops(value)
    )
    return other.users[0] if is_absorbed else other


def _by_name(value: Value, others: dict[str, Value]) -> Value | None:
    names = [
        *value.names,
        *(name.removesuffix("_quantized") for name in value.names if value.is_quantised),
    ]
    return next((_with_activation(value, others[name]) for name in names if name in others), None)


def _user_ops(value: Value) -> list[str]:
    return sorted(user.op for user in value.users)


def _by_place(value: Value, partners: dict[Value, Value], taken: set[Value]) -> Value | None:
    """The same operator on the same operands, with the same readers: nothing was fused into it."""
    sources = [partners.get(source) for source in value.sources]
    for other in sources[0].users if sources and sources[0] else ():
        if (other.op, other.slot, other.sources) != (value.op, value.slot, sources):
            continue
        other = _with_activation(value, other)
        if other not in taken and _user_ops(other) == _user_ops(value):
            return other
    return None


def paired_names(first: list[str], second: list[str]) -> Iterator[tuple[str, str]]:
    """Inputs or outputs: by name, and the rest by position if there are as many on each side."""
    yield from ((name, name) for name in first if name in second)
    rest = (
        [name for name in first if name not in second],
        [name for name in second if name not in first],
    )
    if len(rest[0]) == len(rest[1]):
        yield from zip(*rest)


def match(
    a: dict[str, Value], b: dict[str, Value], interface: list[tuple[str, str]]
) -> dict[Value, Value]:
    """For each value of `b` that has one, its partner in `a`."""
    partners = {b[second]: a[first] for first, second in interface if first in a and second in b}
    taken = set(partners.values())
    for value in dict.fromkeys(b.values()):
        if value not in partners and (other := _by_name(value, a)) and other not in taken:
            partners[value] = other
            taken.add(other)
    for value in dict.fromkeys(b.values()):
        if value not in partners and (other := _by_place(value, partners, taken)):
            partners[value] = other
            taken.add(other)
    return partners
