"""Cases of ONNX Runtime's own operators."""

from __future__ import annotations

from typing import Any

from .cases import MICROSOFT, Case, Draw, Operand, const, fed, generator, weight
from .layers import factors, quantized, window


def contrib(op: str, *inputs: Operand | None, **attrs: Any) -> Case:
    return Case(f"{MICROSOFT}.{op}", *inputs, **attrs)


@generator
def fused_attention(d: Draw) -> Case:
    batch, heads, length, size, width, past = d.ints(6)
    hidden, has_past = heads * size, d.pick(0, 1)
    total = length + past * has_past
    mask = d.maybe(fed(batch, *d.pick([], [total], [length, total]), dtype="int32"))
    cache = fed(2, batch, heads, past, size) if has_past else None
    x, matrix, bias = (
        fed(batch, length, width),
        weight(width, 3 * hidden),
        weight(3 * hidden),
    )
    attrs = {"num_heads": heads, "outputs": 1 + has_past}
    if d.random() < 0.3:
        (_, xs, xz), (_, ws, wz) = quantized(x), quantized(matrix, d.maybe(3 * hidden))
        return contrib(
            "QAttention", x, matrix, bias, xs, ws, mask, xz, wz, cache, **attrs
        )
    if not has_past and d.random() < 0.4:
        attrs["qkv_hidden_sizes"] = [hidden, hidden, 2 * hidden]
        matrix, bias = weight(width, 4 * hidden), weight(4 * hidden)
    scores = None if has_past else d.maybe(fed(d.pick(1, batch), heads, length, total))
    return contrib("Attention", x, matrix, bias, mask, cache, scores, **attrs)


@generator
def multi_head_attention(d: Draw) -> Case:
    batch, heads, length, keys, size, past = d.ints(6)
    has_past = d.pick(0, 1)
    total = keys + past * has_past
    key = [batch, keys, heads * size]
    if not has_past and d.random() < 0.3:
        key = [batch, heads, keys, size]
    return contrib(
        "MultiHeadAttention",
        fed(batch, length, heads * size),
        fed(*key),
        fed(*key),
        d.maybe(weight(3 * heads * size)),
        d.maybe(fed(batch, *d.pick([], [total], [length, total]), dtype="int32")),
        d.maybe(fed(d.pick(1, batch), d.pick(1, heads), length, total)),
        *(fed(batch, heads, past, size) for _ in range(2 * has_past)),
        num_heads=heads,
        outputs=3 if len(key) == 3 else 1,
    )


@generator
def group_query_attention(d: Draw) -> Case:
    batch, shared, length = d.ints(3, 1, 3)
    heads, past, rotates = shared * d.size(2), d.randint(0, 4), d.pick(0, 1)
    room = d.pick(past, past + length + 2)
    apart = [fed(batch, length, count * 16) for count in (heads, shared, shared)]
    return contrib(
        "GroupQueryAttention",
        *d.pick(apart, [fed(batch, length, (heads + 2 * shared) * 16), None, None]),
        *(fed(batch, shared, room, 16) for _ in range(2)),
        fed(batch, dtype="int32", fill=past + length - 1),
        const(past + length, "int32"),
        *(weight(6, 8) for _ in range(2 * rotates)),
        num_heads=heads,
        kv_num_heads=shared,
        do_rotary=rotates,
        outputs=3,
    )


@generator
def recurrent_attention(d: Draw) -> Case:
    batch, length, heads, shared, size, kernel = d.ints(6)
    query, key, value = (
        fed(batch, length, count * size) for count in (heads, shared, shared)
    )
    counts = {"q_num_heads": heads, "kv_num_heads": shared}
    conv = fed(batch, size, length), weight(size, 1, kernel), d.maybe(weight(size))
    return d.choice(
        [
            contrib(
                "LinearAttention",
                query,
                key,
                value,
                update_rule="linear",
                outputs=2,
                **counts,
            ),
            contrib("CausalConvWithState", *conv, outputs=2),
        ]
    )


@generator
def fused_layers(d: Draw) -> Case:
    batch, length, width, experts, inner = d.ints(5, 2)
    x, skip = fed(batch, length, width), fed(*d.pick([batch], [1], []), length, width)
    gamma, beta, bias = (weight(width) for _ in range(3))
    ids, segments, mask = (fed(batch, length, dtype="int32", fill=0) for _ in range(3))
    tables = weight(5, width), weight(3, width), weight(2, width)
    layers = weight(experts, inner, width), None, weight(experts, width, inner)
    return d.choice(
        [
            contrib("SkipLayerNormalization", x, skip, gamma, beta, d.maybe(bias)),
            contrib("SkipSimplifiedLayerNormalization", x, skip, gamma, d.maybe(bias)),
            contrib(
                "EmbedLayerNormalization",
                ids,
                segments,
                *tables,
                gamma,
                beta,
                mask,
                outputs=3,
            ),
            contrib(d.pick("BiasGelu", "FastGelu"), x, bias),
            contrib("MoE", x, fed(batch * length, experts), *layers, k=2),
            contrib(
                "CDist", fed(batch, width), fed(length, width), metric="sqeuclidean"
            ),
            contrib("Inverse", fed(batch, width, width)),
            contrib("UnfoldTensor", x, dim=d.axis(3), size=2, step=d.size(2)),
            contrib("MurmurHash3", ids, positive=d.pick(0, 1)),
            contrib(
                "CropAndResize",
                fed(2, 3, 5, 5),
                fed(2, 4),
                *(const([1, 1], "int32"),) * 2,
            ),
        ]
    )


