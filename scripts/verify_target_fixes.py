#!/usr/bin/env python3
"""Runs `fix --target` on one-node models, and checks in ONNX Runtime that their results stay the same.

Needs numpy, onnx and onnxruntime.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from probing import models
from probing.models import Probe

TARGETS = ["opencv-dnn@4.13", "openvino", "nnef", "tensorrt@7.0", "tensorrt@8.6"]


def fault_of(probe: Probe, fixed: bytes) -> str:
    outputs = models.reference().run(fixed, probe.case.operands(constant=False), {})
    if isinstance(outputs, str):
        return outputs
    for name, want in probe.expected.items():
        got = outputs[name]
        tolerance = 2e-2 if want.dtype == np.float16 else 1e-4
        if (got.shape, got.dtype) != (want.shape, want.dtype):
            return f"{name} is {got.dtype}{got.shape}, for {want.dtype}{want.shape}"
        if not np.allclose(got, want, tolerance, tolerance, equal_nan=True):
            return f"{name} has other values"
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client")
    parser.add_argument("--target", action="append", help="may be repeated")
    parser.add_argument("--op", action="append", help="only this operator")
    args = parser.parse_args()
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in.onnx"), Path(folder, "out.onnx")
        for op, probes in models.seeds().items():
            if op == "Dropout" or (args.op and op not in args.op):
                continue
            for probe in filter(Probe.find_expected, probes):
                source.write_bytes(model := probe.model())
                seen = {model}
                for target in args.target or TARGETS:
                    command = [
                        args.client,
                        "fix",
                        "--no-daemon",
                        source,
                        "-o",
                        result,
                        "--target",
                        target,
                    ]
                    result.unlink(missing_ok=True)
                    done = subprocess.run(
                        command, capture_output=True, text=True, check=False
                    )
                    if result.exists() and (fixed := result.read_bytes()) in seen:
                        continue
                    if not result.exists():
                        fault = f"nothing written: {done.stdout} {done.stderr}"
                    else:
                        seen.add(fixed)
                        fault = fault_of(probe, fixed)
                    counts["wrong" if fault else "the same"] += 1
                    if fault:
                        print(target, probe.case, " ".join(fault.split()), sep="\t")
    print(dict(counts))
    return bool(counts["wrong"])


if __name__ == "__main__":
    sys.exit(main())
