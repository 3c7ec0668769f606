"""The one-node models that a runtime is tried on: seeds, and variants that differ in one thing."""

from __future__ import annotations

import copy
import functools
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from differential import classical, contrib, layers, tensors  # noqa: F401
from differential.cases import GENERATORS, Case, Draw, Operand
from onnx import helper, numpy_helper

from .drivers import Arrays
from .runtime import Runtime

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
PLAIN_TYPES = ["float32", "float16", "float64", "bool", *INTEGERS]
DRAWS = 40
OLDEST_OPSET = 7


@functools.cache
def reference() -> Runtime:
    return Runtime("onnxruntime", sys.executable)


@dataclass(eq=False)
class Probe:
    case: Case
    parent: Probe | None = None
    changed: str = ""  # The operand in which it differs from its parent.
    free_axes: Sequence[int] = ()  # Those of each fed input that have no declared size.
    expected: Arrays = field(default_factory=dict)
    outcome: str = ""  # "ok", "wrong" or "refuses".
    message: str = ""

    @property
    def seed(self) -> Probe:
        return self.parent.seed if self.parent else self

    @property
    def schema(self) -> Any:
        case = self.case
        return onnx.defs.get_schema(case.op, case.opset, case.domain)

    def model(self) -> bytes:
        model = self.case.model(
            lambda name, shape: [
                f"{name}_{k}" if k in self.free_axes else n for k, n in enumerate(shape)
            ]
        )
        for output in model.graph.output:
            if (array := self.expected.get(output.name)) is not None:
                dtype = helper.np_dtype_to_tensor_dtype(array.dtype)
                shape = [None] * array.ndim if self.free_axes else array.shape
                output.CopyFrom(
                    helper.make_tensor_value_info(output.name, dtype, shape)
                )
        data: bytes = model.SerializeToString()
        return data

    def find_expected(self) -> bool:
        """False if ONNX Runtime, which gives the right answers, cannot run it."""
        answer = reference().run(self.model(), self.case.operands(constant=False), {})
        self.expected = {} if isinstance(answer, str) else answer
        return bool(self.expected)

    def variant(self, changed: str) -> Probe:
        case = copy.copy(self.case)
        case.inputs = [copy.copy(operand) for operand in case.inputs]
        case.attrs = dict(case.attrs)
        return Probe(case, self, changed)


def is_plain(array: Any) -> bool:
    return isinstance(array, np.ndarray) and array.dtype.name in PLAIN_TYPES


def backend_test_seeds() -> Iterator[Probe]:
    """From the tests that come with the onnx package, with all inputs but the first stored."""
    for folder in sorted(Path(onnx.__file__).parent.glob("backend/test/data/node/*")):
        if "_expanded" in folder.name or not (folder / "model.onnx").exists():
            continue
        model = onnx.load(folder / "model.onnx")
        graph, node = model.graph, model.graph.node[0]
        values = [*graph.input, *graph.output]
        if len(graph.node) > 1 or node.domain or "" in node.output or not node.input:
            continue
        if not all(value.type.HasField("tensor_type") for value in values):
            continue
        files = [
            file
            for side in ("input", "output")
            for file in sorted(folder.glob(f"*0/{side}_*.pb"))
        ]
        arrays = {
            v.name: numpy_helper.to_array(onnx.load_tensor(file))
            for v, file in zip(values, files)
        }
        if not all(
            is_plain(array) and array.size < 50_000 for array in arrays.values()
        ):
            continue
        inputs = [
            Operand(arrays[name], i > 0) if name else None
            for i, name in enumerate(node.input)
        ]
        opset = onnx.defs.get_schema(
            node.op_type, model.opset_import[0].version
        ).since_version
        case = Case(
            node.op_type,
            *inputs,
            opset=max(opset, OLDEST_OPSET),
            outputs=len(node.output),
        )
        for attribute in node.attribute:
            value = helper.get_attribute_value(attribute)
            if value != []:
                case.attrs[attribute.name] = (
                    value.decode() if isinstance(value, bytes) else value
                )
        yield Probe(
            case,
            expected={y: arrays[name] for y, name in zip(case.outputs, node.output)},
        )


