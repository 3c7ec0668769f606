"""The extent of every tensor over a user's samples."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._models import Model, Path
from .._records import Record
from ._graph import Array, Graph
from ._places import MOST_SHOWN, Place, counted
from ._progress import Progress
from ._runner import Runner
from ._samples import Samples, each_sample, feed_for, random_samples

FORMAT = 1
CHUNK = 1 << 20  # Elements looked at in one go, which bounds numpy's temporaries.
_LARGEST_HALF = 65504


class Sighting(Place):
    sample: int


class Observation(Record):
    """Pass it, or the file that it saves, as `ranges` to `check`, `shapes` or `fix`."""

    fingerprint: str
    samples: int
    tensors: dict[str, dict[str, Any]]
    first_nan: Sighting | None
    first_infinity: Sighting | None
    largest: list[Place]

    def save(self, path: Path) -> None:
        """Replaces the file whole or not at all."""
        target = os.path.realpath(path)
        temporary = f"{target}.{os.getpid()}.tmp"
        if os.path.exists(target) and not os.path.isfile(target):
            raise OSError(f"{os.fspath(path)} is not a regular file")
        try:
            with open(temporary, "x", encoding="ascii") as file:
                json.dump(self._data, file, allow_nan=False)
            if os.path.exists(target):
                shutil.copymode(target, temporary)
            os.replace(temporary, target)
        finally:
            if os.path.exists(temporary):
                os.remove(temporary)

    def __repr__(self) -> str:
        lines = []
        for title, seen in (("First NaN", self.first_nan), ("First infinity", self.first_infinity)):
            if seen:
                lines += [title, *seen.lines(f"in sample {seen.sample}"), ""]
        if self.largest:
            lines.append("Largest floats")
            for place in self.largest:
                extent = self.tensors[place.tensor]
                beyond = ", beyond float16" if _magnitude(extent) > _LARGEST_HALF else ""
                lines += place.lines(f"{extent['min']:.4g} to {extent['max']:.4g}{beyond}")
            lines.append("")
        n_nan = sum("nan" in extent for extent in self.tensors.values())
        outcome = f"NaN in {n_nan:,}" if n_nan else "no NaN"
        return "\n".join(
            [
                *lines,
                f"{counted(len(self.tensors), 'tensor')} over {counted(self.samples, 'sample')}; {outcome}.",
            ]
        )


def _magnitude(extent: dict[str, Any]) -> float:
    return float(max(-extent["min"], extent["max"]))


def _widen_by_floats(extent: dict[str, Any], values: Array, sample: int) -> None:
    values = values.astype(np.float32) if values.itemsize < 4 else values
    if not np.isfinite([values.min(), values.max()]).all():
        for key, test in (
            ("nan", np.isnan),
            ("positive_infinity", np.isposinf),
            ("negative_infinity", np.isneginf),
        ):
            if test(values).any():
                extent[key] = True
        if "nan" in extent:
            extent.setdefault("first_nan_sample", sample)
        values = values[np.isfinite(values)]
    if not values.size:
        return
    _widen(extent, float(values.min()), float(values.max()))
    magnitudes = np.abs(values)
    if not magnitudes.min():
        extent["zero"] = True
        magnitudes = magnitudes[magnitudes > 0]
    if magnitudes.size:
        extent["smallest"] = min(extent.get("smallest", np.inf), float(magnitudes.min()))


def _widen(extent: dict[str, Any], lowest: float, highest: float) -> None:
    extent["min"] = min(extent.get("min", lowest), lowest)
    extent["max"] = max(extent.get("max", highest), highest)


def _record(extent: dict[str, Any], array: Array, sample: int) -> None:
    flat = array.reshape(-1)
    for start in range(0, flat.size, CHUNK):
        values = flat[start : start + CHUNK]
        if values.dtype.kind == "f":
            _widen_by_floats(extent, values, sample)
        else:
            _widen(extent, int(values.min()), int(values.max()))


def _largest(graph: Graph, tensors: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Of those with the same magnitude, which mostly pass it along, only the first."""
    by_magnitude: dict[float, str] = {}
    for name, extent in tensors.items():
        if "smallest" in extent:
            by_magnitude.setdefault(_magnitude(extent), name)
    return [
        graph.describe(by_magnitude[size])
        for size in sorted(by_magnitude, reverse=True)[:MOST_SHOWN]
    ]


def observe(
    model: Model,
    samples: Samples | None = None,
    *,
    path: Path | None = None,
    providers: Sequence[Any] | None = None,
    progress: bool | None = None,
) -> Observation:
    """Runs the model in ONNX Runtime, and records each tensor's extent and first NaN.

    `samples` is an iterable of feeds, which is read once; without it they are random.
    """
    graph = Graph(model, path)
    runner = Runner(graph, providers)
    feeds = random_samples(graph.model) if samples is None else each_sample(samples)
    tensors: dict[str, dict[str, Any]] = {}
    result: dict[str, Any] = {"format": FORMAT, "fingerprint": graph.info.fingerprint, "samples": 0}
    with Progress("observe", feeds, len(graph.producers), progress) as bar:
        for index, sample in enumerate(feeds):
            bar.show(index, 0)
            for step, (name, array) in enumerate(runner.run(feed_for(graph, sample))):
                if not isinstance(array, np.ndarray) or array.dtype.kind not in "fiub":
                    continue
                extent = tensors.setdefault(name, {})
                _record(extent, array, index)
                # Masks hold negative infinities on purpose.
                for key, flag in (("first_nan", "nan"), ("first_infinity", "positive_infinity")):
                    if flag in extent and key not in result:
                        result[key] = {**graph.describe(name), "sample": index}
                bar.show(index, step)
            result["samples"] += 1
    if not result["samples"]:
        raise ValueError("there are no samples")
    return Observation({**result, "largest": _largest(graph, tensors), "tensors": tensors})
