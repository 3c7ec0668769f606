#!/usr/bin/env python3
"""Surveys installed releases of ONNX Runtime, and updates src/targets/data with them.

Run it in a Python that has the onnx and onnxruntime that the signatures come from.
"""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from ort_survey import contrib, cuda, kernels, versions
from ort_survey.datafile import DATA, DataFile, in_order
from ort_survey.limits import LimitsFile
from ort_survey.nodes import operators
from ort_survey.runtime import Runtime

RELEASES = re.compile(r"^releases (.*)$", re.MULTILINE)


class Survey:
    def __init__(self) -> None:
        (listed,) = RELEASES.findall((DATA / "onnxruntime.txt").read_text())
        self.known: list[str] = listed.split()
        self.versions = DataFile("onnxruntime.txt", self.known)
        self.contrib = DataFile("onnxruntime.contrib.txt", self.known)
        self.kernels = DataFile("onnxruntime.kernels.txt", self.known)
        self.limits = LimitsFile(self.known)
        self.ops = list(operators())
        self.questions = list(kernels.questions(self.ops))

    def ask(self, runtime: Runtime) -> dict[DataFile, set[str]]:
        newest = versions.newest_opsets(runtime)
        return {
            self.versions: {f"ir {versions.newest_ir(runtime)}"}
            | {f"opset {domain} 1..{last} refuses" for domain, last in newest.items()},
            self.contrib: set(contrib.survey(contrib.read_schemas(runtime, self.ops))),
            self.kernels: set(kernels.survey(runtime, self.questions, newest)),
        }

    def record(self, runtime: Runtime) -> None:
        self.known = sorted({*self.known, runtime.release}, key=in_order)
        self.versions.before = RELEASES.sub(
            f"releases {' '.join(self.known)}", self.versions.before
        )
        for file, statements in self.ask(runtime).items():
            file.replace(runtime.release, statements)
        self.limits.survey(runtime)

    def differences(self, runtime: Runtime) -> list[str]:
        """What it has (+) or lacks (-) of the statements for its release."""
        pairs = [
            (found, file.of(runtime.release))
            for file, found in self.ask(runtime).items()
        ]
        pairs += [
            (
                {limit.statement.strip() for limit in self.limits.holding(runtime)},
                {
                    limit.statement.strip()
                    for limit in self.limits.limits
                    if runtime.release in limit.releases
                },
            )
        ]
        lines = [
            f"{statement} (+)"
            for found, stated in pairs
            for statement in found - stated
        ]
        lines += [
            f"{statement} (-)"
            for found, stated in pairs
            for statement in stated - found
        ]
        return sorted(lines)

    def write(self) -> None:
        files = (self.versions, self.contrib, self.kernels, self.limits)
        for path, text in [(file.path, file.text(self.known)) for file in files]:
            path.write_text(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    place = "a Python interpreter, or the directory of an npm package"
    for name, summary in {
        "record": "write down what these releases accept",
        "check": "list where they differ from what is written down",
    }.items():
        commands.add_parser(name, help=summary).add_argument(
            "runtimes", nargs="+", type=Path, help=place
        )
    newest = commands.add_parser(
        "schemas",
        help="find what the newest release adds to the schemas; takes minutes",
    )
    newest.add_argument("runtime", type=Path, help=place)
    listed = commands.add_parser(
        "cuda", help="read a release's docs/OperatorKernels.md"
    )
    listed.add_argument("release")
    listed.add_argument("file", type=Path)
    args = parser.parse_args()

    if args.command == "schemas":
        runtime = Runtime(args.runtime)
        contrib.write_additions(
            runtime, contrib.read_schemas(runtime, list(operators(is_widened=False)))
        )
        return 0
    survey = Survey()
    if args.command == "cuda":
        cuda.record(args.release, args.file.read_text(), survey.known, survey.ops)
    elif args.command == "record":
        for runtime in map(Runtime, args.runtimes):
            survey.record(runtime)
        survey.write()
    else:
        lines = [
            line
            for place in args.runtimes
            for line in survey.differences(Runtime(place))
        ]
        print(*lines, sep="\n", end="\n" * bool(lines))
        return int(bool(lines))
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
