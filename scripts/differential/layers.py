"""Cases of ONNX's neural-network, linear algebra and signal operators."""

from __future__ import annotations

import math
from typing import Any

from .cases import Case, Draw, Operand, const, fed, generator, weight


def window(
    d: Draw, rank: int, auto_pad: bool = True, dilations: bool = True
) -> dict[str, Any]:
    mode = (
        d.pick(None, None, None, "SAME_UPPER", "SAME_LOWER", "VALID")
        if auto_pad
        else None
    )
    is_dilated = dilations and mode in (None, "VALID") and d.random() < 0.3
    return {
        "auto_pad": mode,
        "pads": None if mode else d.maybe(d.ints(2 * rank, 0, 2)),
        "strides": d.maybe(d.ints(rank, 1, 3)),
        "dilations": d.ints(rank, 1, 3) if is_dilated else None,
    }


def quantized(operand: Operand, channels: int | None = None) -> list[Operand]:
    """The operand as uint8, with its scale and zero point."""
    shape = [channels] if channels else []
    operand.array = operand.array.astype("uint8")
    return [operand, weight(*shape), weight(*shape, dtype="uint8")]


@generator
def conv(d: Draw) -> Case:
    rank, group = d.size(3), d.size(3)
    inner, filters, kernel = d.size(), d.size() * group, d.ints(rank)
    x, w = (
        fed(d.size(), inner * group, *d.ints(rank, 1, 10)),
        weight(filters, inner, *kernel),
    )
    attrs = {"group": group, "kernel_shape": d.maybe(kernel), **window(d, rank)}
    form = d.random()
    if form < 0.7:
        return Case(
            "Conv", x, w, d.maybe(weight(filters)), opset=d.pick(10, 22), **attrs
        )
    xs, ws = quantized(x), quantized(w, d.maybe(filters))
    if form < 0.8:
        return Case("ConvInteger", x, w, d.maybe(xs[2]), **attrs)
    bias = d.maybe(weight(filters, dtype="int32"))
    return Case("QLinearConv", *xs, *ws, *quantized(fed())[1:], bias, **attrs)


@generator
def conv_transpose(d: Draw) -> Case:
    rank, group = d.size(3), d.size(3)
    channels, each, sizes = d.size() * group, d.size(), d.ints(rank, 1, 6)
    attrs = window(d, rank)
    strides = attrs["strides"] or [1] * rank
    if d.random() < 0.2:
        attrs["output_shape"] = [size * stride for size, stride in zip(sizes, strides)]
    return Case(
        "ConvTranspose",
        fed(d.size(), channels, *sizes),
        weight(channels, each, *d.ints(rank)),
        d.maybe(weight(each * group)),
        group=group,
        output_padding=d.maybe([d.randrange(stride) for stride in strides]),
        opset=d.pick(10, 22),
        **attrs,
    )


@generator
def deform_conv(d: Draw) -> Case:
    n, groups, filters, kernel, out = (
        d.size(),
        d.size(2),
        d.size(),
        d.ints(2, 1, 3),
        d.ints(2),
    )
    taps = groups * math.prod(kernel)
    return Case(
        "DeformConv",
        fed(n, 2 * groups, *(o + k - 1 for o, k in zip(out, kernel))),
        weight(filters, 2 * groups, *kernel),
        fed(n, 2 * taps, *out),
        d.maybe(weight(filters)),
        d.maybe(fed(n, taps, *out)),
        offset_group=groups,
    )


@generator
def pool(d: Draw) -> Case:
    rank, op, opset = (
        d.size(3),
        d.pick("MaxPool", "AveragePool", "LpPool"),
        d.pick(12, 19, 22),
    )
    x = fed(d.size(), d.size(), *d.ints(rank, 1, 10))
    if d.random() < 0.1:
        return Case(f"Global{op}", x, opset=19)
    attrs = window(d, rank, dilations=op == "MaxPool" or opset > 12)
    kernel = d.ints(rank, 3 if attrs["pads"] else 1, 5)
    ceil = d.pick(None, 1) if op != "LpPool" or opset > 12 else None
    outputs = d.size(2) if op == "MaxPool" else 1
    return Case(
        op,
        x,
        opset=opset,
        outputs=outputs,
        kernel_shape=kernel,
        ceil_mode=ceil,
        **attrs,
    )


