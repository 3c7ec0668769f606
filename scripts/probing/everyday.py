"""Common layers at the sizes and in the forms that real models have.

The other probes are small, so that a wrong method often gives the right answer. These have no
variants: they only confirm or refute a limit.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from differential.cases import Case, Draw, Generator, Operand, const

from .models import Probe

DRAWS = 150
LAYERS: list[Generator] = []


def layer(function: Generator) -> Generator:
    LAYERS.append(function)
    return function


def noise(d: Draw, *shape: int, stored: bool = False, lowest: float = -1) -> Operand:
    numbers = np.random.default_rng(d.getrandbits(32))
    return Operand(numbers.uniform(lowest, 1, shape).astype("float32"), stored)


def image(d: Draw, rank: int = 2) -> Operand:
    return noise(d, d.size(2), d.pick(4, 6, 8), *d.ints(rank, 5, 14))


def same_padding(d: Draw) -> str:
    side: str = d.pick("SAME_UPPER", "SAME_UPPER", "SAME_LOWER")
    return side


@layer
def convolution(d: Draw) -> Case:
    rank = d.pick(1, 2, 2, 2, 3)
    x, kernel, group = image(d, rank), d.ints(rank, 1, 4), d.pick(1, 1, 2)
    auto_pad = d.maybe(same_padding(d))
    return Case(
        "Conv",
        x,
        noise(d, 4, x.array.shape[1] // group, *kernel, stored=True),
        opset=17,
        kernel_shape=kernel,
        group=group,
        strides=d.ints(rank, 1, 3),
        dilations=None if auto_pad else d.maybe(d.ints(rank, 1, 2)),
        auto_pad=auto_pad,
        pads=None if auto_pad else [d.randrange(k) for k in kernel * 2],
    )


@layer
def transposed_convolution(d: Draw) -> Case:
    rank = d.pick(1, 2, 2, 2)
    x, kernel, strides = image(d, rank), d.ints(rank, 2, 4), d.ints(rank, 1, 2)
    auto_pad = d.maybe(same_padding(d))
    return Case(
        "ConvTranspose",
        x,
        noise(d, x.array.shape[1], 2, *kernel, stored=True),
        opset=17,
        kernel_shape=kernel,
        group=d.pick(1, 1, 2),
        strides=strides,
        auto_pad=auto_pad,
        pads=None if auto_pad else [d.randrange(k) for k in kernel] * 2,
        output_padding=None if auto_pad else [d.randrange(s) for s in strides],
    )


@layer
def quantised_convolution(d: Draw) -> Case:
    x, filters = image(d), d.pick(4, 6)
    weights = noise(d, filters, x.array.shape[1], 3, 3).array
    each = d.pick((), (filters,))
    return Case(
        "QLinearConv",
        Operand((x.array * 100 + 128).astype("uint8"), is_constant=False),
        const(0.01, "float32"),
        const(128, "uint8"),
        Operand((weights * 100).astype("int8"), is_constant=True),
        Operand(noise(d, *each, lowest=0.2).array / 100, is_constant=True),
        const(np.zeros(each), "int8"),
        const(0.05, "float32"),
        const(128, "uint8"),
        opset=17,
        kernel_shape=[3, 3],
    )


@layer
def pool(d: Draw) -> Case:
    rank, op = d.pick(1, 2, 2, 2, 3), d.pick("MaxPool", "AveragePool")
    kernel, auto_pad = d.ints(rank, 1, 4), d.pick(None, None, same_padding(d))
    return Case(
        op,
        image(d, rank),
        opset=d.pick(17, 22),
        outputs=d.pick(1, 1, 2) if op == "MaxPool" else 1,
        kernel_shape=kernel,
        strides=d.ints(rank, 1, 3),
        auto_pad=auto_pad,
        pads=None if auto_pad else [d.randint(0, k // 2) for k in kernel] * 2,
        ceil_mode=None if auto_pad else d.pick(0, 1),
        count_include_pad=d.pick(0, 1) if op == "AveragePool" else None,
    )


@layer
def resize(d: Draw) -> Case:
    rank = d.pick(1, 2, 2, 2, 2, 3)
    x, mode = image(d, rank), d.pick("nearest", "linear", "linear", "cubic")
    scales = [1, 1, *[d.pick(0.5, 0.75, 1.5, 2, 2, 3)] * rank]
    sizes = [*x.array.shape[:2], *d.ints(rank, 3, 20)]
    return Case(
        "Resize",
        x,
        None,
        *d.pick([const(scales, "float32")], [None, const(sizes)]),
        opset=19,
        mode=mode,
        nearest_mode=d.pick("floor", "floor", None) if mode == "nearest" else None,
        coordinate_transformation_mode=d.pick(
            "half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric"
        ),
    )


@layer
def parametric_relu(d: Draw) -> Case:
    shape = d.ints(d.randint(2, 4), 2, 5)
    slope = noise(d, *d.stretchable(shape) or [1], stored=True)
    x = noise(d, *shape)
    x.array -= 0.8  # Only what is negative shows the slope.
    return Case("PRelu", x, slope, opset=17)


@layer
def product(d: Draw) -> Case:
    batch, (m, k, n) = d.ints(d.randint(0, 2), 2, 4), d.ints(3, 2, 6)
    right = noise(d, *d.stretchable(batch), k, n, stored=d.pick(False, True))
    return Case("MatMul", noise(d, *d.stretchable(batch), m, k), right, opset=17)


@layer
def gather_elements(d: Draw) -> Case:
    shape = d.ints(d.randint(2, 4), 2, 5)
    axis, taken = d.axis(len(shape)), [d.pick(n, n, n, n - 1) for n in shape]
    indices = np.random.default_rng(0).integers(0, shape[axis], taken)
    return Case("GatherElements", noise(d, *shape), const(indices), opset=17, axis=axis)


@layer
def layer_normalisation(d: Draw) -> Case:
    shape, op = d.ints(d.randint(2, 4), 2, 5), d.pick("Layer", "Layer", "RMS")
    axis = d.pick(-1, d.axis(len(shape)))
    scale = d.pick(shape[axis:], shape[axis:], d.stretchable(shape) or [1])
    return Case(
        f"{op}Normalization",
        noise(d, *shape),
        *[noise(d, *scale, stored=True) for _ in range(1 + (op == "Layer"))],
        opset=17 if op == "Layer" else 23,
        axis=axis,
    )


@layer
def along_an_axis(d: Draw) -> Case:
    shape = d.ints(d.randint(2, 4), 3, 9)
    x, axis = noise(d, *shape), d.axis(len(shape))
    k, n = d.pick(1, 2, shape[axis]), d.randint(2, 3)
    case: Case = d.pick(
        Case("TopK", x, const([k]), opset=17, outputs=2, axis=axis),
        Case("Split", x, opset=18, outputs=n, axis=d.maybe(axis), num_outputs=n),
        Case("Hardmax", x, opset=d.pick(11, 13), axis=axis),
        Case("LogSoftmax", x, opset=d.pick(11, 13), axis=axis),
    )
    return case


@layer
def pad(d: Draw) -> Case:
    before, after = ([0, 0, *d.ints(2, d.pick(0, 0, -1), 3)] for _ in range(2))
    mode = d.pick("constant", "reflect", "edge", "wrap")
    return Case("Pad", image(d), const(before + after), opset=19, mode=mode)


@layer
def roi_align(d: Draw) -> Case:
    x = image(d)
    corners = [[*d.ints(2, 0, 1), *d.ints(2, 3, 4)] for _ in range(3)]
    return Case(
        "RoiAlign",
        x,
        Operand(np.array(corners, "float32"), is_constant=False),
        const([d.randrange(len(x.array)) for _ in corners]),
        opset=16,
        output_height=d.size(3),
        output_width=d.size(3),
        sampling_ratio=d.pick(0, 2, None),
        mode=d.pick("avg", "avg", "max"),
        coordinate_transformation_mode=d.pick("half_pixel", "output_half_pixel", None),
    )


@layer
def recurrence(d: Draw) -> Case:
    op, ways = d.pick("LSTM", "GRU"), d.size(2)
    (length, batch, width, hidden) = d.ints(4, 2, 5)
    rows = hidden * (4 if op == "LSTM" else 3)
    state = [
        noise(d, ways, batch, hidden, stored=True) for _ in range(rows // hidden - 2)
    ]
    peepholes = [noise(d, ways, 3 * hidden, stored=True)] * (op == "LSTM")
    return Case(
        op,
        noise(d, length, batch, width),
        noise(d, ways, rows, width, stored=True),
        noise(d, ways, rows, hidden, stored=True),
        noise(d, ways, 2 * rows, stored=True),
        None,
        *state,
        *d.pick([], [], peepholes),
        opset=17,
        outputs=d.pick(1, 2, 2),
        hidden_size=hidden,
        direction="bidirectional" if ways == 2 else None,
        linear_before_reset=d.pick(0, 1) if op == "GRU" else None,
    )


@layer
def attention(d: Draw) -> Case:
    batch, heads, queries, keys = d.size(2), d.pick(2, 4), *d.ints(2, 2, 5)
    keys, shared = d.pick(queries, keys), d.pick(heads, heads, 2)
    if d.pick(False, True):
        table = (noise(d, 9, 4, stored=d.pick(False, True)) for _ in range(2))
        return Case(
            "RotaryEmbedding",
            noise(d, batch, heads, queries, 8),
            *table,
            Operand(np.tile(np.arange(queries), (batch, 1)), is_constant=False),
            opset=23,
            interleaved=d.pick(0, 1),
        )
    return Case(
        "Attention",
        noise(d, batch, heads, queries, 8),
        *(noise(d, batch, shared, keys, 8) for _ in range(2)),
        d.maybe(noise(d, 1, 1, queries, keys, stored=d.pick(False, True))),
        opset=23,
        is_causal=d.pick(0, 1),
    )


@layer
def fourier(d: Draw) -> Case:
    shape, parts = d.ints(d.randint(2, 3), 3, 8), d.size(2)
    return Case(
        "DFT",
        noise(d, *shape, parts),
        d.pick(None, None, const(d.randint(3, 8))),
        opset=17,
        axis=d.randrange(1, len(shape)),
        onesided=d.pick(0, 1) if parts == 1 else 0,
        inverse=d.pick(0, 1) if parts == 2 else 0,
    )


def probes(seed: int) -> Iterator[Probe]:
    for generate in LAYERS:
        draw = Draw(f"{generate.__name__}{seed}")
        for _ in range(DRAWS):
            yield Probe(generate(draw))
