#!/usr/bin/env python3
"""Writes src/ops/signatures.inc from the installed onnx and onnxruntime packages.

To learn a new opset, upgrade both packages and run this again. With --check, it
only compares.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
from onnxruntime.capi import _pybind_state as runtime
from ort_survey.additions import widened

OUTPUT = Path(__file__).resolve().parent.parent / "src/ops/signatures.inc"

# In the order of enum op_domain.
DOMAINS = {
    "": "DOMAIN_ONNX",
    "ai.onnx.ml": "DOMAIN_ML",
    "ai.onnx.preview": "DOMAIN_PREVIEW",
    "ai.onnx.preview.training": "DOMAIN_TRAINING",
    "com.microsoft": "DOMAIN_MICROSOFT",
    "com.microsoft.nchwc": "DOMAIN_NCHWC",
    "com.ms.internal.nhwc": "DOMAIN_NHWC",
}

# In the order of enum type_form.
FORMS = [
    "tensor",
    "seq tensor",
    "optional tensor",
    "optional seq tensor",
    "sparse_tensor",
    "map int64",
    "map string",
    "seq map int64",
    "seq map string",
]

UNBOUNDED = 2**31 - 1
REFUSALS = (
    onnx.checker.ValidationError,
    runtime.InvalidGraph,
    runtime.Fail,
    runtime.NotImplemented,
)


def braced(*fields: object) -> str:
    return f"{{{', '.join(map(str, fields))}}}"


def quoted(name: str, room: int) -> str:
    """C would silently drop the terminator of a name that just fills its array."""
    if len(name) >= room:
        raise SystemExit(f"'{name}' outgrows its array in signature.h")
    return f'"{name}"'


class Pool:
    """A C array in which equal runs of entries are stored once."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.runs: dict[tuple[str, ...], int] = {}
        self.length = 0

    def add(self, entries: Iterable[str]) -> int:
        """Where these entries start."""
        run = tuple(entries)
        if run and run not in self.runs:
            self.runs[run] = self.length
            self.length += len(run)
        return self.runs.get(run, 0)

    def definition(self) -> str:
        rows = "".join(
            f"/* {at} */ {', '.join(run)},\n" for run, at in self.runs.items()
        )
        return f"const struct {self.name} {self.name}_pool[] = {{\n{rows}}};\n"


def allowed_masks(types: Iterable[str]) -> str:
    masks = [0] * len(FORMS)
    for text in types:
        *form, element = re.findall(r"\w+", text)
        if "map" in form and form[-1] == "tensor":
            form.pop()
        masks[FORMS.index(" ".join(form))] |= 1 << onnx.TensorProto.DataType.Value(
            element.upper()
        )
    while len(masks) > 1 and not masks[-1]:
        masks.pop()
    return braced(*(hex(mask) if mask else 0 for mask in masks))


def refusal(
    check: Callable[[onnx.ModelProto], object], schema: Any, n_outputs: int
) -> str:
    """Why a checker refuses a node of this operator that has a made-up attribute.

    The packages do not expose every demand of a schema, so two are found by asking.
    """
    inputs = [f"x{i}" for i in range(schema.min_input)]
    outputs = [f"y{i}" for i in range(n_outputs)]
    node = onnx.helper.make_node(
        schema.name, inputs, outputs, domain=schema.domain, made_up=1
    )
    declared = [
        onnx.helper.make_tensor_value_info(x, onnx.TensorProto.FLOAT, [])
        for x in inputs
    ]
    model = onnx.helper.make_model(
        onnx.helper.make_graph([node], "probe", declared, []),
        opset_imports=[onnx.helper.make_opsetid(schema.domain, schema.since_version)],
        ir_version=8,
    )
    try:
        check(model)
    except REFUSALS as error:
        return str(error)
    return ""


def load_in_runtime(model: onnx.ModelProto) -> None:
    onnxruntime.InferenceSession(
        model.SerializeToString(), providers=["CPUExecutionProvider"]
    )


def takes_any_attribute(schema: Any, is_runtime_only: bool) -> bool:
    check = load_in_runtime if is_runtime_only else onnx.checker.check_model
    return "Unrecognized attribute" not in refusal(check, schema, schema.min_output)


def refused_output_counts(schema: Any) -> int:
    counts = range(schema.min_output + 1, min(schema.max_output, 8))
    return sum(
        1 << count
        for count in counts
        if "not in allowed output sizes"
        in refusal(onnx.checker.check_model, schema, count)
    )