def drawn_seeds() -> Iterator[Probe]:
    numbers = np.random.default_rng(0)
    for name, generate in sorted(GENERATORS.items()):
        draw = Draw(name)
        for case in (generate(draw) for _ in range(DRAWS)):
            for operand in filter(None, case.inputs):
                array = operand.array
                if array.dtype.kind == "f" and not operand.steers:
                    operand.array = np.asarray(
                        numbers.uniform(0.1, 0.9, array.shape), array.dtype
                    )
            fits = all(is_plain(operand.array) for operand in filter(None, case.inputs))
            if (
                not case.domain
                and fits
                and onnx.defs.has(case.op, case.opset)
                and (probe := Probe(case)).find_expected()
            ):
                yield probe


def seeds() -> dict[str, list[Probe]]:
    by_operator = defaultdict(list)
    for probe in (*backend_test_seeds(), *drawn_seeds()):
        if probe.case.operands(constant=False):
            by_operator[probe.case.op].append(probe)
    return by_operator


def formal_at(schema: Any, slot: int) -> Any:
    return schema.inputs[min(slot, len(schema.inputs) - 1)]


def all_fed(probe: Probe) -> Iterator[Probe]:
    if probe.case.operands(constant=True):
        other = probe.variant("")
        other.case.inputs = [x and Operand(x.array, False) for x in probe.case.inputs]
        other.expected = probe.expected
        yield other


def form_variants(probe: Probe) -> Iterator[Probe]:
    """Each operand fed in place of stored, or the reverse; sizes left free."""
    for slot, operand in enumerate(probe.case.inputs):
        if operand:
            other = probe.variant(f"in{slot}")
            other.case.inputs[slot] = Operand(operand.array, not operand.is_constant)
            if not other.case.operands(constant=False):
                later = other.case.inputs[slot + 1 :]
                if not later or not later[0]:
                    continue
                later[0].is_constant = False
                other.changed = ""
            other.expected = probe.expected
            yield other
        if operand and operand.array.dtype == bool and operand.array.ndim == 0:
            other = probe.variant("")
            other.case.inputs[slot] = Operand(
                np.asarray(~operand.array), operand.is_constant
            )
            yield other
    for free_axes in ((0,), (2, 3), range(9)):
        other = probe.variant("shapes")
        other.free_axes, other.expected = free_axes, probe.expected
        yield other


def type_variants(probe: Probe) -> Iterator[Probe]:
    """All the floats in another precision, and then each type variable on its own."""
    for precision in ("float16", "float64"):
        other = probe.variant("in0")
        for operand in filter(None, other.case.inputs):
            if operand.array.dtype == np.float32:
                operand.array = operand.array.astype(precision)
        yield other
    schema = probe.schema
    for constraint in schema.type_constraints:
        variable = constraint.type_param_str
        slots = [
            i
            for i, x in enumerate(probe.case.inputs)
            if x and formal_at(schema, i).type_str == variable
        ]
        for dtype in PLAIN_TYPES if slots else ():
            if (
                f"tensor({type_name(np.dtype(dtype))})"
                not in constraint.allowed_type_strs
            ):
                continue
            other = probe.variant(f"in{slots[0]}")
            for operand in filter(None, (other.case.inputs[slot] for slot in slots)):
                array = operand.array
                if array.dtype.kind == "f" and np.dtype(dtype).kind != "f":
                    array = np.nan_to_num(np.abs(array)) % 7 + 1
                operand.array = np.asarray(array, dtype)
            yield other


