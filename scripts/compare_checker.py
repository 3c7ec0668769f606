#!/usr/bin/env python3
"""Time `onnxlint-client check` beside onnx's checker on the named models, and print a Markdown table.

Needs a Python with onnx. Our time is that of the whole process, with no daemon. onnx is timed twice:
as a command, and as the bare call of check_model(path, full_check=True) in a warm interpreter.
"""

from __future__ import annotations

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import onnx

PEER_COMMAND = "import sys, onnx\nfor path in sys.argv[1:]: onnx.checker.check_model(path, full_check=True)"
HEADINGS = [
    "Model",
    "MB",
    "onnxlint",
    "Without weights",
    "onnx, call",
    "Ratio",
    "onnx, command",
    "Ratio",
]


def run(*argv: str) -> None:
    """Findings are an answer too; any higher status is not."""
    done = subprocess.run(
        argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
    )
    if done.returncode not in (0, 1):
        sys.exit(f"{argv[0]} failed: {done.stderr.decode(errors='replace')}")


def call_peer(paths: Sequence[str]) -> None:
    for path in paths:
        onnx.checker.check_model(path, full_check=True)


def median_times(jobs: Sequence[Callable[[], None]], rounds: int) -> list[float]:
    """In milliseconds. The jobs take turns, so that all meet the same load; a first round warms the caches."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds + 1):
        for job, taken in zip(jobs, times):
            start = time.perf_counter()
            job()
            taken.append((time.perf_counter() - start) * 1e3)
    return [statistics.median(taken[1:]) for taken in times]


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def compare(label: str, paths: Sequence[str], client: str, rounds: int) -> None:
    ours, skipping, call, command = median_times(
        [
            lambda: run(client, "check", "--no-daemon", "--", *paths),
            lambda: run(client, "check", "--no-daemon", "--skip-weights", "--", *paths),
            lambda: call_peer(paths),
            lambda: run(sys.executable, "-c", PEER_COMMAND, *paths),
        ],
        rounds,
    )
    megabytes = sum(Path(path).stat().st_size for path in paths) / 1e6
    figures = [megabytes, ours, skipping, call, call / ours, command, command / ours]
    print_row([label, *(f"{figure:.1f}" for figure in figures)])


def peer_accepts(path: str) -> bool:
    """onnx stops at the first fault, so its time on a model that it refuses says nothing."""
    try:
        call_peer([path])
    except (
        onnx.checker.ValidationError,
        onnx.shape_inference.InferenceError,
        ValueError,
    ) as error:
        print(
            f"left out, as onnx refuses it: {path}: {str(error).strip().splitlines()[0]}",
            file=sys.stderr,
        )
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", metavar="MODEL")
    parser.add_argument(
        "--client",
        default=str(Path(__file__).resolve().parent.parent / "build/onnxlint-client"),
    )
    parser.add_argument(
        "--rounds",
        type=int,
        default=5,
        help="how many times each is timed (default: 5)",
    )
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    for path in [args.client, *args.models]:
        if not Path(path).is_file():
            parser.error(f"no such file: {path}")

    paths = [path for path in args.models if peer_accepts(path)]
    print(f"onnx {onnx.__version__}; wall time in ms, the median of {args.rounds}\n")
    print_row(HEADINGS)
    print_row(["---"] + ["--:"] * (len(HEADINGS) - 1))
    for path in paths:
        compare(path, [path], args.client, args.rounds)
    if len(paths) > 1:
        compare(f"All {len(paths)} in one run", paths, args.client, args.rounds)


if __name__ == "__main__":
    main()
