"""Models of one node, made from an operator's schema."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import onnx
from onnx import AttributeProto, ModelProto, TensorProto, helper, parser
from onnxruntime.capi import _pybind_state as runtime

from ort_survey.additions import widened

DOMAINS = (
    "",
    "ai.onnx.ml",
    "ai.onnx.preview",
    "ai.onnx.preview.training",
    "com.microsoft",
)
SINGLE, OPTIONAL, VARIADIC = range(3)
ELEMENTS = [name.lower() for name in TensorProto.DataType.keys()[1:]]

# The attributes that choose the type of an output.
TYPE_ATTRIBUTES = ("to", "dtype", "output_dtype", "output_datatype")

PLACEHOLDERS: dict[int, Any] = {
    AttributeProto.INT: 1,
    AttributeProto.FLOAT: 1.0,
    AttributeProto.STRING: "x",
    AttributeProto.INTS: [1, 1],
    AttributeProto.FLOATS: [1.0, 1.0],
    AttributeProto.STRINGS: ["x"],
    AttributeProto.TENSOR: helper.make_tensor("t", TensorProto.FLOAT, [1], [1]),
    AttributeProto.GRAPH: parser.parse_graph("g (a) => (b) { b = Identity(a) }"),
}

# What inference needs to get as far as the search for a kernel.
ATTRIBUTES: dict[str, dict[str, Any]] = {
    "BitShift": {"direction": "LEFT"},
    "CategoryMapper": {"cats_int64s": [1], "cats_strings": ["x"]},
    "Einsum": {"equation": "ij->i"},
    "LinearAttention": {"update_rule": "linear"},
    "NegativeLogLikelihoodLoss": {"reduction": "none"},
    "OneHotEncoder": {"cats_int64s": [1]},
    "SoftmaxCrossEntropyLoss": {"reduction": "none"},
    "Split": {"num_outputs": 1},
    "TreeEnsembleClassifier": {"classlabels_int64s": [1]},
    "ZipMap": {"classlabels_int64s": [1]},
}

# Operators whose function body is written for the shapes at hand, or whose inference needs one.
SHAPES: dict[str, list[list[int]]] = {
    "Attention": [[1, 2, 3, 4]] * 3 + [[3, 3]],
    "CausalConvWithState": [[1, 2, 3], [2, 1, 2]],
    "FlexAttention": [[1, 2, 3, 4]] * 3,
    "LinearAttention": [[1, 2, 4]] * 3,
    "RelativePositionBias": [[2, 2], [1], [1]],
    "RotaryEmbedding": [[1, 2, 3, 4], [1, 3, 2], [1, 3, 2]],
}


@dataclass(frozen=True)
class Formal:
    name: str
    variable: str
    presence: int


@dataclass
class Operator:
    """One version of an operator, from either package's schema."""

    schema: Any
    is_runtime_only: bool
    last_opset: int

    @property
    def domain(self) -> str:
        return str(self.schema.domain or "ai.onnx")

    def formals(self, parameters: list[Any]) -> list[Formal]:
        return [
            Formal(
                p.name, p.typeStr if self.is_runtime_only else p.type_str, int(p.option)
            )
            for p in parameters
        ]

    @cached_property
    def inputs(self) -> list[Formal]:
        return self.formals(self.schema.inputs)

    @cached_property
    def outputs(self) -> list[Formal]:
        return self.formals(self.schema.outputs)

    @cached_property
    def attributes(self) -> dict[str, Any]:
        return dict(self.schema.attributes)

    @cached_property
    def allowed(self) -> dict[str, list[str]]:
        """The types for each variable. A fixed type is its own variable."""
        fixed = {
            f.variable: [f.variable or "tensor(float)"]
            for f in self.inputs + self.outputs
        }
        constraints = self.schema.type_constraints
        return fixed | {
            c.type_param_str: sorted(c.allowed_type_strs) for c in constraints
        }

    @property
    def is_function(self) -> bool:
        return not self.is_runtime_only and bool(
            self.schema.has_function or self.schema.has_context_dependent_function
        )

    def elements(self, variable: str) -> list[str]:
        """The element types of the tensors that a variable allows."""
        types = self.allowed[variable]
        return [e for e in ELEMENTS if f"tensor({e})" in types]

    def usual_type(self, variable: str) -> str:
        types = self.allowed[variable]
        liked = (
            "tensor(float)",
            "seq(tensor(float))",
            "tensor(int64)",
            "tensor(uint8)",
        )
        return next((t for t in liked if t in types), types[0])

    @cached_property
    def chosen_output(self) -> tuple[str, str] | None:
        """A variable that no required input binds, and the attribute that does."""
        bound = {f.variable for f in self.inputs if f.presence != OPTIONAL}
        variable = self.outputs[0].variable if self.outputs else ""
        names = ("value",) if self.schema.name == "ConstantOfShape" else TYPE_ATTRIBUTES
        for name in names:
            if name in self.attributes and variable not in bound:
                return variable, name
        return None


