#!/usr/bin/env python3
"""Compare onnxlint with ONNX Runtime on random single-operator models, valid and damaged.

Each model is analysed with fixed and with symbolic input sizes. A false error, a false shape, a
working size that `sizes` excludes and a crash are wrong, and fail the run. A failure that onnxlint
misses and a size that it leaves unknown are counted. Needs numpy, onnx and onnxruntime.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
from differential import classical, contrib, layers, tensors  # noqa: F401
from differential.cases import GENERATORS, Case, Draw, damage
from differential.tolerated import is_tolerated

Json = dict[str, Any]
Observed = list[tuple[str, list[int]] | None]  # None for an output that is no tensor.
Remark = tuple[str, str]  # An outcome and its details.

WRONG = ("crash", "false error", "false shape", "excluded size")
RUNTIME_TIMEOUT_S = 5


def observe(model: bytes, feeds: Json) -> Observed | str:
    """The outputs' types and shapes, or the error."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = (
        onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    )
    options.intra_op_num_threads = 1
    try:
        return [
            (dtype_name(output.dtype), list(output.shape))
            if hasattr(output, "shape")
            else None
            for output in onnxruntime.InferenceSession(model, options).run(None, feeds)
        ]
    except Exception as error:  # noqa: BLE001 (its exceptions share no closer base)
        return " ".join(str(error).split())[-160:]


def dtype_name(dtype: Any) -> str:
    return str(
        onnx.TensorProto.DataType.Name(onnx.helper.np_dtype_to_tensor_dtype(dtype))
    ).lower()


def serve(pipe: Connection) -> None:
    onnxruntime.set_default_logger_severity(4)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    while True:
        pipe.send(observe(*pipe.recv()))


class Runtime:
    """ONNX Runtime in a process of its own, since damaged models can crash or hang it."""

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(
            target=serve, args=(theirs,), daemon=True
        )
        self.process.start()
        theirs.close()

    def run(self, case: Case) -> Observed | str:
        # Undeclared shapes keep ONNX's static inference out of the verdict.
        model = case.model(lambda _name, _shape: None)
        try:
            self.pipe.send((model.SerializeToString(), case.operands(constant=False)))
            if self.pipe.poll(RUNTIME_TIMEOUT_S):
                result: Observed | str = self.pipe.recv()
                return result
        except (EOFError, OSError):
            pass
        self.process.kill()
        self.start()
        return "ONNX Runtime crashed or hung"


def ask(client: str, command: str, path: Path) -> Json:
    argv = [client, command, "--no-daemon", "--format", "json", str(path)]
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1) or not done.stdout:
        raise ChildProcessError(
            f"{command} exited with {done.returncode}: {done.stderr[-300:]}"
        )
    answer: Json = json.loads(done.stdout)
    return answer


def first_error(answer: Json) -> str | None:
    errors = (
        d["message"] for d in answer.get("diagnostics", []) if d["severity"] == "error"
    )
    return next(errors, None)


def evaluate(expression: int | str | None, values: dict[str, int]) -> int | None:
    """None if it is unknown, or depends on the data."""
    if not isinstance(expression, str):
        return expression
    try:
        return int(eval(expression, {"__builtins__": {"min": min, "max": max}}, values))
    except (NameError, ZeroDivisionError):
        return None


def bind(answer: Json, sizes: dict[str, int]) -> dict[str, int]:
    values = dict(sizes)
    for symbol in answer["symbols"]:
        if (value := evaluate(symbol.get("expr"), values)) is not None:
            values[symbol["name"]] = value
    return values


def judge_shapes(
    answer: Json, observed: Observed, sizes: dict[str, int]
) -> Iterator[Remark]:
    claims = {tensor["name"]: tensor for tensor in answer["tensors"]}
    values = bind(answer, sizes)
    for i, output in enumerate(observed):
        if output is None:
            continue
        dtype, shape = output
        claim = claims[f"y{i}"]
        details = f"y{i} is {dtype}{shape}, not {claim['dtype']}{claim['shape']}"
        dims = [None] * len(shape) if claim["shape"] is None else claim["shape"]
        if (
            claim["dtype"] not in (dtype, None)
            or len(dims) != len(shape)
            or any(
                evaluate(dim, values) not in (size, None)
                for dim, size in zip(dims, shape)
            )
        ):
            yield "false shape", details
        elif None in (claim["dtype"], claim["shape"], *dims):
            yield "unknown", details


