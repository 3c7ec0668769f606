"""Typed views of the JSON's objects. An attribute is the key of that name."""

from __future__ import annotations

import functools
import typing
from typing import TYPE_CHECKING, Any, Literal

Size = int | str | None  # A number, an expression, or unknown.
Amount = int | str


@functools.cache
def _types_of(record: type) -> dict[str, Any]:
    return typing.get_type_hints(record)


def _typed(value: Any, kind: Any) -> Any:
    """An absent key is False, 0, an empty list or None, as its type allows."""
    if typing.get_origin(kind) is list:
        return [_typed(item, typing.get_args(kind)[0]) for item in value or ()]
    if value is None:
        return kind() if kind in (bool, int) else None
    if isinstance(value, dict):
        for option in typing.get_args(kind) or (kind,):
            if isinstance(option, type) and issubclass(option, Record):
                return option(value)
    return float(value) if kind == float | None else value


class Record:
    """Keys that are not declared can be read too, as plain JSON."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def to_dict(self) -> dict[str, Any]:
        """The JSON object."""
        return self._data

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._data == other._data

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self._data.items())})"

    if not TYPE_CHECKING:

        def __getattr__(self, key):
            types = _types_of(type(self))
            if key.startswith("_") or (key not in types and key not in self._data):
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {key!r}")
            value = self.__dict__[key] = _typed(self._data.get(key), types.get(key))
            return value

        def __dir__(self):
            return {*super().__dir__(), *_types_of(type(self)), *self._data}


class Node(Record):
    name: str
    op: str
    index: int
    graph: str


class Source(Record):
    """The Python line that made a node."""

    file: str
    line: int
    module: str | None
    code: str | None


class Range(Record):
    """A place in a text model."""

    line: int
    column: int
    end_line: int
    end_column: int


class Diagnostic(Record):
    rule: str
    severity: Literal["error", "warning", "note"]
    message: str
    help: str | None
    notes: list[str]
    node: Node | None
    called_from: list[Node]
    tensors: list[str]
    fixable: bool
    unsafe_fix: bool
    fingerprint: str
    source: Source | None
    range: Range | None

    def __repr__(self) -> str:
        return f"<{self.severity}[{self.rule}]: {repr(self.message)[1:-1]}>"


class Tensor(Record):
    name: str
    dtype: str | None
    shape: list[Size] | None
    op: str | None
    origin: Literal["input", "initializer"] | None
    output: bool
    declared: str | None
    range: list[int] | None
    source: Source | None
    kind: str | None
    length: Size
    element: Tensor | None


class Subgraph(Record):
    graph: str
    tensors: list[Tensor]


class Symbol(Record):
    name: str
    label: str | None
    expr: str | None
    data_dependent: bool
    lowest: Size
    highest: Size


class Stretch(Record):
    min: int
    max: int | None
    period: int | None
    residues: list[int]


class Dimension(Record):
    """Which sizes a dynamic dimension may have."""

    name: str
    rule: str | None
    exactly: str | None
    allowed: list[Stretch]
    multiple_of: int | None
    multiple_from: int | None
    because: list[str]
    constrained: bool
    zero: bool | None


class Constraint(Record):
    expr: str
    rule: str | None
    because: list[str]


class Opset(Record):
    domain: str
    version: int


class Operator(Record):
    op: str
    domain: str
    count: int
    local: bool


class Parameters(Record):
    tensors: int
    elements: int
    bytes: int
    dtype: str | None
    by_type: list[Parameters]


class Cost(Record):
    """Of a node, an operator, a module or the whole model."""

    name: str | None
    op: str | None
    nodes: int | None
    macs: Amount
    macs_share: float | None
    element_ops: Amount
    parameters: Amount
    parameter_bytes: Amount
    activation_bytes: Amount
    partial: bool


class Peak(Record):
    bytes: Amount
    exact: bool
    node: Node | None


class Difference(Record):
    section: str
    change: Literal["added", "removed", "changed"]
    name: str
    op: str | None
    graph: str | None
    what: str | None
    before: str | None
    after: str | None
    elements: int | None
    changed: int | None
    largest: float | None
    largest_at: list[int] | None
    relative: float | None
    new_nans: int
    new_infinities: int


class Change(Record):
    repair: str
    message: str
    assumed: str | None


class Rule(Record):
    rule: str
    group: str
    severity: Literal["error", "warning", "note"]
    summary: str
    why: str
    help: str
    example: str | None
