"""The schemas of ONNX Runtime's own operators, which change with no new opset.

Only its Python package lists them. Other builds tell them by their complaints.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import onnxruntime
from onnx import AttributeProto

from ort_survey import additions
from ort_survey.additions import key
from ort_survey.nodes import ELEMENTS, OPTIONAL, PLACEHOLDERS, Operator, one_node
from ort_survey.runtime import Runtime

TOO_MANY = 60


@dataclass
class Schema:
    """An operator's schema in one release."""

    op: Operator
    inputs: range = range(0)
    outputs: range = range(0)
    attributes: dict[str, Any] = field(default_factory=dict)  # With a value for each.
    required_inputs: list[int] = field(default_factory=list)
    required_attributes: list[str] = field(default_factory=list)

    def node(self, types: dict[str, str] | None = None, **changes: Any) -> bytes:
        """A node with all that the schema has, but for the changes."""
        attributes = dict.fromkeys(self.op.attributes) | self.attributes
        arguments: dict[str, Any] = {
            "given": [True]
            * min(self.inputs.stop - 1, max(len(self.op.inputs), self.inputs.start)),
            "n_outputs": max(self.outputs.start, 1),
        } | changes
        arguments["attributes"] = attributes | changes.get("attributes", {})
        return one_node(self.op, self.op.schema.since_version, types or {}, **arguments)


def complaints(
    runtime: Runtime, probes: dict[Any, bytes], pattern: str
) -> dict[Any, re.Match[str]]:
    found = [
        re.search(pattern, text) for text in runtime.failures(list(probes.values()))
    ]
    return {key: match for key, match in zip(probes, found, strict=True) if match}


def read_counts(runtime: Runtime, ops: list[Operator]) -> list[Schema]:
    """Leaves out the operators that the release lacks, and those of any arity."""
    pattern = rf"size {TOO_MANY} not in range \[min=(\d+), max=(\d+)\]"
    schemas = [Schema(op) for op in ops]
    probes = {i: s.node(given=[True] * TOO_MANY) for i, s in enumerate(schemas)}
    for i, match in complaints(runtime, probes, pattern).items():
        schemas[i].inputs = range(int(match[1]), int(match[2]) + 1)
    probes = {i: s.node(n_outputs=TOO_MANY) for i, s in enumerate(schemas) if s.inputs}
    for i, match in complaints(runtime, probes, pattern).items():
        schemas[i].outputs = range(int(match[1]), int(match[2]) + 1)
    return [schema for schema in schemas if schema.outputs]


def read_schemas(runtime: Runtime, ops: list[Operator]) -> list[Schema]:
    schemas = read_counts(runtime, [op for op in ops if op.is_runtime_only])
    values = {
        (i, name): PLACEHOLDERS[int(attribute.type)]
        for i, schema in enumerate(schemas)
        for name, attribute in schema.op.attributes.items()
    }
    probes = {
        (i, n): schemas[i].node(attributes={n: v}) for (i, n), v in values.items()
    }
    unknown = complaints(runtime, probes, "Unrecognized attribute")
    for i, name in sorted(values.keys() - unknown.keys()):
        schemas[i].attributes[name] = values[i, name]

    probes = {
        (i, n): s.node(attributes={n: None})
        for i, s in enumerate(schemas)
        for n in s.attributes
    }
    for (i, name), match in complaints(
        runtime, probes, "Required attribute '(.*?)'"
    ).items():
        schemas[i].required_attributes += [name] * (match[1] == name)
    gaps = {
        (i, slot): s.node(given=[n != slot for n in range(s.inputs.stop - 1)])
        for i, s in enumerate(schemas)
        for slot in range(s.inputs.stop - 1)
    }
    for i, slot in complaints(runtime, gaps, "marked single but has an empty string"):
        schemas[i].required_inputs.append(slot)
    return schemas


def demands(schema: Schema) -> Iterator[str]:
    """What a node must meet beyond the signatures, which have the loosest of each."""
    op = schema.op
    if schema.inputs != range(op.schema.min_input, op.schema.max_input + 1):
        yield f"unless inputs count {schema.inputs.start}..{schema.inputs[-1]} when"
    if schema.outputs != range(op.schema.min_output, op.schema.max_output + 1):
        yield f"unless outputs count {schema.outputs.start}..{schema.outputs[-1]} when"
    for slot in schema.required_inputs:
        if slot < len(op.inputs) and op.inputs[slot].presence == OPTIONAL:
            yield f"unless in{slot} present when"
    for name, attribute in op.attributes.items():
        if name not in schema.attributes:
            yield f"when .{name} present and"
        elif name in schema.required_attributes and not attribute.required:
            yield f"unless .{name} present when"


