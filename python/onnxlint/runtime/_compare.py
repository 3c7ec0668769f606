"""Where the tensors of two models part, on the same samples."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._models import Model
from ._comparison import Comparison
from ._graph import Array, Graph
from ._matching import Value, match, paired_names, values_of
from ._observe import CHUNK
from ._progress import Progress
from ._runner import Runner
from ._samples import Samples, each_sample, feed_for, random_samples

_FLOAT_TOLERANCE, _HALF_TOLERANCE, _QUANTISED_TOLERANCE = 1e-3, 2e-2, 0.2
# A mask says "never" with a huge negative number, and a conversion may put another in its place.
_MASK, _CONVERTED_MASK = -1e9, -1e4


@dataclass
class _Tally:
    error: float = 0  # In the worst sample.
    largest: float = 0
    new_nans: int = 0
    new_infinities: int = 0
    lost_nans_or_infinities: int = 0
    shapes: list[list[int]] | None = None

    @property
    def gravity(self) -> float:
        is_broken = (
            self.shapes or self.new_nans or self.new_infinities or self.lost_nans_or_infinities
        )
        return math.inf if is_broken else self.error

    def _finite_parts(self, a: Array, b: Array) -> tuple[Array, Array]:
        kept = ~((a <= _MASK) & (b <= _CONVERTED_MASK))
        finite = np.isfinite(a), np.isfinite(b)
        self.new_nans += int(np.count_nonzero(np.isnan(b) & ~np.isnan(a)))
        self.new_infinities += int(np.count_nonzero(kept & np.isinf(b) & (a != b)))
        self.lost_nans_or_infinities += int(np.count_nonzero(kept & ~finite[0] & finite[1]))
        kept &= finite[0] & finite[1]
        return (a, b) if kept.all() else (a[kept], b[kept])

    def add(self, first: Array, second: Array) -> None:
        if first.shape != second.shape:
            self.shapes = [list(first.shape), list(second.shape)]
            return
        is_exact = first.dtype.kind != "f" and second.dtype.kind != "f"
        first, second = first.reshape(-1), second.reshape(-1)
        apart = norm_a = norm_b = 0.0
        for start in range(0, first.size, CHUNK):
            a, b = (array[start : start + CHUNK].astype(np.float64) for array in (first, second))
            a, b = (a, b) if is_exact else self._finite_parts(a, b)
            difference = np.abs(a - b)
            self.largest = max(self.largest, float(difference.max(initial=0)))
            apart += np.count_nonzero(difference) if is_exact else float(difference @ difference)
            norm_a, norm_b = norm_a + float(a @ a), norm_b + float(b @ b)
        if apart:
            error = apart / first.size if is_exact else math.sqrt(apart / (norm_a or norm_b))
            self.error = max(self.error, error if math.isfinite(error) else 1)


def _numbers(value: Any) -> Array:
    """A sequence or a map as its elements in a row, and strings as their hashes."""
    if isinstance(value, np.ndarray):
        return np.vectorize(hash, [np.int64])(value) if value.dtype.kind in "OU" else value
    if isinstance(value, dict):
        return np.array([value[key] for key in sorted(value)])
    parts = [_numbers(item).reshape(-1) for item in value or ()]
    return np.concatenate(parts) if parts else np.empty(0)


def _in_step(
    runs: tuple[Iterator[tuple[str, Any]], Iterator[tuple[str, Any]]],
    partners: Mapping[Value, Value],
) -> Iterator[tuple[Value, Array, Array]]:
    """Each value of the second model with both arrays. The run that is behind goes on, so that few wait."""
    wanted = (
        {other.read_at: value for value, other in partners.items()},
        {value.read_at: value for value in partners},
    )
    waiting: tuple[dict[Value, Array], dict[Value, Array]] = {}, {}
    going = [0, 1]
    while going:
        side = min(going, key=lambda side: len(waiting[side]))
        item = next(runs[side], None)
        if item is None:
            going.remove(side)
        elif value := wanted[side].get(item[0]):
            waiting[side][value] = _numbers(item[1])
            if value in waiting[1 - side]:
                yield (
                    value,
                    partners[value].real(waiting[0].pop(value)),
                    value.real(waiting[1].pop(value)),
                )


def _default_tolerance(graphs: Sequence[Graph]) -> float:
    ops = {node.op_type for graph in graphs for node in graph.nodes}
    if any(
        op.startswith("QLinear") or op.endswith(("Integer", "NBits")) or "uantize" in op
        for op in ops
    ):
        return _QUANTISED_TOLERANCE
    is_half = any(
        tensor.dtype in ("float16", "bfloat16")
        for graph in graphs
        for tensor in graph.shapes.tensors
    )
    return _HALF_TOLERANCE if is_half else _FLOAT_TOLERANCE


@dataclass
class _Verdict:
    """Follows each output that differs back to where that began."""

    _graph: Graph
    _partners: dict[Value, Value]
    _tallies: dict[Value, _Tally]
    _tolerance: float

    def before(self, value: Value) -> list[Value]:
        """The nearest compared values that lead to it."""
        seen, stack = {}, list(value.sources)
        while stack:
            if (source := stack.pop()) not in seen:
                seen[source] = True
                stack += [] if source in self._tallies else source.sources
        return [source for source in seen if source in self._tallies]

    def _gravity_before(self, value: Value) -> float:
        return max((self._tallies[source].gravity for source in self.before(value)), default=0)

    def _parts(self, value: Value) -> bool:
        return self._tallies[value].gravity > self._tolerance

    def describe(self, value: Value) -> dict[str, Any]:
        found = {key: item for key, item in vars(self._tallies[value]).items() if item is not None}
        other = (
            value.read_at
            if self._partners[value].names[0] not in value.names
            else self._partners[value].names[0]
        )
        return {
            **self._graph.describe(self._partners[value].names[0]),
            "other": other,
            "agrees": not self._parts(value),
            **found,
        }

    def trace(self, outputs: Iterable[Value]) -> dict[str, Any]:
        reached, stack = set(), list(outputs)
        while stack:
            if (value := stack.pop()) not in reached and self._parts(value):
                reached.add(value)
                stack += self.before(value)
        before = {value: self._gravity_before(value) for value in self._tallies if value in reached}
        rises = {
            value: self._tallies[value].gravity - error
            for value, error in before.items()
            if error < math.inf
        }

        def described(value: Value) -> dict[str, Any]:
            return {**self.describe(value), "error_before": before[value]}

        first = [described(value) for value, error in before.items() if error <= self._tolerance]
        return {
            "first": first,
            **({"steepest": described(max(rises, key=rises.__getitem__))} if rises else {}),
        }


def compare(
    first: Model,
    second: Model,
    samples: Samples | None = None,
    *,
    tolerance: float | None = None,
    providers: Sequence[Any] | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Runs both models in ONNX Runtime, and names the first tensors at which they part.

    `tolerance` is a relative error: by default 0.001, or 0.02 with float16, or 0.2 with quantisation.
    """
    a, b = Graph(first), Graph(second)
    inputs = list(
        paired_names([item.name for item in a.info.inputs], [item.name for item in b.info.inputs])
    )
    outputs = list(paired_names(a.outputs, b.outputs))
    a_values, b_values = values_of(a), values_of(b)
    partners = match(a_values, b_values, outputs + inputs)
    feeds = random_samples(a.model) if samples is None else each_sample(samples)
    runners = Runner(a, providers), Runner(b, providers)
    tallies: dict[Value, _Tally] = {}
    n_samples = 0
    with Progress("compare", feeds, len(partners), progress) as bar, np.errstate(all="ignore"):
        for n_samples, sample in enumerate(feeds, 1):
            bar.show(n_samples - 1, 0)
            feed = feed_for(a, sample)
            renamed = {
                **(sample if isinstance(sample, Mapping) else {}),
                **{theirs: feed[ours] for ours, theirs in inputs},
            }
            runs = runners[0].run(feed), runners[1].run(feed_for(b, renamed))
            for step, (value, x, y) in enumerate(_in_step(runs, partners)):
                tallies.setdefault(value, _Tally()).add(x, y)
                bar.show(n_samples - 1, step)
    if not n_samples:
        raise ValueError("there are no samples")

    compared = {
        ours: b_values[theirs] for ours, theirs in outputs if b_values.get(theirs) in tallies
    }
    # Within the graph, another shape means that a rewrite gave the name to something else.
    tallies = {
        value: tally
        for value, tally in tallies.items()
        if not tally.shapes or value in compared.values()
    }
    tolerance = _default_tolerance((a, b)) if tolerance is None else tolerance
    verdict = _Verdict(a, partners, tallies, tolerance)
    described = [
        {**verdict.describe(value), "tensor": name, "other": dict(outputs)[name]}
        for name, value in compared.items()
    ]
    missing = [name for name in a.outputs if name not in compared]
    return Comparison(
        {
            "ok": not missing and all(output["agrees"] for output in described),
            "samples": n_samples,
            "tolerance": tolerance,
            "matched": len(tallies),
            "unmatched": len(set(a_values.values())) - len(tallies),
            "outputs": described,
            "missing_outputs": missing,
            **verdict.trace(compared.values()),
        }
    )