def rank_variants(probe: Probe) -> Iterator[Probe]:
    for slot, operand in enumerate(probe.case.inputs[:2]):
        if operand and operand.array.size:
            array = operand.array
            fewer = [np.asarray(array[(0,) * n]) for n in range(1, array.ndim + 1)]
            for reshaped in (array[None], array[None, None], *fewer):
                other = probe.variant(f"in{slot}")
                other.case.inputs[slot] = Operand(reshaped, operand.is_constant)
                yield other


def attribute_variants(probe: Probe, values: dict[str, list[Any]]) -> Iterator[Probe]:
    for name in probe.schema.attributes:
        for value in values.get(name, ()):
            if probe.case.attrs.get(name) != value:
                other = probe.variant(f".{name}")
                other.case.attrs[name] = value
                yield other


def opset_variants(probe: Probe) -> Iterator[Probe]:
    versions = {
        max(s.since_version, OLDEST_OPSET)
        for s in all_schemas()
        if (s.domain, s.name) == ("", probe.case.op)
    }
    for opset in sorted(
        v for v in versions - {probe.case.opset} if onnx.defs.has(probe.case.op, v)
    ):
        other = probe.variant("opset")
        other.case.opset = opset
        yield other


def reductions(probe: Probe) -> Iterator[Probe]:
    """The probe without one of its attributes, optional inputs or later outputs."""
    for name in probe.case.attrs:
        other = probe.variant(f".{name}")
        del other.case.attrs[name]
        yield other
    if len(probe.case.inputs) > probe.schema.min_input:
        other = probe.variant(f"in{len(probe.case.inputs) - 1}")
        other.case.inputs.pop()
        while other.case.inputs and not other.case.inputs[-1]:
            other.case.inputs.pop()
        yield other
    if len(probe.case.outputs) > probe.schema.min_output:
        other = probe.variant(f"out{len(probe.case.outputs) - 1}")
        other.case.outputs = other.case.outputs[:-1]
        yield other


def attribute_values(probes: list[Probe]) -> dict[str, list[Any]]:
    """Every word that the seeds use for an attribute, and a few of the numbers."""
    values: dict[str, list[Any]] = defaultdict(list)
    for probe in probes:
        for name, value in probe.case.attrs.items():
            seen = values[name]
            if (
                value not in seen
                and (isinstance(value, str) or len(seen) < 4)
                and name != "equation"
            ):
                seen.append(value)
    return values


def type_name(dtype: Any) -> str:
    return str(
        onnx.TensorProto.DataType.Name(helper.np_dtype_to_tensor_dtype(dtype))
    ).lower()


@functools.cache
def all_schemas() -> list[Any]:
    """Every version of every operator of ONNX and of ONNX Runtime."""
    theirs = onnxruntime.capi._pybind_state.get_all_operator_schema()
    schemas = [
        *(s for s in theirs if s.domain in ("", "com.microsoft")),
        *onnx.defs.get_all_schemas_with_history(),
    ]
    return list({(s.domain, s.name, s.since_version): s for s in schemas}.values())


def bare_model(schema: Any) -> bytes:
    """Not valid, but enough to learn from the refusal whether the operator is known."""
    inputs = [f"x{i}" for i in range(schema.min_input or min(schema.max_input, 1))]
    outputs = [f"y{i}" for i in range(max(schema.min_output, 1))]
    values = [
        helper.make_tensor_value_info(x, onnx.TensorProto.FLOAT, [1, 2, 2, 2])
        for x in inputs + outputs
    ]
    node = helper.make_node(schema.name, inputs, outputs, domain=schema.domain)
    graph = helper.make_graph(
        [node], "bare", values[: len(inputs)], values[len(inputs) :]
    )
    opsets = {"": 13, schema.domain: schema.since_version}
    imports = [
        helper.make_opsetid(domain, version) for domain, version in opsets.items()
    ]
    data: bytes = helper.make_model(
        graph, ir_version=10, opset_imports=imports
    ).SerializeToString()
    return data
