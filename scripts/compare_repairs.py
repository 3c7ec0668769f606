#!/usr/bin/env python3
"""Time `onnxlint-client fix` beside other tools, in CPU seconds from file to file.

    python scripts/compare_repairs.py simplify MODEL...    needs onnxslim and onnxruntime
    python scripts/compare_repairs.py fp16 MODEL...        needs onnxruntime

Our time is that of the whole process. The others run in a warm interpreter. A model on which one of
them fails is left out of that comparison.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import onnx
import onnxruntime


def slim(model: str, output: str) -> None:
    import onnxslim

    onnxslim.slim(model, output)


def optimise(model: str, output: str) -> None:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = (
        onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    )
    options.optimized_model_filepath = output
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def halve(model: str, output: str) -> None:
    from onnxruntime.transformers.float16 import convert_float_to_float16

    onnx.save(convert_float_to_float16(onnx.load(model), keep_io_types=True), output)


PEERS: dict[str, dict[str, Callable[[str, str], None]]] = {
    "simplify": {"onnxslim": slim, "ONNX Runtime, basic": optimise},
    "fp16": {"ONNX Runtime's converter": halve},
}


def our_time(client: str, job: str, model: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [
            client,
            "fix",
            "--no-daemon",
            f"--{job}",
            model,
            "-o",
            f"{folder}/out.onnx",
        ]
        subprocess.run(command, capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def peer_time(peer: Callable[[str, str], None], model: str) -> float | None:
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        try:
            peer(model, f"{folder}/out.onnx")
        except Exception as error:  # noqa: BLE001
            print(f"{model}: {type(error).__name__}")
            return None
        return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=PEERS)
    parser.add_argument("models", nargs="+")
    parser.add_argument(
        "--client", default=str(Path(__file__).parents[1] / "build/onnxlint-client")
    )
    args = parser.parse_args()

    ours = [our_time(args.client, args.job, model) for model in args.models]
    for name, peer in PEERS[args.job].items():
        times = [
            (mine, peer_time(peer, model)) for mine, model in zip(ours, args.models)
        ]
        pairs = [(mine, theirs) for mine, theirs in times if theirs is not None]
        mine, theirs = (sum(column) for column in zip(*pairs))
        print(
            f"{len(pairs)} models: {mine:.2f} s; {name} {theirs:.2f} s, {theirs / mine:.1f} times"
        )


if __name__ == "__main__":
    main()