def type_proto(text: str) -> onnx.TypeProto:
    kind, _, inner = text.removesuffix(")").partition("(")
    if not inner:
        return type_proto(f"tensor({kind})")
    if kind == "map":
        key, _, value = inner.partition(",")
        return helper.make_map_type_proto(code(key), type_proto(value.strip()))
    if kind == "seq":
        return helper.make_sequence_type_proto(type_proto(inner))
    if kind == "optional":
        return helper.make_optional_type_proto(type_proto(inner))
    if kind == "sparse_tensor":
        return helper.make_sparse_tensor_type_proto(code(inner), None)
    return helper.make_tensor_type_proto(code(inner), None)


def code(element: str) -> int:
    return ELEMENTS.index(element) + 1


@cache
def declaration(
    name: str, type_text: str, shape: tuple[int, ...]
) -> onnx.ValueInfoProto:
    value = helper.make_value_info(name, type_proto(type_text))
    for size in shape:
        value.type.tensor_type.shape.dim.add(dim_value=size)
    return value


def usual_attributes(op: Operator, types: Mapping[str, str]) -> dict[str, Any]:
    values = {
        n: PLACEHOLDERS[int(a.type)] for n, a in op.attributes.items() if a.required
    }
    values |= {
        n: v
        for n, v in ATTRIBUTES.get(op.schema.name, {}).items()
        if n in op.attributes
    }
    if op.chosen_output and op.chosen_output[0] in types:
        variable, name = op.chosen_output
        element = types[variable]
        if name == "value":
            size = helper.tensor_dtype_to_np_dtype(code(element)).itemsize
            values[name] = TensorProto(
                dims=[1], data_type=code(element), raw_data=bytes(size)
            )
        elif int(op.attributes[name].type) == AttributeProto.INT:
            values[name] = code(element)
    return values


def usual_inputs(op: Operator) -> list[bool]:
    """Whether each input is given: if it is required, or is the first of its variable."""
    given, bound = [], {f.variable for f in op.inputs if f.presence != OPTIONAL}
    for formal in op.inputs:
        is_open = formal.variable not in bound and len(op.elements(formal.variable)) > 1
        given.append(formal.presence != OPTIONAL or is_open)
        bound.add(formal.variable)
    while len(given) > op.schema.min_input and not given[-1]:
        given.pop()
    return given + [True] * (op.schema.min_input - len(given))


def one_node(
    op: Operator,
    opset: int,
    types: Mapping[str, str],
    given: list[bool] | None = None,
    attributes: Mapping[str, Any] | None = None,
    n_outputs: int | None = None,
) -> bytes:
    """`types` has an element type for some variables. An attribute of None is left out."""
    model = ModelProto(ir_version=8)
    model.graph.name = "probe"
    if op.schema.domain:
        model.opset_import.add(
            domain="", version=13 if op.schema.domain != "ai.onnx.preview" else 26
        )
    model.opset_import.add(domain=op.schema.domain, version=opset)
    node = model.graph.node.add(op_type=op.schema.name, domain=op.schema.domain)
    needs_shapes = op.is_function or op.schema.name == "RelativePositionBias"
    shapes = SHAPES.get(op.schema.name, []) if needs_shapes else []
    for slot, is_given in enumerate(usual_inputs(op) if given is None else given):
        node.input.append(f"x{slot}" if is_given else "")
        if is_given:
            variable = op.inputs[min(slot, len(op.inputs) - 1)].variable
            shape = tuple(shapes[slot]) if slot < len(shapes) else ()
            kind = types.get(variable) or op.usual_type(variable)
            model.graph.input.append(declaration(f"x{slot}", kind, shape))
    for slot in range(max(op.schema.min_output, 1) if n_outputs is None else n_outputs):
        node.output.append(f"y{slot}")
        model.graph.output.add(name=f"y{slot}")
    for name, value in (usual_attributes(op, types) | dict(attributes or {})).items():
        if value is not None:
            node.attribute.append(helper.make_attribute(name, value))
    return bytes(model.SerializeToString())


def operators(is_widened: bool = True) -> Iterator[Operator]:
    """Every version of every operator, in the order of the data files."""
    standard = onnx.defs.get_all_schemas_with_history()
    names = {(schema.domain, schema.name) for schema in standard}
    own = [
        widened(s) if is_widened else s
        for s in runtime.get_all_operator_schema()
        if (s.domain, s.name) not in names
    ]
    newest = {d: last for d, (_, last) in onnx.defs.C.schema_version_map().items()}
    schemas = sorted(
        (s for s in [*standard, *own] if s.domain in DOMAINS),
        key=lambda s: (s.domain, s.name, s.since_version),
    )
    for schema, after in zip(schemas, [*schemas[1:], None], strict=True):
        last = newest.get(schema.domain, 1)
        if after and (after.domain, after.name) == (schema.domain, schema.name):
            last = after.since_version - 1
        if not schema.deprecated and last >= schema.since_version:
            yield Operator(schema, (schema.domain, schema.name) not in names, last)
