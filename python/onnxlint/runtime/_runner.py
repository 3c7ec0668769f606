"""Runs a model in stretches of nodes, so as to see every tensor without holding them all."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import onnx
import onnxruntime

from .._records import Tensor
from ._graph import PLAIN_TYPES, Graph, is_plain, names_read, numpy_type, type_code

STRETCH_BYTES = 128 << 20
_UNKNOWN_BYTES = 1 << 20
_MOST_THREADS = 512  # Over all stretches, since each session has its own.


class _Stretch(NamedTuple):
    session: Any
    inputs: list[str]
    outputs: list[str]
    spent: list[str]  # What no later stretch reads.


def _bytes_of(tensor: Tensor) -> int:
    known = [size for size in tensor.shape or () if isinstance(size, int)]
    size = math.prod(known) * (
        numpy_type(tensor.dtype).itemsize if tensor.dtype in PLAIN_TYPES else 4
    )
    return (
        size
        if tensor.shape is not None and len(known) == len(tensor.shape)
        else max(size, _UNKNOWN_BYTES)
    )


def _possible_starts(graph: Graph) -> list[bool]:
    """For each node, whether a stretch may start there: all that would cross is a plain tensor."""
    made_at = {name: index for index, node in enumerate(graph.nodes) for name in node.output}
    crossings = [0] * (len(graph.nodes) + 1)
    for index, node in enumerate(graph.nodes):
        for name in names_read(node):
            if name in made_at and not is_plain(graph.shapes[name]):
                crossings[made_at[name] + 1] += 1
                crossings[index + 1] -= 1
    return [not count for count in itertools.accumulate(crossings)]


def _divide(graph: Graph, feed: Mapping[str, Any]) -> list[list[onnx.NodeProto]]:
    """A float16 tensor also ends its stretch.

    Within a session, the CPU provider would pass it on in float and so hide an overflow.
    """
    fed = {item.name for item in graph.info.inputs}
    sized = graph.shapes_at(
        {
            name: value.shape
            for name, value in feed.items()
            if name in fed and hasattr(value, "shape")
        }
    )
    stretches: list[list[onnx.NodeProto]] = [[]]
    halves: set[str] = set()
    size = 0
    for node, may_start in zip(graph.nodes, _possible_starts(graph)):
        made = [sized[name] for name in node.output if name]
        weights = [sized[name] for name in node.input if name in graph.stored]
        more = sum(map(_bytes_of, made + weights))
        if (
            may_start
            and stretches[-1]
            and (size + more > STRETCH_BYTES or not halves.isdisjoint(names_read(node)))
        ):
            stretches.append([])
            halves, size = set(), 0
        stretches[-1].append(node)
        size += more
        if node.op_type != "Constant":
            halves.update(tensor.name for tensor in made if tensor.dtype == "float16")
    return stretches


def _part_of(graph: Graph, nodes: list[onnx.NodeProto], feed: Mapping[str, Any]) -> onnx.ModelProto:
    whole = graph.proto
    part = onnx.ModelProto(
        ir_version=max(whole.ir_version, 4),
        opset_import=whole.opset_import,
        functions=whole.functions,
    )
    part.graph.name = "part"
    part.graph.node.extend(nodes)
    made = dict.fromkeys(name for node in nodes for name in node.output if name)
    read = dict.fromkeys(name for node in nodes for name in names_read(node) if name not in made)
    declared = {item.name: item for item in whole.graph.input}
    for name in read:
        if name in graph.producers:
            dtype = type_code(graph.shapes[name].dtype or "")
            part.graph.input.append(onnx.helper.make_tensor_value_info(name, dtype, None))
        elif name in feed:
            part.graph.input.append(declared[name])
        elif name in graph.stored:
            part.graph.initializer.append(graph.stored[name])
    part.graph.sparse_initializer.extend(
        item for item in whole.graph.sparse_initializer if item.values.name in read
    )
    for name in made:
        if graph.shapes[name].dtype in (None, *PLAIN_TYPES):
            part.graph.output.add(name=name)
    return part


class Runner:
    """With no optimisation, so that the tensors are those of the file."""

    def __init__(self, graph: Graph, providers: Sequence[Any] | None) -> None:
        self._graph, self._providers = graph, list(providers or ["CPUExecutionProvider"])
        self._stretches: list[_Stretch] = []
        self._planned_for: set[str] | None = None
        self._planned_size = 0

    def _open(self, part: onnx.ModelProto, threads: int) -> Any:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.disable_prepacking", "1")
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", self._graph.directory
        )
        session = onnxruntime.InferenceSession(
            part.SerializeToString(), options, self._providers, enable_fallback=False
        )
        session._model_bytes = None  # A copy of the weights, kept only for changing providers.
        return session

    def _plan(self, feed: Mapping[str, Any]) -> None:
        groups = _divide(self._graph, feed)
        threads = max(1, min(len(os.sched_getaffinity(0)), _MOST_THREADS // len(groups)))
        read_later: set[str] = set()
        self._stretches = []
        for nodes in reversed(groups):
            part = _part_of(self._graph, nodes, feed)
            inputs, outputs = (
                [item.name for item in part.graph.input],
                [item.name for item in part.graph.output],
            )
            if outputs:
                spent = [name for name in inputs + outputs if name not in read_later]
                self._stretches.append(_Stretch(self._open(part, threads), inputs, outputs, spent))
                read_later.update(inputs)
        self._stretches.reverse()

    def _values(self, feed: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
        size = sum(getattr(value, "size", 1) for value in feed.values())
        if self._planned_for != set(feed) or size > 2 * self._planned_size:
            self._plan(feed)
            self._planned_for, self._planned_size = set(feed), size
        live = dict(feed)
        yield from feed.items()
        for session, inputs, outputs, spent in self._stretches:
            live.update(zip(outputs, session.run(outputs, {name: live[name] for name in inputs})))
            yield from ((name, live[name]) for name in outputs)
            for name in spent:
                del live[name]

    def run(self, feed: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
        """The inputs and the nodes' outputs, as they are computed."""
        try:
            yield from self._values(feed)
        except Exception as error:
            if not type(error).__module__.startswith("onnxruntime"):
                raise
            raise RuntimeError(f"ONNX Runtime could not run the model: {error}") from error
