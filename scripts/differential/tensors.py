"""Cases of the operators that move, cut and combine tensors."""

from __future__ import annotations

import math

import numpy as np

from .cases import Case, Draw, const, fed, generator


@generator
def broadcast(d: Draw) -> Case:
    shape = d.shape(0)
    a, b, c = (d.stretchable(shape) for _ in range(3))
    return d.choice(
        [
            Case(d.pick("Add", "Mul", "Pow", "Less", "Equal"), fed(*a), fed(*b)),
            Case(d.pick("Sum", "Max", "Mean"), fed(*a), fed(*b), fed(*c)),
            Case("Where", fed(*a, dtype="bool"), fed(*b), fed(*c)),
            Case("PRelu", fed(*shape), fed(*a)),
            Case("Expand", fed(*a), const(b)),
        ]
    )


@generator
def slices(d: Draw) -> Case:
    shape = d.shape(most=9)
    axes = d.axes(len(shape))
    far = (2**63 - 1, -(2**63) + 3, 2**31 - 1)
    starts, ends = ([d.pick(*d.ints(9, -11, 11), *far) for _ in axes] for _ in range(2))
    if d.random() < 0.15:
        return Case(
            "Slice", fed(*shape), opset=9, starts=starts, ends=ends, axes=d.maybe(axes)
        )
    steps = d.maybe(const([d.pick(1, 2, 3, -1, -2, -3) for _ in axes]))
    return Case(
        "Slice", fed(*shape), const(starts), const(ends), d.maybe(const(axes)), steps
    )


@generator
def pad(d: Draw) -> Case:
    shape = d.shape(most=5)
    axes = d.maybe(d.axes(len(shape)))
    mode = d.pick("constant", "constant", "reflect", "edge", "wrap")
    pads = d.ints(2 * len(axes or shape), d.pick(0, 0, -2), 3)
    if not axes and mode != "wrap" and d.random() < 0.3:
        return Case("Pad", fed(*shape), opset=10, pads=pads, mode=mode)
    return Case("Pad", fed(*shape), const(pads), None, axes and const(axes), mode=mode)


@generator
def resize(d: Draw) -> Case:
    shape = d.shape(most=12)
    # ONNX Runtime 1.26 ignores the scale of a negative axis.
    axes = d.maybe([axis % len(shape) for axis in d.axes(len(shape))])
    count = len(axes or shape)
    scales = const(
        [d.pick(1, 2, 0.5, 1.5, 0.6, 1 / 3, 1.1, 2.3) for _ in range(count)], "float32"
    )
    if not axes and d.random() < 0.3:
        return Case("Resize", fed(*shape), scales, opset=10)
    if d.random() < 0.5:
        return Case("Resize", fed(*shape), None, scales, axes=axes)
    policy = d.pick(None, "stretch", "not_larger", "not_smaller")
    sizes = const(d.ints(count, 1, 14))
    return Case(
        "Resize",
        fed(*shape),
        None,
        None,
        sizes,
        axes=axes,
        keep_aspect_ratio_policy=policy,
    )


@generator
def reshape(d: Draw) -> Case:
    shape = d.shape(0)
    factors = d.sample(shape, len(shape))
    cut = d.randint(0, len(shape))
    target = [math.prod(factors[:cut]), *factors[cut:]]
    for i, size in enumerate(target):
        if i < len(shape) and shape[i] == size and d.random() < 0.5:
            target[i] = 0
    if d.random() < 0.6:
        target[d.randrange(len(target))] = -1
    return Case(
        "Reshape", fed(*shape), const(target), allowzero=d.pick(None, None, 0, 1)
    )


@generator
def split(d: Draw) -> Case:
    shape, parts = d.shape(most=9), d.ints(d.size(), 0)
    axis = d.axis(len(shape))
    common = {"axis": axis, "outputs": len(parts)}
    if d.random() < 0.5:
        form = d.pick({"opset": 13}, {"num_outputs": len(parts)})
        return Case("Split", fed(*shape), **common, **form)
    shape[axis] = max(sum(parts), 1)
    if d.random() < 0.5:
        return Case("Split", fed(*shape), opset=11, split=parts, **common)
    return Case("Split", fed(*shape), const(parts), **common)


