"""Times onnxlint.check against onnx's check_model(full_check=True), both warm, in one process.

    python scripts/benchmark_python.py MODEL_OR_DIRECTORY...

It needs onnx and an installed onnxlint. Each figure is the best of several runs.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import onnx
import onnxlint

FORMS = ("path", "bytes", "ModelProto")


def best_time(run: Callable[[Any], object], model: object, budget: float) -> float:
    times: list[float] = []
    while len(times) < 3 or (sum(times) < budget and len(times) < 200):
        start = time.perf_counter()
        run(model)
        times.append(time.perf_counter() - start)
    return min(times)


def check_with_onnx(model: Any) -> None:
    onnx.checker.check_model(model, full_check=True)


def check_with_onnxlint(model: Any) -> bool:
    return bool(onnxlint.check(model).ok)


def forms_of(path: Path) -> Iterator[object]:
    yield str(path)
    model = onnx.load(path)
    yield model.SerializeToString()
    yield model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=0.05, help="for each figure")
    options = parser.parse_args()
    files = [
        file
        for path in options.paths
        for file in (sorted(path.rglob("*.onnx")) if path.is_dir() else [path])
    ]

    ratios: dict[str, list[tuple[float, Path]]] = {form: [] for form in FORMS}
    for file in files:
        cells = []
        try:
            for form, model in zip(FORMS, forms_of(file)):
                theirs = best_time(check_with_onnx, model, options.seconds)
                ours = best_time(check_with_onnxlint, model, options.seconds)
                ratios[form].append((theirs / ours, file))
                cells.append(f"{form} {ours * 1e3:8.3f} ms {theirs / ours:6.1f}x")
        except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
            cells.append("onnx refuses it")
        print(*cells, file, sep="  ", flush=True)

    for form, found in ratios.items():
        if found:
            median = statistics.median(ratio for ratio, _ in found)
            least, file = min(found)
            n_slower = sum(ratio < 1 for ratio, _ in found)
            print(
                f"{form}: {len(found)} models, median {median:.1f}x, "
                f"slower on {n_slower}, least {least:.1f}x ({file})"
            )


if __name__ == "__main__":
    main()
