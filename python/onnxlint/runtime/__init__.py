"""What only a run can tell. This needs ONNX Runtime, onnx and numpy."""

import importlib.util

if _missing := [
    name for name in ("onnxruntime", "onnx", "numpy") if not importlib.util.find_spec(name)
]:
    raise ImportError(
        f"observe and compare run the model, which needs {' and '.join(_missing)}: pip install {' '.join(_missing)}"
    )

from ._compare import compare
from ._comparison import Comparison, Parting
from ._observe import Observation, observe
from ._samples import load_samples, random_samples

__all__ = [
    "Comparison",
    "Observation",
    "Parting",
    "compare",
    "load_samples",
    "observe",
    "random_samples",
]
