"""The library's methods. Keywords are the socket's parameters, and go to it as they are."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar

from ._library import Handle, encode
from ._models import Bytes, Given, Model, Path, given
from ._records import Rule
from ._results import Diff, Fixed, Info, Profile, Question, Report, Result, Shapes, Sizes

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .runtime import Observation

R = TypeVar("R", bound=Result)
Names = str | Iterable[str]

_LISTS = ("targets", "select", "ignore", "tensors", "expose", "inputs", "outputs")


class Options(TypedDict, total=False):
    # Where a model in memory is taken to lie: its name, configuration and external data.
    path: Path | None
    external_data: Mapping[str, Bytes] | None  # In place of files, by location.
    config: Path | Mapping[str, Any] | bool | None
    input_shapes: Mapping[str, Sequence[int | str]] | None
    dims: Mapping[str, int | Sequence[int]] | None
    input_ranges: Mapping[str, Sequence[float]] | None
    ranges: Observation | Path | Mapping[str, Any] | None
    targets: Names | None
    select: Names | None
    ignore: Names | None
    skip_weights: bool | None


class ShapesOptions(Options, total=False):
    tensors: Names | None
    values: bool
    sources: bool


class FixOptions(Options, total=False):
    output: Path | None
    in_place: bool
    dry_run: bool
    keep_external: bool
    unsafe: bool
    simplify: bool
    fp16: bool
    opset: int | None
    inputs: Names | None
    outputs: Names | None
    expose: Names | None
    rename: Mapping[str, str] | None
    metadata: Mapping[str, str] | None
    infer_shapes: bool
    name_nodes: bool
    safe_names: bool
    strip_docs: bool


def _take_model(model: Model, options: dict[str, Any], default: str = "<model>") -> Given:
    if isinstance(model, str) and not options:
        return Given(model, {})
    return given(model, options.pop("path", None), options.pop("external_data", None), default)


def _ask(handle: Handle, kind: type[R], method: str, model: Given, options: dict[str, Any]) -> R:
    for key, value in options.items():
        if isinstance(value, str) and key in _LISTS:
            options[key] = [value]
    by = options.pop("by", None) if kind is Profile else None
    params = encode(options) if options else None
    handle.hold(model.buffers)
    answer = handle.call(method, model.path, params)
    is_quoted = model.path in model.buffers and b'"range":{' in answer
    texts = {model.path: bytes(model.buffers[model.path])} if is_quoted else {}
    return kind(Question(method, model.path, params, texts, by), answer)


def _run(kind: type[R], method: str, model: Model, keywords: Mapping[str, Any]) -> R:
    options = dict(keywords)
    with Handle.take() as handle:
        return _ask(handle, kind, method, _take_model(model, options), options)


def check(model: Model, **options: Unpack[Options]) -> Report:
    """Every fault in the model, with its cause and remedy. A broken model is a report, not an exception."""
    return _run(Report, "check", model, options)


def shapes(model: Model, **options: Unpack[ShapesOptions]) -> Shapes:
    """The type and shape of every tensor."""
    return _run(Shapes, "shapes", model, options)


def sizes(model: Model, **options: Unpack[Options]) -> Sizes:
    """Which input sizes the model accepts."""
    return _run(Sizes, "sizes", model, options)


def info(model: Model, **options: Unpack[Options]) -> Info:
    """The model's versions, interface, operators and parameters."""
    return _run(Info, "info", model, options)


def profile(
    model: Model,
    *,
    by: Literal["node", "op", "module"] | None = None,
    top: int | None = None,
    depth: int | None = None,
    example: bool = True,
    **options: Unpack[Options],
) -> Profile:
    """Multiply-accumulates, parameters and memory.

    `by` gives one table in full, in place of the overview. A dynamic model is counted at sizes that
    work; with `example=False`, amounts are expressions.
    """
    view = {None: {"top": 10, "depth": 2}, "node": {}}.get(by, {"top": 0})
    chosen = {
        key: value for key, value in {"top": top, "depth": depth}.items() if value is not None
    }
    return _run(
        Profile, "profile", model, {**options, "by": by, "example": example, **view, **chosen}
    )


def diff(first: Model, second: Model, **options: Unpack[Options]) -> Diff:
    """What differs in the interface, the opsets, the nodes and the weights."""
    params: dict[str, Any] = dict(options)
    a, b = _take_model(first, params, "<first>"), given(second, default="<second>")
    if b.path in a.buffers:
        raise ValueError(f"both models are named {b.path!r}")
    a.buffers.update(b.buffers)
    with Handle.take() as handle:
        return _ask(handle, Diff, "diff", a, {**params, "other": b.path})


def fix(model: Model, **options: Unpack[FixOptions]) -> Fixed:
    """A repaired or converted copy, in the result's `model`. With `output`, it is written there."""
    params: dict[str, Any] = dict(options)
    source = _take_model(model, params)
    with Handle.take() as handle:
        result = _ask(handle, Fixed, "fix", source, params)
        if data := handle.output():
            result._model = source.proto_type.FromString(data) if source.proto_type else bytes(data)
        elif not params.get("dry_run"):
            result._model = result.output
    return result


def rules() -> list[Rule]:
    """Every rule, by name."""
    with Handle.take() as handle:
        return [Rule(rule) for rule in json.loads(handle.call("rules", "", None))["rules"]]


def explain(rule: str) -> str:
    """What a rule finds and why, with an example and the remedy."""
    with Handle.take() as handle:
        return handle.text(
            "explain", "", None, handle.call("explain", "", encode({"rule": rule})), None
        )