@generator
def ranges(d: Draw) -> Case:
    dtype = d.pick("int64", "int32", "float32", "float64")
    unit = d.pick(1, 0.1, 0.3, 0.25) if dtype.startswith("float") else 1
    values = (*d.ints(2, -12, 12), d.pick(1, 2, 3, -1, -2, 5))
    return Case("Range", *(const(value * unit, dtype) for value in values))


@generator
def rearrange(d: Draw) -> Case:
    shape = d.shape()
    rank, block = len(shape), d.size(3)
    n, c, h, w = d.ints(4)
    return d.choice(
        [
            Case("Transpose", fed(*shape), perm=d.maybe(d.sample(range(rank), rank))),
            Case("Flatten", fed(*shape), axis=d.randint(-rank, rank)),
            Case("Squeeze", fed(*d.stretchable(shape), 1), d.maybe(const([-1]))),
            Case("Unsqueeze", fed(*shape), const(d.axes(rank + 1))),
            Case("Tile", fed(*shape), const(d.ints(rank, 0, 3))),
            Case("DepthToSpace", fed(n, c * block**2, h, w), blocksize=block),
            Case("SpaceToDepth", fed(n, c, h * block, w * block), blocksize=block),
            Case("CenterCropPad", fed(*shape), const(d.ints(rank, 1, 6))),
            Case("Trilu", fed(*shape, 3), d.maybe(const(1))),
            Case(
                "Shape",
                fed(*shape),
                start=d.randint(-5, 5),
                end=d.maybe(d.randint(-5, 5)),
            ),
        ]
    )


@generator
def concat(d: Draw) -> Case:
    shape = d.shape()
    axis = d.axis(len(shape))
    at = axis % len(shape)
    parts = (fed(*shape[:at], d.size(), *shape[at + 1 :]) for _ in range(d.size(3)))
    return Case("Concat", *parts, axis=axis)


@generator
def index(d: Draw) -> Case:
    shape = d.shape()
    axis, depth = d.axis(len(shape)), d.size(len(shape))
    picks = const(d.ints(d.size(), -shape[axis], shape[axis] - 1))
    within = [d.size(size) for size in shape]
    elements, tuples = const(np.zeros(within)), const(np.zeros((2, depth)))
    return d.choice(
        [
            Case("Gather", fed(*shape), picks, axis=axis),
            Case("GatherElements", fed(*shape), elements, axis=axis),
            Case("ScatterElements", fed(*shape), elements, fed(*within), axis=axis),
            Case("GatherND", fed(*shape), tuples),
            Case("ScatterND", fed(*shape), tuples, fed(2, *shape[depth:])),
            Case(
                "TopK", fed(*shape), const([d.size(shape[axis])]), axis=axis, outputs=2
            ),
            Case(
                "OneHot",
                fed(*shape, dtype="int64"),
                const(3),
                fed(2),
                axis=axis,
                opset=11,
            ),
            Case("Compress", fed(*shape), fed(shape[axis], dtype="bool"), axis=axis),
        ]
    )


@generator
def reduce(d: Draw) -> Case:
    shape, keep = d.shape(), d.pick(None, 0, 1)
    axes, axis = d.maybe(d.axes(len(shape))), d.axis(len(shape))
    op, noop = d.pick("ReduceMean", "ReduceMax", "ReduceL2"), d.pick(None, 1)
    return d.choice(
        [
            Case(op, fed(*shape), opset=13, axes=axes, keepdims=keep),
            Case(
                op,
                fed(*shape),
                axes and const(axes),
                keepdims=keep,
                noop_with_empty_axes=noop,
            ),
            Case("ArgMax", fed(*shape), axis=axis, keepdims=keep),
            Case("CumSum", fed(*shape), const(axis)),
        ]
    )