def survey(schemas: list[Schema]) -> Iterator[str]:
    for schema in schemas:
        for demand in demands(schema):
            yield f"refuses {schema.op.schema.name} {demand} domain is {schema.op.domain}"


def words_in(directory: Path) -> set[str]:
    """The strings in a package's libraries that could name an attribute."""
    return {
        word.decode()
        for path in directory.rglob("*onnxruntime*.so*")
        for word in re.findall(rb"\0([a-z][a-z0-9_]{1,33})(?=\0)", path.read_bytes())
    }


def new_attributes(
    runtime: Runtime, schemas: list[Schema]
) -> Iterator[tuple[Schema, str, int]]:
    """Tries each name that another operator has, or that is new in the release's library."""
    library = runtime.place if runtime.place.is_dir() else runtime.place.parents[1]
    names = words_in(library) - words_in(Path(onnxruntime.__file__).parent)
    names |= {name for schema in schemas for name in schema.attributes}
    # No attribute is a list of tensors, so a known one gets its type named.
    odd = [PLACEHOLDERS[AttributeProto.TENSOR]]
    for schema in schemas:
        probes = {
            n: schema.node(attributes={n: odd})
            for n in sorted(names - schema.op.attributes.keys())
        }
        for name, match in complaints(
            runtime, probes, r"Mismatched attribute type.*Expected: '(\w+)'"
        ).items():
            yield schema, name, AttributeProto.AttributeType.Value(match[1])


def new_types(
    runtime: Runtime, schemas: list[Schema]
) -> Iterator[tuple[Schema, str, str]]:
    """An input's type is checked before the types of those after it."""
    probes = {
        (i, formal.variable, element): schema.node({formal.variable: element})
        for i, schema in enumerate(schemas)
        for formal in schema.op.inputs
        for element in ELEMENTS
        if schema.op.elements(formal.variable)
        and f"tensor({element})" not in schema.op.allowed[formal.variable]
    }
    pattern = "Type Error: Type '.*' of input|Invalid tensor data type|is not currently registered"
    refused = complaints(runtime, probes, pattern)
    for i, variable, element in probes:
        # If even complex numbers pass, the probe failed before its types were looked at.
        if (i, variable, element) not in refused and (
            i,
            variable,
            "complex128",
        ) in refused:
            yield schemas[i], variable, element


def relaxations(schema: Schema) -> dict[str, Any]:
    op = schema.op
    counts = {
        "min_input": min(schema.inputs.start, op.schema.min_input),
        "max_input": max(schema.inputs[-1], op.schema.max_input),
        "min_output": min(schema.outputs.start, op.schema.min_output),
        "max_output": max(schema.outputs[-1], op.schema.max_output),
    }
    required_inputs = [
        slot for slot, f in enumerate(op.inputs) if f.presence != OPTIONAL
    ]
    required_attributes = [name for name, a in op.attributes.items() if a.required]
    found = {
        "counts": {
            name: n for name, n in counts.items() if n != getattr(op.schema, name)
        },
        "optional_inputs": [
            slot for slot in required_inputs if slot not in schema.required_inputs
        ],
        "optional_attributes": [
            n for n in required_attributes if n not in schema.required_attributes
        ],
    }
    return {what: values for what, values in found.items() if values}


def write_additions(runtime: Runtime, schemas: list[Schema]) -> None:
    added: dict[str, dict[str, Any]] = defaultdict(dict)
    for schema, name, kind in new_attributes(runtime, schemas):
        added[key(schema.op.schema)].setdefault("attributes", {})[name] = kind
    for schema, variable, element in new_types(runtime, schemas):
        added[key(schema.op.schema)].setdefault("types", {}).setdefault(
            variable, []
        ).append(f"tensor({element})")
    for schema in schemas:
        added[key(schema.op.schema)] |= relaxations(schema)
    lines = [
        f"  {json.dumps(name)}: {json.dumps(added[name], sort_keys=True)}"
        for name in sorted(added)
        if added[name]
    ]
    additions.PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
