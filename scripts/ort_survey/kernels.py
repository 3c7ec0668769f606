"""Which types each operator can be loaded with.

A load tells what a list of kernels does not: the Casts that the runtime puts around
float16, and whether the body of an operator that it expands has kernels in turn.
"""

from __future__ import annotations

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ort_survey.nodes import Operator, one_node
from ort_survey.runtime import Runtime

Types = tuple[str, ...]  # An element type for each variable.
Row = tuple[frozenset[str], ...]  # It stands for every choice of one from each set.

# Any other failure may be the probe's fault, and proves nothing.
REFUSED = re.compile(
    r"Could not find an implementation|Failed to find kernel|Kernel not found"
    r"|No Op registered|is not a registered function|is deprecated in domain_version"
    r"|Type Error: Type '.*' of input parameter|bound to different types"
    r"|Invalid tensor data type|is not currently registered or supported"
    r"|InsertedPrecisionFreeCast|kernel is not supported in"
)
# These come after a kernel was found.
FOUND = re.compile(r"^$|during initialization|unsupported data type")
FIRST_OPSET_OF_ITS_CASTS = 6

# Other forms, whose function bodies have other operators.
VARIANTS: dict[str, list[dict[str, Any]]] = {
    "Gelu": [{"approximate": "tanh"}],
}


@dataclass
class Question:
    """Whether an operator loads at an opset, for every choice of types."""

    op: Operator
    opsets: range
    variables: list[str]
    probes: dict[Types, list[bytes]]


def open_variables(op: Operator) -> list[str]:
    names = [formal.variable for formal in op.inputs]
    names += [op.chosen_output[0]] if op.chosen_output else []
    return [v for v in dict.fromkeys(names) if len(op.elements(v)) > 1]


def alike_opsets(op: Operator) -> list[range]:
    """Runs of opsets that share an answer. A body's operators follow the model's opset."""
    first, end = op.schema.since_version, op.last_opset + 1
    starts = [first]
    if op.is_function:
        starts = list(range(first, end))
    elif not op.schema.domain and first < FIRST_OPSET_OF_ITS_CASTS < end:
        starts.append(FIRST_OPSET_OF_ITS_CASTS)
    return [range(*pair) for pair in itertools.pairwise([*starts, end])]


def forms(op: Operator) -> list[dict[str, Any]]:
    """Arguments for `one_node`. Types are refused only if no form loads."""
    if op.is_runtime_only:  # Inference may read an input or output that is optional.
        typed = [True for formal in op.inputs if formal.variable]
        return [{}, {"given": typed, "n_outputs": len(op.outputs)}]
    variants = VARIANTS.get(op.schema.name, []) if op.is_function else []
    return [{}, *({"attributes": attributes} for attributes in variants)]


def questions(ops: Iterable[Operator]) -> Iterator[Question]:
    for op in ops:
        variables = open_variables(op)
        for opsets in alike_opsets(op) if op.schema.name != "Constant" else []:
            probes = {
                types: [
                    one_node(
                        op,
                        opsets.start,
                        dict(zip(variables, types, strict=True)),
                        **form,
                    )
                    for form in forms(op)
                ]
                for types in itertools.product(*map(op.elements, variables))
            }
            yield Question(op, opsets, variables, probes)


def is_refusal(failures: list[str]) -> bool:
    return any(map(REFUSED.search, failures)) and not any(map(FOUND.search, failures))


def rows_of(accepted: Iterable[Types], width: int) -> list[Row]:
    """Merges rows that differ in one variable, for each variable in turn."""
    rows: list[Row] = [
        tuple(frozenset([t]) for t in types) for types in sorted(accepted)
    ]
    for at in reversed(range(width)):
        merged: dict[Row, frozenset[str]] = defaultdict(frozenset)
        for row in rows:
            merged[row[:at] + row[at + 1 :]] |= row[at]
        rows = [(*rest[:at], types, *rest[at:]) for rest, types in merged.items()]
    return rows


def row_text(op: Operator, variables: list[str], row: Row) -> str:
    words = []
    for variable, types in zip(variables, row, strict=True):
        taken = [e for e in op.elements(variable) if e in types]
        left = [e for e in op.elements(variable) if e not in types]
        if len(taken) < len(left):
            words.append(f"{variable}={','.join(taken)}")
        elif left:
            words.append(f"{variable}!={','.join(left)}")
    return " ".join(words)


def answer_text(op: Operator, variables: list[str], accepted: set[Types]) -> str:
    """Empty if it takes all that its signature allows."""
    if len(accepted) == math.prod(len(op.elements(v)) for v in variables):
        return ""
    rows = rows_of(accepted, len(variables))
    return " or ".join(row_text(op, variables, row) for row in rows) or "none"


def survey(
    runtime: Runtime, asked: list[Question], newest: dict[str, int]
) -> Iterator[str]:
    """`newest` is the last opset that the release takes of each domain that it limits."""
    asked = [
        q for q in asked if q.opsets.start <= newest.get(q.op.domain, q.opsets.start)
    ]
    models = [model for q in asked for each in q.probes.values() for model in each]
    failures = iter(runtime.failures(models))
    answers = []
    for q in asked:
        accepted = {
            types
            for types, each in q.probes.items()
            if not is_refusal([next(failures) for _ in each])
        }
        answers.append((q, answer_text(q.op, q.variables, accepted)))
    for (domain, name, text), group in itertools.groupby(
        answers,
        lambda answer: (answer[0].op.domain, answer[0].op.schema.name, answer[1]),
    ):
        run = [q.opsets for q, _ in group]
        # An open end lets releases with different newest opsets share the statement.
        last = "" if run[-1][-1] >= newest.get(domain, 1) else run[-1][-1]
        if text:
            yield f"kernel {name} {domain} {run[0].start}..{last} {text}"