@generator
def fused_products(d: Draw) -> Case:
    a, b = factors(d)
    flags = {
        name: d.pick(0, 0, 1)
        for name in ("transA", "transB", "transBatchA", "transBatchB")
    }
    if d.random() < 0.6:
        shapes = (d.ints(d.pick(3, 4), 1, 3) for _ in range(2))
        left, right = d.pick((a, b), [fed(*shape) for shape in shapes])
        return contrib("FusedMatMul", left, right, **flags)
    columns = b.array.shape[-1] if b.array.ndim > 1 else 1
    _, scale, zero = quantized(b, d.maybe(columns))
    bias = d.maybe(weight(columns))
    if d.random() < 0.5:
        return contrib("DynamicQuantizeMatMul", a, b, scale, zero, bias)
    _, a_scale, a_zero = quantized(a)
    return contrib("MatMulIntegerToFloat", a, b, a_scale, scale, a_zero, zero, bias)


@generator
def packed_weights(d: Draw) -> Case:
    bits, block, k, n = d.pick(2, 4, 8), d.pick(16, 32), d.randint(8, 70), d.size()
    blocks = -(-k // block)
    if d.random() < 0.3:
        table = weight(n, blocks * block * bits // 8, dtype="uint8")
        indices = fed(*d.shape(0, 2), dtype="int64", fill=0)
        scales = weight(n, blocks)
        return contrib(
            "GatherBlockQuantized", table, indices, scales, bits=bits, block_size=block
        )
    return contrib(
        "MatMulNBits",
        fed(*d.shape(1, 2), k),
        weight(n, blocks, block * bits // 8, dtype="uint8"),
        weight(*d.pick([n * blocks], [n, blocks])),
        d.maybe(weight(n, -(-blocks * bits // 8), dtype="uint8")),
        None,
        d.maybe(weight(n)),
        K=k,
        N=n,
        bits=bits,
        block_size=block,
    )


@generator
def qlinear(d: Draw) -> Case:
    shape, (m, k, n), last = d.ints(4, 1, 6), d.ints(3), d.pick(0, 1)
    x, other, y = (
        quantized(fed(*shape)),
        quantized(fed(*d.stretchable(shape))),
        quantized(fed())[1:],
    )
    pooling = {
        "kernel_shape": [3, 3],
        "channels_last": last,
        **window(d, 2, dilations=False),
    }
    product = *quantized(fed(m, k)), *quantized(weight(k, n), d.maybe(n))
    softmax = contrib("QLinearSoftmax", *x, *y, axis=d.axis(4))
    softmax.attrs["opset"] = 13
    return d.choice(
        [
            contrib(d.pick("QLinearAdd", "QLinearMul"), *x, *other, *y),
            contrib(d.pick("QLinearSigmoid", "QLinearLeakyRelu"), *x, *y),
            softmax,
            contrib("QLinearAveragePool", *x, *y, ceil_mode=d.pick(0, 1), **pooling),
            contrib("QLinearGlobalAveragePool", *x, *y, channels_last=last),
            contrib("QLinearConcat", *y, *x, *quantized(fed(*shape)), axis=d.axis(4)),
            contrib("QLinearWhere", fed(*shape, dtype="bool"), *x, *other, *y),
            contrib(
                "QGemm", *product, d.maybe(weight(n, dtype="int32")), *d.pick(y, [])
            ),
            contrib("NhwcMaxPool", x[0], kernel_shape=[3, 3], **window(d, 2)),
            contrib(
                "QLinearConv",
                *x,
                *quantized(weight(n, shape[3], 1, 2)),
                *y,
                channels_last=1,
            ),
        ]
    )


@generator
def quantized_lstm(d: Draw) -> Case:
    steps, batch, width, hidden = d.ints(4)
    w, r = (quantized(weight(1, size, 4 * hidden), 1) for size in (width, hidden))
    x, bias, omitted = fed(steps, batch, width), weight(1, 8 * hidden), [None] * 4
    inputs = x, w[0], r[0], bias, *omitted, *w[1:], *r[1:]
    return contrib("DynamicQuantizeLSTM", *inputs, hidden_size=hidden, outputs=3)
