"""Runs the examples of the limits that are written by hand, and notes where they fail."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
from onnx import helper, numpy_helper, parser

from ort_survey.datafile import DATA, read_releases, releases_text
from ort_survey.runtime import Runtime

PATH = DATA / "onnxruntime.limits.txt"
LIMIT = re.compile(r"((?:^#> .*\n)+)(?:@(\S+) )?(.*\n)", re.MULTILINE)
# The release lacks the opset, the operator or the attribute, so the example shows nothing.
BESIDE_THE_POINT = (
    r"ValidateOpsetForDomain|only \*guarantees\* support|No Op registered|is not a registered"
    r"|Unrecognized attribute|not in range \[min|marked single|Type Error: Type '.* of operator \(({0})\)|Could not find an implementation for (the node )?:?({0})\("
)


@dataclass
class Limit:
    examples: list[str]
    releases: set[str]
    statement: str


def model(example: str) -> bytes:
    """The inputs are stored as ones, so that a driver has nothing to feed."""
    imports, graph = example.split(" ", 1)
    parsed = parser.parse_model(f"<ir_version: 7, opset_import: [{imports}]> g {graph}")
    for value in parsed.graph.input:
        tensor = value.type.tensor_type
        ones = np.ones(
            [d.dim_value for d in tensor.shape.dim],
            helper.tensor_dtype_to_np_dtype(tensor.elem_type),
        )
        parsed.graph.initializer.append(numpy_helper.from_array(ones, value.name))
    del parsed.graph.input[:]
    return bytes(parsed.SerializeToString())


class LimitsFile:
    def __init__(self, known: list[str]) -> None:
        self.path, self.source = PATH, PATH.read_text()
        self.limits = [
            Limit(
                re.findall("#> (.*)", examples),
                read_releases(releases, known) if releases else set(),
                statement,
            )
            for examples, releases, statement in LIMIT.findall(self.source)
        ]

    def holding(self, runtime: Runtime) -> list[Limit]:
        """The limits of which every example fails."""
        examples = [example for limit in self.limits for example in limit.examples]
        failures = dict(
            zip(
                examples,
                runtime.failures([model(e) for e in examples], "run"),
                strict=True,
            )
        )

        def fails(example: str) -> bool:
            ops = "|".join(re.findall(r"= [\w.]*?([A-Z]\w+)", example))
            return bool(failures[example]) and not re.search(
                BESIDE_THE_POINT.format(ops), failures[example]
            )

        return [limit for limit in self.limits if all(map(fails, limit.examples))]

    def survey(self, runtime: Runtime) -> None:
        for limit in self.limits:
            limit.releases.discard(runtime.release)
        for limit in self.holding(runtime):
            limit.releases.add(runtime.release)

    def text(self, known: list[str]) -> str:
        for limit in self.limits:
            if not limit.releases:
                raise SystemExit(f"No release has this limit: {limit.statement}")
        limits = iter(self.limits)
        return LIMIT.sub(
            lambda match: (
                f"{match[1]}@{releases_text(next(limits).releases, known)} {match[3]}"
            ),
            self.source,
        )
