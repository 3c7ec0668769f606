"""What the newest release adds to the schemas of the installed package."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

PATH = Path(__file__).with_name("additions.json")
OPTIONAL = 1


@cache
def additions() -> dict[str, dict[str, Any]]:
    return dict(json.loads(PATH.read_text()))


def key(schema: Any) -> str:
    return f"{schema.domain or 'ai.onnx'} {schema.name}"


def copy(source: Any, **changes: Any) -> SimpleNamespace:
    fields = {
        name: getattr(source, name) for name in dir(source) if not name.startswith("_")
    }
    return SimpleNamespace(**fields | changes)


def widened_formals(
    formals: list[Any], noun: str, most: int, optional: list[int]
) -> list[Any]:
    """A load tells how many there are, and not the names or types of the new ones."""
    known = [
        copy(f, option=OPTIONAL) if slot in optional else f
        for slot, f in enumerate(formals)
    ]
    return known + [
        SimpleNamespace(
            name=f"{noun}_{slot}", typeStr="", option=OPTIONAL, isHomogeneous=False
        )
        for slot in range(len(formals), most)
    ]


def widened(schema: Any) -> Any:
    """One of ONNX Runtime's schemas, as loose as it is in either release."""
    added = additions().get(key(schema))
    if not added:
        return schema
    attributes = {
        name: copy(a, required=False)
        if name in added.get("optional_attributes", [])
        else a
        for name, a in schema.attributes.items()
    } | {
        name: SimpleNamespace(type=kind, required=False)
        for name, kind in added.get("attributes", {}).items()
    }
    constraints = [
        copy(
            c,
            allowed_type_strs=c.allowed_type_strs
            + added.get("types", {}).get(c.type_param_str, []),
        )
        for c in schema.type_constraints
    ]
    return copy(
        schema,
        **added.get("counts", {}),
        original=schema,
        attributes=attributes,
        type_constraints=constraints,
        inputs=widened_formals(
            schema.inputs,
            "input",
            added.get("counts", {}).get("max_input", 0),
            added.get("optional_inputs", []),
        ),
        outputs=widened_formals(
            schema.outputs, "output", added.get("counts", {}).get("max_output", 0), []
        ),
    )
