"""A single-operator model, and the ways to draw, damage and write one."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

MICROSOFT = "com.microsoft"
ML = "ai.onnx.ml"
# The specification gives these no meaning beyond 0 and 1.
FLAGS = re.compile(
    "keepdims|noop_.*|allowzero|ceil_mode|onesided|inverse|trans.*|channels_last"
)


@dataclass
class Operand:
    array: Any
    is_constant: bool
    steers: bool = False  # Its values decide a shape or a check.


def fed(*shape: int, dtype: str = "float32", fill: Any = 1) -> Operand:
    return Operand(np.full(shape, fill, dtype), is_constant=False)


def weight(*shape: int, dtype: str = "float32", fill: Any = 1) -> Operand:
    return Operand(np.full(shape, fill, dtype), is_constant=True)


def const(values: Any, dtype: str = "int64") -> Operand:
    return Operand(np.array(values, dtype), is_constant=True, steers=True)


class Case:
    """`op` may have a domain before it, as in "com.microsoft.Gelu"."""

    def __init__(
        self,
        op: str,
        *inputs: Operand | None,
        opset: int = 22,
        outputs: int = 1,
        **attrs: Any,
    ) -> None:
        self.domain, _, self.op = op.rpartition(".")
        self.inputs = list(inputs)
        while self.inputs and self.inputs[-1] is None:
            self.inputs.pop()
        self.opset = opset
        self.outputs = [f"y{i}" for i in range(outputs)]
        self.attrs = {
            name: value for name, value in attrs.items() if value not in (None, [])
        }

    def operands(self, constant: bool) -> dict[str, Any]:
        return {
            f"x{i}": operand.array
            for i, operand in enumerate(self.inputs)
            if operand and operand.is_constant == constant
        }

    def model(self, declare: Callable[[str, Sequence[int]], Any]) -> onnx.ModelProto:
        """`declare` gives the declared shape of each input that is fed."""
        names = [f"x{i}" if operand else "" for i, operand in enumerate(self.inputs)]
        graph = helper.make_graph(
            [
                helper.make_node(
                    self.op, names, self.outputs, domain=self.domain, **self.attrs
                )
            ],
            "case",
            [
                helper.make_tensor_value_info(
                    name,
                    helper.np_dtype_to_tensor_dtype(array.dtype),
                    declare(name, array.shape),
                )
                for name, array in self.operands(constant=False).items()
            ],
            [onnx.ValueInfoProto(name=name) for name in self.outputs],
            [
                numpy_helper.from_array(a, name)
                for name, a in self.operands(constant=True).items()
            ],
        )
        opsets = {
            "": self.opset,
            MICROSOFT: 1,
            ML: 5 if self.op == "TreeEnsemble" else 3,
        }
        imports = [
            helper.make_opsetid(domain, opsets[domain]) for domain in {"", self.domain}
        ]
        return helper.make_model(graph, ir_version=10, opset_imports=imports)

    def __str__(self) -> str:
        def text(operand: Operand | None) -> str:
            if operand is None:
                return "-"
            if operand.steers:
                return f"={operand.array.tolist()}"
            return f"{operand.array.dtype}{list(operand.array.shape)}".replace(
                "float32", ""
            )

        inputs = ", ".join(map(text, self.inputs))
        return " ".join(f"{self.op}-{self.opset}({inputs}) {self.attrs}".split())


class Draw(random.Random):
    def size(self, most: int = 4) -> int:
        return self.randint(1, most)

    def ints(self, count: int, lowest: int = 1, highest: int = 4) -> list[int]:
        return [self.randint(lowest, highest) for _ in range(count)]

    def shape(
        self, lowest_rank: int = 1, highest_rank: int = 4, most: int = 4
    ) -> list[int]:
        return self.ints(self.randint(lowest_rank, highest_rank), 1, most)

    def axis(self, rank: int) -> int:
        return self.randrange(-rank, rank)

    def axes(self, rank: int) -> list[int]:
        chosen = self.sample(range(rank), self.randint(1, rank))
        return [axis - self.pick(0, rank) for axis in chosen]

    def pick(self, *choices: Any) -> Any:
        return self.choice(choices)

    def maybe(self, value: Any) -> Any:
        return self.pick(value, None)

    def stretchable(self, shape: Sequence[int]) -> list[int]:
        """A shape that broadcasts to the given one."""
        return [
            self.pick(1, size, size) for size in shape[self.randint(0, len(shape)) :]
        ]

    def nudged(self, values: Sequence[int], lowest: int = -99) -> list[int]:
        """The list with one entry changed, added or removed."""
        result = list(values)
        way = self.random()
        if not result or way < 0.12:
            result.insert(self.randint(0, len(result)), self.size(2))
        elif way < 0.24:
            del result[self.randrange(len(result))]
        else:
            at = self.randrange(len(result))
            result[at] = min(
                max(lowest, result[at] + self.pick(-3, -1, -1, 1, 1, 3)), 2**63 - 1
            )
        return result


def damage(case: Case, draw: Draw) -> None:
    """Changes one shape, value or attribute, which often makes the case invalid."""
    numbers = [
        name for name, value in case.attrs.items() if np.array(value).dtype.kind == "i"
    ]
    numbers = [name for name in numbers if not FLAGS.fullmatch(name)]
    target: Operand | str = draw.pick(*filter(None, case.inputs), *numbers)
    if isinstance(target, str):
        old = case.attrs[target]
        new = (
            draw.nudged(old) or old
            if isinstance(old, list)
            else old + draw.pick(-2, -1, 1, 2)
        )
        case.attrs[target] = new
    elif target.steers and target.array.dtype.kind == "i" and target.array.ndim <= 1:
        values = draw.nudged(target.array.reshape(-1).tolist())
        is_scalar = target.array.ndim == 0 and len(values) == 1
        target.array = np.array(values[0] if is_scalar else values).astype(
            target.array.dtype
        )
    else:
        target.array = np.resize(
            target.array, draw.nudged(target.array.shape, lowest=1)
        )


Generator = Callable[[Draw], Case]
GENERATORS: dict[str, Generator] = {}


def generator(function: Generator) -> Generator:
    GENERATORS[function.__name__] = function
    return function
