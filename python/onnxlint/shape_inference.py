"""In place of onnx.shape_inference, and it needs onnx. Whatever is not defined here is onnx's own."""

from __future__ import annotations

import os
from typing import Any

import onnx

from ._methods import check, fix
from ._models import Model, Path, unwrapped
from ._results import Fixed
from .checker import InferenceError, _rules_of

__all__ = ["InferenceError", "infer_shapes", "infer_shapes_path"]


def _declare_shapes(model: Model, check_type: bool, strict_mode: bool, **place: Any) -> Fixed:
    __tracebackhide__ = True
    if strict_mode:
        wanted = sorted(
            _rules_of("shapes", "types") - (set() if check_type else {"type-not-allowed"})
        )
        report = check(model, config=False, skip_weights=True, select=wanted)
        if any(found.severity == "error" and found.rule in wanted for found in report.diagnostics):
            raise InferenceError(str(report), report)

    result = fix(model, config=False, skip_weights=True, ignore=["*"], infer_shapes=True, **place)
    if result.refused or result.damaged:
        raise InferenceError(str(result), result)
    return result


def infer_shapes(
    model: Model, check_type: bool = False, strict_mode: bool = False, data_prop: bool = False
) -> onnx.ModelProto:
    """A copy with the type and shape of each tensor in value_info. Values are always propagated.

    A size that follows a dynamic input has its expression as dim_param.
    """
    __tracebackhide__ = True
    inferred = _declare_shapes(unwrapped(model), check_type, strict_mode, keep_external=True).model
    return onnx.load_model_from_string(inferred) if isinstance(inferred, bytes) else inferred


def infer_shapes_path(
    model_path: Path,
    output_path: Path = "",
    check_type: bool = False,
    strict_mode: bool = False,
    data_prop: bool = False,
) -> None:
    """The same from file to file, for any size. Without `output_path`, the model is replaced."""
    __tracebackhide__ = True
    source, output = os.fspath(model_path), os.fspath(output_path)
    if not output or (os.path.exists(output) and os.path.samefile(source, output)):
        _declare_shapes(source, check_type, strict_mode, in_place=True)
    else:
        _declare_shapes(source, check_type, strict_mode, output=output)


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(onnx.shape_inference, name)
