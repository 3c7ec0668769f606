"""Turns the outcomes of one operator's probes into limits.

A limit needs two probes that differ in one operand, of which one works and the other does not, and
it must hold for every probe that it covers. So it names a cause, and no probe contradicts it.
"""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from onnx import helper

from .models import Probe, type_name

Limit = tuple[str, ...]  # Tests that hold together.
FLAG = re.compile(
    r"^(?!axis|batch_dims|k$|size|num_|.*_size|blocksize|group|start|end|max_|.*_heads)"
)


def list_tests(operand: str, values: Any) -> Iterator[str]:
    if np.any(values < 0):
        yield f"{operand} not in 0.."
    for usual in (0, 1):
        if np.any(values != usual):
            yield f"{operand} not in {usual}"


def attribute_tests(probe: Probe) -> Iterator[str]:
    for name, attribute in probe.schema.attributes.items():
        value, default = probe.case.attrs.get(name), attribute.default_value
        yield f".{name} not present" if value is None else f".{name} present"
        operand = f".{name}"
        if default.type in (default.INT, default.STRING):
            usual = helper.get_attribute_value(default)
            usual = usual.decode() if isinstance(usual, bytes) else usual
            operand, value = f"{operand}={usual}", usual if value is None else value
        if isinstance(value, str) and name != "equation":
            yield f"{operand} is {value}"
        elif isinstance(value, int):
            yield (
                f"{operand} in {value}"
                if FLAG.match(name)
                else f"{operand} not in 0.."
                if value < 0
                else f"{operand} in 0.."
            )
        elif isinstance(value, list) and isinstance(value[0], int):
            yield from list_tests(operand, np.array(value))


def tests_of(probe: Probe) -> set[str]:
    """What is true of the probe, in the words of the target files."""
    case = probe.case
    tests = {
        *attribute_tests(probe),
        *(f"out{i} present" for i in range(1, len(case.outputs))),
    }
    for slot in range(max(len(case.inputs), len(probe.schema.inputs))):
        operand = case.inputs[slot] if slot < len(case.inputs) else None
        tests.add(f"in{slot} present" if operand else f"in{slot} not present")
        if operand:
            array = operand.array
            if not operand.is_constant:
                tests.add(f"in{slot} fed")
            tests |= {
                f"in{slot} type {type_name(array.dtype)}",
                f"in{slot} rank {array.ndim}",
            }
    return tests


def causes(changed: str, only_in_bad: set[str]) -> list[str]:
    """The tests that tell the two probes apart and concern what was changed, presence last."""
    found = [
        test for test in only_in_bad if re.match(re.escape(changed) + "[ =]", test)
    ]
    if any(test.endswith(" present") for test in found) and changed[0] != ".":
        found = [test for test in found if test.endswith(" present")]
    return sorted(
        found,
        key=lambda test: (test.endswith(" present"), not test.endswith(".."), test),
    )


class Learner:
    def __init__(
        self, probes: list[Probe], is_reliable: Callable[[Probe, str], bool]
    ) -> None:
        """`is_reliable` says whether a refusal may be blamed on a cause, and not on the driver."""
        self.tests = {probe: tests_of(probe) for probe in probes}
        self.n_seeds = len({probe.seed for probe in probes if probe.outcome == "ok"})
        self.is_reliable = is_reliable

    def holds(self, limit: Limit) -> bool:
        covered = [
            probe for probe, tests in self.tests.items() if tests.issuperset(limit)
        ]
        seeds = {probe.seed for probe in covered if self.is_reliable(probe, limit[0])}
        enough = (
            1
            if limit[0].endswith(" fed")
            else 4
            if " rank " in limit[0]
            else min(2, self.n_seeds)
        )
        return len(seeds) >= enough and all(
            probe.outcome == "refuses" for probe in covered
        )

    def explain(self, bad: Probe, cause: str) -> str | None:
        """The widest limit that blames this cause."""
        fed = sorted(
            test for test in self.tests[bad] if test.endswith(" fed") and test != cause
        )
        for limit in ((cause,), *((cause, test) for test in fed)):
            if self.holds(limit):
                # A runtime may fold a node whose inputs are all known, and so never meet the limit.
                is_fed = any(test.endswith(" fed") for test in limit)
                return f"refuses {bad.case.op} when {' and '.join(limit if is_fed else (*limit, 'out0 fed'))}"
        return None

    def limits(self) -> Iterator[str]:
        for probe in self.tests:
            if not probe.parent or not probe.changed:
                continue
            good, bad = (
                (probe, probe.parent)
                if probe.outcome == "ok"
                else (probe.parent, probe)
            )
            if (good.outcome, bad.outcome) == ("ok", "refuses"):
                found = (
                    self.explain(bad, cause)
                    for cause in causes(
                        probe.changed, self.tests[bad] - self.tests[good]
                    )
                )
                yield from itertools.islice(filter(None, found), 1)


def merged(limits: list[str]) -> list[str]:
    """Joins limits that differ in one value, and then those that differ in the operator."""
    for pattern in (
        r"(\w+ \S+ when \S+ (?:type|rank|is|in) )([^\s.]+)((?: .*)?)",
        r"(\w+ \S+ when in)(\d+)( fed)",
        r"(\w+ )(\S+)( .*)",
    ):
        groups = defaultdict(list)
        for limit in limits:
            match = re.fullmatch(pattern, limit)
            groups[(match[1], match[3]) if match else (limit, "")].append(
                match[2] if match else ""
            )
        limits = [
            f"{head}{','.join(sorted(values))}{tail}"
            for (head, tail), values in groups.items()
        ]
    return sorted(limits)


def unmerged(limit: str) -> list[str]:
    if not (
        match := re.search(
            r"(?:(?<= in)(?=\d)|(?<= )(?!in\d))[^\s,]+(?:,[^\s,]+)+", limit
        )
    ):
        return [limit]
    head, tail = limit[: match.start()], limit[match.end() :]
    return [
        one for value in match[0].split(",") for one in unmerged(head + value + tail)
    ]
