"""In place of onnx.checker. Whatever is not defined here is onnx's own."""

from __future__ import annotations

import functools
import importlib
import importlib.util
from typing import TYPE_CHECKING, Any

from ._errors import ModelError
from ._methods import check, info, rules
from ._models import Model, unwrapped
from ._results import Result

if TYPE_CHECKING or not importlib.util.find_spec("onnx"):
    _Validation = _Inference = Exception
else:
    from onnx.checker import ValidationError as _Validation
    from onnx.shape_inference import InferenceError as _Inference


class ValidationError(ModelError, _Validation):  # type: ignore[misc,valid-type]
    """Also an onnx.checker.ValidationError, if onnx is installed."""


class InferenceError(ValidationError, _Inference):  # type: ignore[misc,valid-type]
    """For shapes and types. Also an onnx.shape_inference.InferenceError."""


@functools.cache
def _rules_of(*groups: str) -> frozenset[str]:
    return frozenset(rule.rule for rule in rules() if rule.group in groups)


def _error_for(result: Result) -> ValidationError:
    of_inference = _rules_of("shapes", "types")
    is_inference = any(
        found.severity == "error" and found.rule in of_inference for found in result.diagnostics
    )
    return (InferenceError if is_inference else ValidationError)(str(result), result)


def _check_custom_operators(model: Any) -> None:
    """Only onnx knows which schemas the caller has registered with it."""
    import onnx

    for operator in info(model, config=False).operators:
        is_known = operator.local or operator.domain.startswith("ai.onnx")
        if not is_known and not onnx.defs.has(operator.op, operator.domain):
            raise ValidationError(
                f"no schema is registered for {operator.op!r} of the domain {operator.domain!r}"
            )


def check_model(
    model: Model,
    full_check: bool = False,
    skip_opset_compatibility_check: bool = False,
    check_custom_domain: bool = False,
) -> None:
    """Raises ValidationError, with every error in its message, unless the model is valid.

    Without `full_check` only the structure is judged; with it, shapes, types and weights too.
    No configuration applies.
    """
    __tracebackhide__ = True
    model = unwrapped(model)
    try:
        report = check(
            model,
            config=False,
            skip_weights=not full_check,
            select=None if full_check else sorted(_rules_of("structure")),
            ignore=["function-opset"] if skip_opset_compatibility_check else None,
        )
    except OSError as error:
        raise ValidationError(str(error)) from error
    if not report.ok:
        raise _error_for(report)
    if check_custom_domain:
        _check_custom_operators(model)


def __getattr__(name: str) -> Any:
    if name.startswith("_") or not importlib.util.find_spec("onnx"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("onnx.checker"), name)
