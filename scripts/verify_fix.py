#!/usr/bin/env python3
"""Show that `fix` keeps the meaning of models, by ONNX's checker and ONNX Runtime.

Every .onnx file under the given directories is repaired. One with nothing to mend must come back
byte for byte, and every finding that was marked fixable must be gone. A repaired one that now has
no errors must pass onnx's full check and, where the original ran, give the same outputs.
"""

import argparse
import collections
import filecmp
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort

FREE_SIZES = (1, 2, 32, 64, 224)
MOST_ELEMENTS = 1 << 24


class Mismatch(Exception):
    """The repair did something that it must not."""


def ask(client: str, *arguments: str | Path) -> Any:
    command = [client, *map(str, arguments), "--no-daemon", "--format", "json"]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode < 0:
        raise Mismatch(f"signal {-done.returncode}")
    return json.loads(done.stdout) if done.stdout else None


def open_session(path: Path) -> ort.InferenceSession:
    options = ort.SessionOptions()
    # Both change the rounding once an initializer is no longer an input.
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.intra_op_num_threads = 1
    ort.set_seed(0)
    return ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def make_inputs(session: ort.InferenceSession, free_size: int) -> list[Any]:
    random = np.random.default_rng(0)
    arrays = []
    for entry in session.get_inputs():
        element = getattr(
            onnx.TensorProto, entry.type.removeprefix("tensor(")[:-1].upper()
        )
        dtype = onnx.helper.tensor_dtype_to_np_dtype(element)
        shape = [
            size if isinstance(size, int) else free_size if axis else 1
            for axis, size in enumerate(entry.shape)
        ]
        if np.prod(shape, dtype=float) > MOST_ELEMENTS:
            raise MemoryError(entry.name)
        values = random.random(shape) if dtype.kind == "f" else np.ones(shape)
        arrays.append(np.asarray(values).astype(str if dtype.kind == "O" else dtype))
    return arrays


def run(session: ort.InferenceSession, arrays: list[Any]) -> list[Any]:
    """Inputs and outputs go by position, since a repair may rename them."""
    names = [entry.name for entry in session.get_inputs()]
    return list(session.run(None, dict(zip(names, arrays, strict=True))))


def run_original(path: Path) -> tuple[list[Any], list[Any]] | None:
    try:
        session = open_session(path)
    except Exception:  # noqa: BLE001 - ONNX Runtime's errors share no narrower base.
        return None
    for size in FREE_SIZES:
        try:
            arrays = make_inputs(session, size)
            return arrays, run(session, arrays)
        except Exception:  # noqa: BLE001, S112
            continue
    return None


def compare_outputs(original: Path, repaired: Path) -> str:
    observed = run_original(original)
    if observed is None:
        return (
            "runs only when repaired"
            if run_original(repaired)
            else "runs in neither form"
        )
    arrays, expected = observed
    try:
        np.testing.assert_equal(
            run(open_session(repaired), arrays)[: len(expected)], expected
        )
    except Exception as error:
        raise Mismatch(f"ONNX Runtime: {error}") from error
    return "same outputs"


def check_fully(path: Path) -> None:
    try:
        onnx.checker.check_model(path, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        # ONNX Runtime puts some operators of its own in the default domain.
        if "No Op registered" not in str(error):
            raise Mismatch(f"onnx.checker: {error}") from error


def verify(client: str, model: Path, output: Path, options: list[str]) -> str:
    result = ask(client, "fix", model, "-o", output, *options)
    if result is None or result.get("damaged"):
        return "not a model"
    if result["refused"]:
        return "refused"

    before = ask(client, "check", model)["files"][0]["diagnostics"]
    promised = {finding["rule"] for finding in before if finding.get("fixable")}
    made = {change["repair"] for change in result["changes"]} - {"external-data"}
    if left := [
        finding["rule"] for finding in result["diagnostics"] if finding.get("fixable")
    ]:
        raise Mismatch(f"still fixable: {left}")
    if not made:
        if promised or not filecmp.cmp(model, output, shallow=False):
            raise Mismatch(
                "nothing was mended, yet a repair was promised or the bytes differ"
            )
        return "nothing to mend, same bytes"
    if not promised and not options:
        raise Mismatch(f"no finding announced {made}")
    if result["errors"]:
        return "repaired, other errors remain"
    check_fully(output)
    return f"repaired, passes the full check, {compare_outputs(model, output)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--client", default="build/onnxlint-client")
    parser.add_argument(
        "--options", default="", help="more options for fix: --options=--strip-docs"
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="list every model")
    arguments = parser.parse_args()
    ort.set_default_logger_severity(4)

    outcomes: collections.Counter[str] = collections.Counter()
    for model in sorted(
        path for root in arguments.directories for path in root.rglob("*.onnx")
    ):
        with tempfile.TemporaryDirectory() as folder:
            try:
                output = Path(folder, model.name)
                outcome = verify(
                    arguments.client, model, output, arguments.options.split()
                )
            except Mismatch as mismatch:
                outcome = "WRONG"
                print(f"{model}: {mismatch}", flush=True)
        if arguments.verbose or outcome == "refused":
            print(f"{model}: {outcome}", flush=True)
        outcomes[outcome] += 1
    for outcome, count in outcomes.most_common():
        print(f"{count:6} {outcome}")
    return 1 if outcomes["WRONG"] or not outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
