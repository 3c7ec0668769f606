"""A model that is about to be run: its nodes from onnx, and all else from the engine."""

from __future__ import annotations

import functools
import graphlib
import heapq
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from .._methods import info, shapes
from .._models import Model, Path, unwrapped
from .._records import Tensor
from .._results import Shapes

Array = NDArray[Any]

FLOATS = ("float", "float16", "double")
# What passes between ONNX Runtime and numpy as it is.
PLAIN_TYPES = (
    *FLOATS,
    "bool",
    "string",
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)


def is_plain(tensor: Tensor) -> bool:
    return not tensor.kind and tensor.dtype in PLAIN_TYPES


def type_code(dtype: str) -> int:
    return int(onnx.TensorProto.DataType.Value(dtype.upper()))


def numpy_type(dtype: str) -> np.dtype[Any]:
    return onnx.helper.tensor_dtype_to_np_dtype(type_code(dtype))


def inert(text: str) -> str:
    """With nothing that a terminal would act on."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def names_read(node: onnx.NodeProto) -> Iterator[str]:
    """Its inputs, and what its subgraphs take from outside."""
    yield from filter(None, node.input)
    for attribute in node.attribute:
        for graph in (attribute.g, *attribute.graphs) if attribute.type in _GRAPH_TYPES else ():
            own = {item.name for item in (*graph.input, *graph.initializer)}
            own.update(name for inner in graph.node for name in inner.output)
            read = (name for inner in graph.node for name in names_read(inner))
            yield from (
                name for name in (*read, *(item.name for item in graph.output)) if name not in own
            )


_GRAPH_TYPES = (onnx.AttributeProto.GRAPH, onnx.AttributeProto.GRAPHS)


def _in_order(nodes: list[onnx.NodeProto]) -> list[onnx.NodeProto]:
    """As listed, where that can run. Converters leave graphs unsorted, and ONNX Runtime takes them."""
    made_at = {name: index for index, node in enumerate(nodes) for name in node.output}
    sorter = graphlib.TopologicalSorter(
        {
            index: [made_at[name] for name in names_read(node) if name in made_at]
            for index, node in enumerate(nodes)
        }
    )
    ready: list[int] = []
    ordered = []
    sorter.prepare()
    while sorter.is_active():
        for index in sorter.get_ready():
            heapq.heappush(ready, index)
        index = heapq.heappop(ready)
        ordered.append(nodes[index])
        sorter.done(index)
    return ordered


class Graph:
    def __init__(self, model: Model, path: Path | None = None) -> None:
        held = unwrapped(model)
        is_file = isinstance(held, (str, os.PathLike))
        self.model = held
        self._options: dict[str, Any] = {"config": False, "path": path}
        self.directory = os.path.dirname(os.path.abspath(held if is_file else path or "model"))
        self.info = info(held, **self._options)
        if self.info.damaged:
            self.info.raise_for_errors()

        if is_file:
            self.proto = onnx.load(held, load_external_data=False)
        else:
            self.proto = (
                held
                if isinstance(held, onnx.ModelProto)
                else onnx.load_model_from_string(bytes(held))
            )
        self._listed = list(self.proto.graph.node)
        self.nodes = _in_order(self._listed)
        self.outputs = [item.name for item in self.proto.graph.output]
        self.stored = {tensor.name: tensor for tensor in self.proto.graph.initializer}
        self.producers = {name: node for node in self.nodes for name in node.output if name}
        self.readers: dict[str, list[onnx.NodeProto]] = {}
        for node in self.nodes:
            for name in dict.fromkeys(names_read(node)):
                self.readers.setdefault(name, []).append(node)

    @functools.cached_property
    def shapes(self) -> Shapes:
        return shapes(self.model, sources=True, **self._options)

    def shapes_at(self, input_shapes: Mapping[str, Sequence[int]]) -> Shapes:
        return shapes(self.model, input_shapes=input_shapes, **self._options)

    def constant(self, name: str) -> Array | None:
        node = self.producers.get(name)
        is_constant = (
            node is not None and node.op_type == "Constant" and node.attribute[0].name == "value"
        )
        tensor = node.attribute[0].t if node is not None and is_constant else self.stored.get(name)
        return None if tensor is None else onnx.numpy_helper.to_array(tensor, self.directory)

    def describe(self, name: str) -> dict[str, Any]:
        """A tensor, with its node and its Python line where it has them."""
        found: dict[str, Any] = {"tensor": name}
        if node := self.producers.get(name):
            index = next(index for index, other in enumerate(self._listed) if other is node)
            found["node"] = {"name": node.name, "op": node.op_type, "index": index, "graph": ""}
        if source := self.shapes[name].source:
            found["source"] = source.to_dict()
        return found
