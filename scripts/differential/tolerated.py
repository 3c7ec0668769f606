"""Faults that ONNX Runtime runs without a complaint, although the operator's definition forbids them.

It reads past the end of a short operand, or ignores the rest of a long one.
"""

from __future__ import annotations

import re

# Operators, and what onnxlint says of them.
TOLERATED = {
    "Conv|ConvTranspose|QLinearConv": "^B has shape",
    "Col2Im": "block",
    "MaxUnpool|NhwcMaxPool|QLinearAveragePool": "^(pads|kernel_shape|strides|dilations) is",
    "GroupNormalization": "^(scale|bias) has shape",
    "MatMulNBits": "^(B|scales|zero_points) has shape",
    "Compress": "^condition has rank",
    "Crop": "^(scale|border) is",
    "Attention": "differ in|a multiple of",
    "LSTM|DynamicQuantizeLSTM": "^[WR](_scale|_zero_point)? has shape",
    ".*Loss": "^(labels|target|weights?) has shape",
    "QAttention": "a multiple of num_heads|^weight_(scale|zero_point) has shape",
    "QLinear(Softmax|Concat|Where)": "expected 1 element",
    "DynamicQuantizeMatMul|MatMulIntegerToFloat": "^(bias|b_scale) has shape",
    "Skip.*LayerNormalization": "^skip has shape",
    "ImageScaler": "^input has rank",
    "Inverse": "not square",
    "Imputer|LinearClassifier|LinearRegressor": "features|equal rows",
    "TreeEnsemble.*": r"^(nodes|leaf)_\w+\[",
    "PRelu": "^slope has shape",
    "Resize": "^scales has rank",
    "Split": "^num_outputs is",
}


def is_tolerated(op: str, message: str) -> bool:
    return any(
        re.fullmatch(ops, op) and re.search(pattern, message)
        for ops, pattern in TOLERATED.items()
    )
