"""Feeds: the user's, from .npz files, or random."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .._methods import info, sizes
from .._models import Model, Path, unwrapped
from .._records import Tensor
from ._graph import FLOATS, Array, Graph, is_plain, numpy_type

# A mapping by input name, the inputs in their order, or the only input.
Sample = Mapping[str, Any] | Sequence[Any] | Array
Samples = Iterable[Sample] | Mapping[str, Any]


def each_sample(samples: Samples) -> Iterable[Sample]:
    return [samples] if isinstance(samples, Mapping) else samples


def _holds_numbers(tensor: Tensor) -> bool:
    return is_plain(tensor) and tensor.dtype != "string"


def _as_input(value: Any, tensor: Tensor) -> Any:
    if not _holds_numbers(tensor):
        return value
    array = np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
    with np.errstate(over="ignore", invalid="ignore"):
        converted = array.astype(numpy_type(tensor.dtype or ""), copy=False)
    if tensor.dtype not in FLOATS and not np.array_equal(converted, array):
        raise ValueError(
            f"input {tensor.name!r} is {tensor.dtype}, which cannot hold the sample's {array.dtype} values"
        )
    return converted


def feed_for(graph: Graph, sample: Sample) -> dict[str, Any]:
    """In the model's types. Keys that are no input, such as labels, are left out."""
    inputs = graph.info.inputs
    if not isinstance(sample, Mapping):
        values = sample if isinstance(sample, (list, tuple)) else [sample]
        if len(values) != len(inputs):
            raise ValueError(f"the model has {len(inputs)} inputs, and the sample {len(values)}")
        sample = {tensor.name: value for tensor, value in zip(inputs, values)}
    if missing := [tensor.name for tensor in inputs if tensor.name not in sample]:
        raise ValueError(f"the sample lacks the inputs {missing}; it has {list(sample)}")
    return {
        tensor.name: _as_input(sample[tensor.name], tensor)
        for tensor in (*inputs, *graph.info.inputs_with_initializers)
        if tensor.name in sample
    }


def load_samples(model: Model, files: Iterable[Path]) -> Iterator[dict[str, Array]]:
    """From .npz files with an array for each input. With one axis too many, the first counts samples."""
    ranks = {
        tensor.name: len(tensor.shape)
        for tensor in info(model, config=False).inputs
        if tensor.shape is not None
    }
    for file in files:
        with open(file, "rb") as stream:
            if stream.read(2) != b"PK":
                raise ValueError(
                    f"{file} is no .npz file; write one with numpy.savez(file, **feed)"
                )
        with np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        if not ranks or any(
            name not in arrays or arrays[name].ndim != rank + 1 for name, rank in ranks.items()
        ):
            yield arrays
            continue
        counts = {len(arrays[name]) for name in ranks}
        if len(counts) > 1:
            raise ValueError(
                f"{file}: the inputs have different numbers of samples: {sorted(counts)}"
            )
        for index in range(counts.pop()):
            yield {name: array[index] for name, array in arrays.items() if array.ndim}


def _random(
    generator: np.random.Generator,
    tensor: Tensor,
    shape: Sequence[int],
    limits: Sequence[float] | None,
) -> Array:
    if not _holds_numbers(tensor):
        raise ValueError(
            f"input {tensor.name!r} is no tensor of numbers, so it needs samples of your own"
        )
    values: Any
    if tensor.dtype in FLOATS:
        values = (
            generator.uniform(limits[0], limits[1], shape)
            if limits
            else generator.standard_normal(shape)
        )
    elif limits := limits or tensor.range:
        values = generator.integers(int(limits[0]), int(limits[1]), shape, endpoint=True)
    elif tensor.dtype == "uint8":
        values = generator.integers(0, 256, shape)
    else:
        values = np.ones(shape)  # Right for a mask, and harmless as a length or an index.
    return np.asarray(values).astype(numpy_type(tensor.dtype or ""))


class _RandomSamples:
    """Made one at a time, and the same on each pass."""

    def __init__(
        self, count: int, seed: int, inputs: list[tuple[Tensor, list[int], Sequence[float] | None]]
    ) -> None:
        self._count, self._seed, self._inputs = count, seed, inputs

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[dict[str, Array]]:
        generator = np.random.default_rng(self._seed)
        for _ in range(self._count):
            yield {
                tensor.name: _random(generator, tensor, shape, limits)
                for tensor, shape, limits in self._inputs
            }


def random_samples(
    model: Model,
    count: int = 4,
    *,
    seed: int = 0,
    input_shapes: Mapping[str, Sequence[int]] | None = None,
    dims: Mapping[str, int] | None = None,
    input_ranges: Mapping[str, Sequence[float]] | None = None,
) -> Iterable[dict[str, Array]]:
    """At sizes that work. Floats are normal, indices lie within their table, and other integers are 1."""
    model = unwrapped(model)
    solution = sizes(model, input_shapes=input_shapes, dims=dims, config=False)
    inputs = info(model, config=False).inputs
    if not solution.satisfiable:
        raise ValueError(f"no input sizes work:\n{solution}")
    example, limits = solution.example or {}, input_ranges or {}
    if unknown := set(limits) - {tensor.name for tensor in inputs}:
        raise ValueError(
            f"a range is given for {sorted(unknown)}, but the inputs are {[tensor.name for tensor in inputs]}"
        )
    if unsized := [tensor.name for tensor in inputs if tensor.name not in example]:
        raise ValueError(
            f"no sizes were found for the inputs {unsized}; give their shapes, or samples"
        )
    return _RandomSamples(
        count, seed, [(tensor, example[tensor.name], limits.get(tensor.name)) for tensor in inputs]
    )
