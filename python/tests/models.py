"""Making the tests' models."""

import os
import subprocess
import sys

import onnx

HEADER = '<ir_version: 10, opset_import: ["" : 18, "ai.onnx.ml" : 3]>\n'


def parse(graph: str) -> onnx.ModelProto:
    return onnx.parser.parse_model(HEADER + graph)


def saved(model: onnx.ModelProto, path: str = "model.onnx", external: bool = False) -> str:
    copy = onnx.ModelProto.FromString(model.SerializeToString())
    onnx.save(copy, path, save_as_external_data=external, location="weights.bin")
    return path


def client(*arguments: str) -> str:
    """All that the program from the wheel prints."""
    program = os.environ.get("ONNXLINT_CLIENT", os.path.join(sys.prefix, "bin", "onnxlint-client"))
    run = subprocess.run(
        [program, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return run.stdout.rstrip("\n")


def python(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
