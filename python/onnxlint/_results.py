"""What the methods return: a record that prints as the client does."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ._errors import ModelError
from ._library import Buffers, Handle, encode
from ._records import (
    Change,
    Constraint,
    Cost,
    Diagnostic,
    Difference,
    Dimension,
    Operator,
    Opset,
    Parameters,
    Peak,
    Record,
    Subgraph,
    Symbol,
    Tensor,
)

_decoder = json.JSONDecoder()

_STYLES = {
    "1": "font-weight:bold",
    "2": "opacity:.6",
    "1;31": "font-weight:bold;color:#d73a49",
    "1;32": "font-weight:bold;color:#22863a",
    "1;33": "font-weight:bold;color:#b08800",
    "1;36": "font-weight:bold;color:#0598bc",
}


class Question(NamedTuple):
    """What the library needs to print a result again."""

    method: str
    path: str
    params: bytes | None
    texts: Buffers  # A text model that was in memory, to quote its lines.
    by: str | None = None


class Result(Record):
    errors: int
    warnings: int
    notes: int
    diagnostics: list[Diagnostic]
    damaged: bool

    def __init__(self, question: Question, answer: bytes) -> None:
        self._question, self._answer = question, answer

    @functools.cached_property
    def _data(self) -> dict[str, Any]:  # type: ignore[override]
        """Decoding a long list takes longer than the analysis, and printing does not need it."""
        data: dict[str, Any] = _decoder.raw_decode(self._answer.decode())[0]
        return data

    @property
    def ok(self) -> bool:
        """Whether the model has no error. It may have warnings."""
        return not self._data.get("errors")

    def __bool__(self) -> bool:
        """As `ok`, so that `assert onnxlint.check(model)` cannot pass by accident."""
        return self.ok

    def raise_for_errors(self) -> None:
        """Raises ModelError unless `ok`."""
        __tracebackhide__ = True
        if not self.ok:
            raise ModelError(str(self), self)

    def text(self, *, colour: bool = False, all: bool = False, format: str | None = None) -> str:
        """What the client prints. With `all`, repeats are not folded."""
        method, path, params, texts, by = self._question
        options = encode({"colour": colour, "all": all, "format": format, "by": by})
        with Handle.take() as handle:
            handle.hold(texts)
            return handle.text(method, path, params, self._answer, options).rstrip("\n")

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        import html

        def span(match: re.Match[str]) -> str:
            return f'<span style="{_STYLES.get(match[1], "")}">{match[2]}</span>'

        body = re.sub(r"\x1b\[([\d;]+)m(.*?)\x1b\[0m", span, html.escape(self.text(colour=True)))
        return (
            f'<pre class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap">{body}</pre>'
        )


class Report(Result):
    path: str
    config: dict[str, Any] | None
    foreign_config: str | None

    @property
    def ok(self) -> bool:
        """Whether the model has no error. A pass is told without decoding the warnings."""
        return b'"errors":0,' in self._answer or super().ok


class Shapes(Result):
    """`shapes["logits"]` is the main graph's tensor of that name."""

    inputs: list[Tensor]
    tensors: list[Tensor]
    symbols: list[Symbol]
    subgraphs: list[Subgraph]
    counts: dict[str, int]

    def __getitem__(self, name: str) -> Tensor:
        if "_by_name" not in self.__dict__:
            self._by_name = {tensor.name: tensor for tensor in self.tensors}
        return self._by_name[name]

    def __iter__(self) -> Iterator[Tensor]:
        return iter(self.tensors)

    def __contains__(self, name: str) -> bool:
        return any(tensor.name == name for tensor in self.tensors)


class Sizes(Result):
    complete: bool
    incomplete_at: str | None
    satisfiable: bool
    inputs: list[Tensor]
    symbols: list[Dimension]
    constraints: list[Constraint]
    conflict: list[Constraint]
    example: dict[str, list[int]] | None


class Info(Result):
    bytes: int
    ir_version: int
    producer: str | None
    producer_version: str | None
    fingerprint: str
    opsets: list[Opset]
    oldest_onnxruntime: str | None
    metadata: list[dict[str, str]]
    inputs: list[Tensor]
    inputs_with_initializers: list[Tensor]
    outputs: list[Tensor]
    symbols: list[Symbol]
    nodes: int
    subgraphs: int
    functions: int
    operators: list[Operator]
    parameters: Parameters
    external_files: list[dict[str, Any]]


class Profile(Result):
    inputs: list[Tensor]
    symbols: list[Symbol]
    total: Cost
    peak: Peak
    nodes: list[Cost]
    operators: list[Cost]
    modules: list[Cost]
    uncounted: list[dict[str, Any]]


class Diff(Result):
    changes: list[Difference]
    tensors: dict[str, int]
    failure: str | None

    @property
    def ok(self) -> bool:
        """Whether the models are the same, and could be compared in full."""
        return not self._data["changes"] and "failure" not in self._data

    def text(self, *, colour: bool = False, all: bool = False, format: str | None = None) -> str:
        lines = [
            super().text(colour=colour, all=all, format=format),
            repr(self.failure or "")[1:-1],
        ]
        return "\n".join(filter(None, lines)) or "The models are the same."


class Fixed(Result):
    """`diagnostics` are what is left or, if `refused`, why there is no result."""

    output: str | None
    written: bool
    refused: bool
    refused_by: str | None
    changes: list[Change]

    _model: Any = None

    @property
    def ok(self) -> bool:
        """Whether there is a result, and it has no error."""
        return super().ok and not self.refused

    @property
    def model(self) -> Any:
        """The result: a ModelProto if one went in, the path if it was written, and otherwise bytes."""
        __tracebackhide__ = True
        if self.refused or self.damaged:
            raise ModelError(str(self), self)
        if self._model is None:
            raise ValueError("a dry run makes no model")
        return self._model
