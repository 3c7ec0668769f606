"""Checks, describes, compares and repairs ONNX models.

    report = onnxlint.check(model)
    print(report)
    report.raise_for_errors()

A model is a path, bytes, a binary file, an `onnx.ModelProto`, or what `torch.onnx.export` returns.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from ._errors import LimitError, ModelError
from ._library import version
from ._methods import check, diff, explain, fix, info, profile, rules, shapes, sizes
from ._records import Change, Diagnostic, Node, Rule, Source, Tensor
from ._results import Diff, Fixed, Info, Profile, Report, Shapes, Sizes

__version__ = version()
__all__ = [
    "Change",
    "Diagnostic",
    "Diff",
    "Fixed",
    "Info",
    "LimitError",
    "ModelError",
    "Node",
    "Profile",
    "Report",
    "Rule",
    "Shapes",
    "Sizes",
    "Source",
    "Tensor",
    "check",
    "diff",
    "explain",
    "fix",
    "info",
    "profile",
    "rules",
    "shapes",
    "sizes",
]

if TYPE_CHECKING:
    from . import checker as checker
    from . import shape_inference as shape_inference
    from .runtime import Comparison as Comparison
    from .runtime import Observation as Observation
    from .runtime import compare as compare
    from .runtime import observe as observe
    from .runtime import random_samples as random_samples
else:

    def __getattr__(name):
        # These import onnx, which takes far longer than most checks.
        if name in ("checker", "shape_inference"):
            return importlib.import_module(f".{name}", __name__)
        if name in ("Comparison", "Observation", "compare", "observe", "random_samples"):
            return getattr(importlib.import_module(".runtime", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
