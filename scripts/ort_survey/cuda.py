"""The CUDA provider's kernels, from the list that each release publishes. Nothing is run."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ort_survey.datafile import DataFile
from ort_survey.nodes import Operator

Types = dict[str, set[str]]  # By type variable.


@dataclass
class Kernel:
    since: range  # The versions of the operator that it serves.
    types: Types


def read_list(text: str, provider: str) -> dict[tuple[str, str], list[Kernel]]:
    section = text.split(f"implemented by {provider}ExecutionProvider")[1].split(
        "\n## "
    )[0]
    kernels: dict[tuple[str, str], list[Kernel]] = defaultdict(list)
    domain = name = ""
    for line in section.splitlines():
        if heading := re.search(r"Operator Domain:\*\* \*(.*?)\*", line):
            domain = heading[1]
        elif row := re.fullmatch(
            r"\|(\w*)\|.*\|\[?(\d+)(?:\+|, (\d+))?\]?\|(.*)\|", line
        ):
            name = row[1] or name
            # "13+" serves the version of opset 13 for as long as that lasts, and no later one.
            last = int(row[3] or row[2])
            types = {
                variable: set(re.findall(r"(?<!\()tensor\((\w+)\)", listed))
                for variable, listed in re.findall(r"\*\*(\w+)\*\* = ([^<]*)", row[4])
            }
            kernels[domain, name].append(Kernel(range(int(row[2]), last + 1), types))
    return kernels


def types_of(
    op: Operator, kernels: dict[tuple[str, str], list[Kernel]]
) -> Types | None:
    """What some kernel takes of each variable; None if there is no kernel."""
    own = [
        k.types
        for k in kernels[op.domain, op.schema.name]
        if op.schema.since_version in k.since
    ]
    if not own:
        return None
    return {
        v: set().union(*(t.get(v, op.elements(v)) for t in own)) for v in op.allowed
    }


def left_to_cpu(
    op: Operator, cuda: Types, cpu: Types | None
) -> Iterator[tuple[int, list[str]]]:
    """The types of an input that CUDA does not take. A function may be expanded for it instead."""
    firsts = {
        formal.variable: slot for slot, formal in reversed(list(enumerate(op.inputs)))
    }
    for variable, slot in sorted(firsts.items(), key=lambda pair: pair[1]):
        left = [
            element
            for element in op.elements(variable)
            if element not in cuda[variable]
            and (not op.is_function or (cpu and element in cpu[variable]))
        ]
        if left:
            yield slot, left


def statements(text: str, ops: list[Operator]) -> Iterator[str]:
    cuda, cpu = read_list(text, "CUDA"), read_list(text, "CPU")
    yield "unlisted fallback"
    for (domain, name), group in itertools.groupby(
        ops, lambda op: (op.domain, op.schema.name)
    ):
        answers = []
        for op in group:
            own, other = types_of(op, cuda), types_of(op, cpu)
            is_expanded = other is None and (op.is_function or name == "Constant")
            answers.append(
                (
                    op,
                    list(left_to_cpu(op, own, other))
                    if own
                    else []
                    if is_expanded
                    else None,
                )
            )
        for is_there, listed in itertools.groupby(
            answers, lambda answer: answer[1] is not None
        ):
            if is_there:
                yield f"has {domain} {name}:{opsets([op for op, _ in listed])}"
        for left, run in itertools.groupby(answers, lambda answer: answer[1]):
            where = f"domain is {domain}"
            if domain == "ai.onnx":
                where += f" and opset in {opsets([op for op, _ in run])}"
            for slot, types in left or []:
                yield f"fallback {name} when in{slot} type {','.join(types)} and {where}"


def record(release: str, text: str, known: list[str], ops: list[Operator]) -> None:
    """A later release with no list of its own keeps the operators. Its other nodes are not judged."""
    file = DataFile("onnxruntime-cuda.kernels.txt", known)
    found = list(statements(text, ops))
    file.replace(release, found)
    for later in known[known.index(release) + 1 :]:
        if "unlisted fallback" not in file.of(later):
            file.replace(
                later,
                [statement for statement in found if statement.startswith("has ")],
            )
    file.path.write_text(file.text(known))


def opsets(versions: list[Operator]) -> str:
    return f"{versions[0].schema.since_version}..{versions[-1].last_opset}"
