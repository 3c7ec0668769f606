"""Loads or runs each model of standard input, and prints why it failed, or "".

It runs in the Python of the release under test, which may be old and may lack onnx.
"""

import base64
import json
import sys

import onnxruntime


def attempt(stage: str, model: bytes) -> str:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = (
        onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    )
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(
            model, options, ["CPUExecutionProvider"], enable_fallback=0
        )
        if stage == "run":
            session.run(None, {})
    except Exception as error:  # noqa: BLE001 (its exceptions share no closer base)
        return str(error)
    return ""


onnxruntime.set_default_logger_severity(4)
print("@" + json.dumps(onnxruntime.__version__), flush=True)
for line in sys.stdin:
    print("@" + json.dumps(attempt(sys.argv[1], base64.b64decode(line))), flush=True)