class Tables:
    def __init__(self) -> None:
        self.formals = Pool("op_formal")
        self.attributes = Pool("op_attribute")
        self.constraints = Pool("op_constraint")

    def signature(self, schema: Any, is_runtime_only: bool) -> str:
        variables = [c.type_param_str for c in schema.type_constraints]
        constraints = [
            braced(quoted(c.type_param_str, 12), allowed_masks(c.allowed_type_strs))
            for c in schema.type_constraints
        ]

        def formal(parameter: Any) -> str:
            variable = parameter.typeStr if is_runtime_only else parameter.type_str
            homogeneous = (
                parameter.isHomogeneous if is_runtime_only else parameter.is_homogeneous
            )
            if variable not in variables:
                variables.append(variable)
                constraints.append(
                    braced('""', allowed_masks([variable] if variable else []))
                )
            fields = [
                variables.index(variable),
                int(parameter.option),
                int(homogeneous),
            ]
            return braced(quoted(parameter.name, 33), *fields)

        inputs = [formal(parameter) for parameter in schema.inputs]
        outputs = [formal(parameter) for parameter in schema.outputs]
        attributes = [
            braced(quoted(name, 35), int(attribute.required), int(attribute.type))
            for name, attribute in sorted(schema.attributes.items())
        ]
        if len(attributes) > 64 or len(constraints) > 32:
            raise SystemExit(f"{schema.name} outgrows the limits in signature.h")

        arity = [
            schema.min_input,
            schema.max_input,
            schema.min_output,
            schema.max_output,
        ]
        fields = [
            quoted(schema.name, 36),
            DOMAINS[schema.domain],
            schema.since_version,
            *("OP_UNBOUNDED" if count == UNBOUNDED else count for count in arity),
            int(schema.deprecated),
            int(is_runtime_only),
            int(
                takes_any_attribute(
                    getattr(schema, "original", schema), is_runtime_only
                )
            ),
            0 if is_runtime_only else refused_output_counts(schema),
            *map(len, (inputs, outputs, attributes, constraints)),
            self.formals.add(inputs),
            self.formals.add(outputs),
            self.attributes.add(attributes),
            self.constraints.add(constraints),
        ]
        return braced(*fields) + ",\n"


def all_schemas() -> list[tuple[Any, bool]]:
    """Each schema, and whether only ONNX Runtime has it. For a name both have, ONNX decides."""
    standard = onnx.defs.get_all_schemas_with_history()
    names = {(schema.domain, schema.name) for schema in standard}
    schemas = [(schema, False) for schema in standard] + [
        (widened(schema), True)
        for schema in runtime.get_all_operator_schema()
        if (schema.domain, schema.name) not in names and not schema.deprecated
    ]
    order = list(DOMAINS)
    return sorted(
        schemas, key=lambda s: (order.index(s[0].domain), s[0].name, s[0].since_version)
    )


def main() -> None:
    onnxruntime.set_default_logger_severity(4)
    schemas = all_schemas()
    tables = Tables()
    rows = "".join(tables.signature(*entry) for entry in schemas)
    newest = {
        domain: last for domain, (_, last) in onnx.defs.C.schema_version_map().items()
    }
    for schema, _ in schemas:
        newest[schema.domain] = max(newest.get(schema.domain, 0), schema.since_version)
    domains = "".join(
        f'[{constant}] = {{"{name or "ai.onnx"}", {newest[name]}}},\n'
        for name, constant in DOMAINS.items()
    )
    parts = [
        (
            f"/* Generated by scripts/generate_signatures.py from onnx {onnx.__version__} and "
            f"onnxruntime {onnxruntime.__version__}, with ort_survey/additions.json. */\n"
        ),
        f"const int op_newest_ir_version = {onnx.IR_VERSION};\n",
        f'const char op_listed_runtime[] = "{onnxruntime.__version__.rsplit(".", 1)[0]}";\n',
        f"static const struct domain domains[] = {{\n{domains}}};\n",
        tables.formals.definition(),
        tables.attributes.definition(),
        tables.constraints.definition(),
        f"const struct op_signature op_signatures[] = {{\n{rows}}};\n",
    ]
    text = "\n".join(parts)
    if sys.argv[1:] != ["--check"]:
        OUTPUT.write_text(text)
    elif text != OUTPUT.read_text():
        raise SystemExit(f"{OUTPUT} is out of date: run {sys.argv[0]}")


if __name__ == "__main__":
    main()