@generator
def unpool(d: Draw) -> Case:
    rank = d.size(2)
    shape, kernel = d.ints(rank + 2, 2), d.ints(rank, 2, 3)
    if d.random() < 0.5:
        attrs = window(d, rank, auto_pad=False, dilations=False)
        indices = fed(*shape, dtype="int64", fill=0)
        wanted = d.maybe(const([*shape[:2], *d.ints(rank, 12, 14)]))
        return Case(
            "MaxUnpool", fed(*shape), indices, wanted, kernel_shape=kernel, **attrs
        )
    image, strides = d.ints(rank, 3, 7), d.ints(rank, 1, 2)
    blocks = math.prod((i - k) // s + 1 for i, k, s in zip(image, kernel, strides))
    x = fed(d.size(), d.size() * math.prod(kernel), blocks)
    return Case("Col2Im", x, const(image), const(kernel), strides=strides)


def factors(d: Draw) -> tuple[Operand, Operand]:
    batch, (m, k, n) = d.shape(0, 2), d.ints(3)
    a = d.pick([k], *[[*d.stretchable(batch), m, k]] * 4)
    return fed(*a), fed(*d.pick([k], *[[*d.stretchable(batch), k, n]] * 4))


@generator
def matmul(d: Draw) -> Case:
    a, b = factors(d)
    if d.random() < 0.6:
        return Case("MatMul", a, b)
    lefts, rights = quantized(a), quantized(b, d.maybe(b.array.shape[-1]))
    if d.random() < 0.5:
        return Case("MatMulInteger", a, b, lefts[2], rights[2])
    return Case("QLinearMatMul", *lefts, *rights, *quantized(fed())[1:])


@generator
def gemm(d: Draw) -> Case:
    (m, k, n), (ta, tb) = d.ints(3), d.ints(2, 0, 1)
    a, b = fed(*[m, k][:: 1 - 2 * ta]), weight(*[k, n][:: 1 - 2 * tb])
    return Case(
        "Gemm", a, b, d.maybe(weight(*d.stretchable([m, n]))), transA=ta, transB=tb
    )


@generator
def einsum(d: Draw) -> Case:
    sizes, batch = dict(zip("abcd", d.ints(4))), d.shape(0, 2)
    terms = ["".join(d.choices("abcd", k=d.size(3))) for _ in range(d.size(3))]
    dots = d.pick("", "", "...")
    labels = sorted(set("".join(terms)))
    output = d.pick(
        "", f"->{dots}" + "".join(d.sample(labels, d.randint(0, len(labels))))
    )
    inputs = (
        fed(*(batch if dots else []), *(sizes[label] for label in term))
        for term in terms
    )
    return Case(
        "Einsum", *inputs, equation=",".join(dots + term for term in terms) + output
    )


@generator
def normalization(d: Draw) -> Case:
    shape = d.shape(3)
    axis, x = d.axis(len(shape)), fed(*shape)
    parameters = [weight(shape[1]) for _ in range(4)]
    gain = weight(*d.pick(shape[axis:], d.stretchable(shape)))
    return d.choice(
        [
            Case("BatchNormalization", x, *parameters, opset=d.pick(9, 15)),
            Case("BatchNormalization", x, *parameters, training_mode=1, outputs=3),
            Case("InstanceNormalization", x, *parameters[:2]),
            Case("GroupNormalization", x, *parameters[:2], num_groups=d.size(2)),
            Case("LayerNormalization", x, gain, axis=axis, outputs=d.size(3)),
            Case("RMSNormalization", x, gain, axis=axis, opset=23),
            Case("SimplifiedLayerNormalization", x, gain, axis=axis, outputs=d.size(2)),
            Case("LpNormalization", x, axis=axis, p=d.size(2)),
            Case("LRN", fed(*d.ints(4)), size=3),
            Case(
                d.pick("Softmax", "LogSoftmax", "Hardmax"),
                x,
                axis=axis,
                opset=d.pick(11, 13),
            ),
            Case("Dropout", x, weight(fill=0.5), weight(dtype="bool"), outputs=2),
            Case("Det", fed(*shape, shape[-1])),
        ]
    )


@generator
def quantize(d: Draw) -> Case:
    shape = d.shape(most=6)
    axis, block = d.axis(len(shape)), d.pick(None, None, 2, 3)
    scale = d.pick([], [1], [shape[axis]])
    if block:
        scale = list(shape)
        scale[axis] = -(-shape[axis] // block)
    op, dtype = d.pick(("QuantizeLinear", "float32"), ("DequantizeLinear", "int8"))
    zero = d.maybe(weight(*scale, dtype="int8"))
    return Case(
        op, fed(*shape, dtype=dtype), weight(*scale), zero, axis=axis, block_size=block
    )


@generator
def recurrent(d: Draw) -> Case:
    op, gates = d.pick(("RNN", 1), ("GRU", 3), ("LSTM", 4))
    direction, ways = d.pick((None, 1), ("reverse", 1), ("bidirectional", 2))
    steps, batch, width, hidden = d.ints(4)
    inputs = [
        fed(steps, batch, width),
        weight(ways, gates * hidden, width),
        weight(ways, gates * hidden, hidden),
        d.maybe(weight(ways, 2 * gates * hidden)),
        d.maybe(const(d.ints(batch, 1, steps), "int32")),
        d.maybe(fed(ways, batch, hidden)),
    ]
    if op == "LSTM":
        inputs += [d.maybe(fed(ways, batch, hidden)), d.maybe(weight(ways, 3 * hidden))]
    return Case(
        op, *inputs, outputs=2 + (op == "LSTM"), hidden_size=hidden, direction=direction
    )


@generator
def attention(d: Draw) -> Case:
    batch, shared, length, keys, size, value_size, past = d.ints(7)
    heads, has_past, is_flat = shared * d.size(2), d.pick(0, 1), d.pick(0, 1)

    def projection(count: int, steps: int, width: int) -> Operand:
        return (
            fed(batch, steps, count * width)
            if is_flat
            else fed(batch, count, steps, width)
        )

    mask = fed(*d.stretchable([batch, heads]), length, keys + past * has_past)
    return Case(
        "Attention",
        projection(heads, length, size),
        projection(shared, keys, size),
        projection(shared, keys, value_size),
        d.maybe(mask),
        *[fed(batch, shared, past, size), fed(batch, shared, past, value_size)]
        * has_past,
        opset=d.pick(23, 24),
        outputs=d.pick(3, 4) if has_past else 1,
        q_num_heads=heads if is_flat else None,
        kv_num_heads=shared if is_flat else None,
    )


@generator
def rotary(d: Draw) -> Case:
    batch, heads, length, half = d.ints(4)
    part = d.maybe(d.size(half))
    x = d.pick(
        fed(batch, heads, length, 2 * half), fed(batch, length, heads * 2 * half)
    )
    attrs = {"num_heads": heads, "rotary_embedding_dim": part and 2 * part}
    positions = fed(batch, length, dtype="int64", fill=0)
    tables = [weight(6, part or half) for _ in range(2)]
    angles = [fed(batch, length, part or half) for _ in range(2)]
    return d.choice(
        [
            Case("RotaryEmbedding", x, *tables, positions, opset=23, **attrs),
            Case("RotaryEmbedding", x, *angles, opset=23, **attrs),
            Case("com.microsoft.RotaryEmbedding", x, positions, *tables, **attrs),
        ]
    )


@generator
def vision(d: Draw) -> Case:
    (n, c, h, w), (count, height, width) = d.ints(4, 2, 6), d.ints(3)
    image, indices = fed(n, c, h, w), const(d.ints(count, 0, n - 1))
    return d.choice(
        [
            Case(
                "RoiAlign",
                image,
                fed(count, 4),
                indices,
                output_height=height,
                opset=16,
            ),
            Case(
                "MaxRoiPool",
                image,
                fed(count, 5, fill=0),
                pooled_shape=[3, width],
                opset=19,
            ),
            Case("GridSample", image, fed(n, height, width, 2), opset=d.pick(16, 20)),
            Case(
                "GridSample",
                fed(n, c, 2, h, w),
                fed(n, count, height, width, 3),
                opset=20,
            ),
            Case("AffineGrid", fed(n, 2, 3), const([n, c, h, w])),
            Case("NonMaxSuppression", fed(n, count, 4), fed(n, c, count), const([2])),
            Case("Crop", image, border=d.ints(4, 0, 2), scale=d.maybe([1, 2]), opset=7),
            Case("ImageScaler", image, bias=[0.5] * c, opset=7),
        ]
    )


@generator
def loss(d: Draw) -> Case:
    shape = d.shape(2)
    return Case(
        d.pick("NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss"),
        fed(*shape),
        fed(shape[0], *shape[2:], dtype="int64", fill=0),
        d.maybe(weight(shape[1])),
        reduction=d.pick("none", "sum", None),
    )


@generator
def signal(d: Draw) -> Case:
    shape, frame, length = d.shape(3, 3, most=9), d.size(6), d.maybe(const(d.size(9)))
    # ONNX Runtime 1.26 predates the definition of the one-sided inverse.
    (onesided, inverse), axis = d.pick((0, 0), (0, 1), (1, 0)), d.randrange(len(shape))
    x = fed(*shape, 1 if onesided else d.size(2))
    samples = fed(d.size(), d.randint(4, 20), 1)
    framing = d.pick(
        (weight(frame), None), (None, const(frame)), (weight(frame), const(frame))
    )
    edges = const(0, "float32"), const(4000, "float32")
    return d.choice(
        [
            Case(
                "DFT",
                x,
                length,
                opset=17,
                axis=axis,
                onesided=onesided,
                inverse=inverse,
            ),
            Case(
                "DFT",
                x,
                length,
                d.maybe(const(axis)),
                onesided=onesided,
                inverse=inverse,
            ),
            Case(
                "STFT", samples, const(d.size()), *framing, onesided=d.maybe(onesided)
            ),
            Case("HannWindow", const(frame), output_datatype=d.pick(None, 11)),
            Case(
                "MelWeightMatrix",
                const(frame),
                const(d.randint(8, 33)),
                const(16000),
                *edges,
            ),
        ]
    )