def allows(answer: Json, sizes: dict[str, int]) -> bool:
    def within(size: int, span: Json) -> bool:
        return bool(
            span["min"] <= size <= (span.get("max") or size)
            and size % span.get("period", 1) in span.get("residues", [0])
        )

    values = bind(answer, sizes)
    return all(
        any(within(sizes[symbol["name"]], span) for span in symbol["allowed"])
        for symbol in answer["symbols"]
        if "allowed" in symbol and symbol["name"] in sizes
    ) and all(
        evaluate(rule["expr"], values) != 0 for rule in answer.get("constraints", [])
    )


def breaks_onnx_inference(path: Path) -> bool:
    try:
        onnx.shape_inference.infer_shapes(onnx.load(path), strict_mode=True)
    except onnx.shape_inference.InferenceError:
        return True
    return False


def compare(
    case: Case, observed: Observed | str, client: str, path: Path
) -> Iterator[Remark]:
    onnx.save(case.model(lambda _name, shape: shape), path)
    fixed = ask(client, "shapes", path)
    error = first_error(fixed)
    if isinstance(observed, str):
        yield ("refused", error) if error else ("missed", observed)
        return
    if error:
        is_excused = breaks_onnx_inference(path) or is_tolerated(case.op, error)
        yield "tolerated" if is_excused else "false error", error
        return
    yield from judge_shapes(fixed, observed, {})

    # Free sizes are at least 1, so an empty axis stays fixed.
    feeds = case.operands(constant=False)
    sizes = {
        f"{name}_{i}": n for name, x in feeds.items() for i, n in enumerate(x.shape)
    }
    onnx.save(
        case.model(lambda name, s: [n and f"{name}_{i}" for i, n in enumerate(s)]), path
    )
    symbolic = ask(client, "shapes", path)
    if error := first_error(symbolic):
        yield "false error", f"with symbolic sizes: {error}"
    yield from judge_shapes(symbolic, observed, sizes)
    if not allows(ask(client, "sizes", path), sizes):
        yield "excluded size", "`sizes` leaves out these sizes"


def run_family(
    name: str, runtime: Runtime, path: Path, args: argparse.Namespace
) -> Counter[str]:
    counts: Counter[str] = Counter()
    shown: set[tuple[str, str, str]] = set()
    for seed in range(args.seed, args.seed + args.count):
        draw = Draw(f"{name} {seed}")
        case = GENERATORS[name](draw)
        if draw.random() < 0.5:
            damage(case, draw)
        try:
            outcome, details = min(
                compare(case, runtime.run(case), args.client, path),
                key=lambda remark: remark[0] not in WRONG,
                default=("right", ""),
            )
        except ChildProcessError as error:
            outcome, details = "crash", str(error)
        counts[outcome] += 1
        kind = (case.op, outcome, re.sub(r"\[.*?\]|\{.*?\}|-?\d+", "", details))
        if (outcome in WRONG or outcome in args.show) and kind not in shown:
            shown.add(kind)
            print(f"  {outcome}, seed {seed}: {case}\n      {details}")
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "families", nargs="*", metavar="FAMILY", help=", ".join(GENERATORS)
    )
    parser.add_argument("--client", default="build/onnxlint-client")
    parser.add_argument("--count", type=int, default=200, help="models for each family")
    parser.add_argument("--seed", type=int, default=0, help="that of the first model")
    parser.add_argument(
        "--show",
        action="append",
        default=[],
        choices=["missed", "unknown", "tolerated", "refused"],
        help="also list one model for each kind of this outcome",
    )
    args = parser.parse_args()
    if unknown := set(args.families) - set(GENERATORS):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")

    runtime = Runtime()
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for name in args.families or GENERATORS:
            counts = run_family(name, runtime, Path(folder, "case.onnx"), args)
            print(f"{name}: {summary(counts)}", flush=True)
            total += counts
    print(f"total: {summary(total)}")
    return int(any(total[outcome] for outcome in WRONG))


def summary(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())


if __name__ == "__main__":
    sys.exit(main())
