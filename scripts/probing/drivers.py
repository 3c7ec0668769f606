"""Runs models in one runtime. This file runs in that runtime's own Python, which needs only numpy.

It reads pickled jobs from standard input and answers each on standard output, until it crashes.
"""

from __future__ import annotations

import ctypes
import os
import pickle
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any, Protocol

import numpy as np

Arrays = dict[str, Any]
Packed = dict[str, tuple[str, tuple[int, ...], bytes]]

CPU_LIMIT_S = 3


def pack(arrays: Arrays) -> Packed:
    """Pickled arrays cannot pass between the major versions of numpy."""
    return {name: (a.dtype.name, a.shape, a.tobytes()) for name, a in arrays.items()}


def unpack(packed: Packed) -> Arrays:
    return {
        name: np.frombuffer(data, dtype).reshape(shape).copy()
        for name, (dtype, shape, data) in packed.items()
    }


class Driver(Protocol):
    version: str

    def load(self, model: bytes) -> None: ...

    def run(self, feeds: Arrays, outputs: dict[str, str]) -> Arrays:
        """`outputs` gives the element type that each should have. Shapes need not be right."""


class OnnxRuntime:
    def __init__(self) -> None:
        import onnxruntime

        self.version: str = onnxruntime.__version__
        self.new_session = onnxruntime.InferenceSession
        self.options = onnxruntime.SessionOptions()
        self.options.graph_optimization_level = (
            onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        )
        self.options.intra_op_num_threads = 1

    def load(self, model: bytes) -> None:
        self.session = self.new_session(model, self.options)

    def run(self, feeds: Arrays, outputs: dict[str, str]) -> Arrays:
        names = [output.name for output in self.session.get_outputs()]
        arrays = dict(zip(names, self.session.run(names, feeds)))
        if not all(
            isinstance(a, np.ndarray)
            and a.dtype.isbuiltin == 1
            and a.dtype.kind in "biuf"
            for a in arrays.values()
        ):
            raise TypeError("an output is no tensor of plain numbers")
        return arrays


class OpenCV:
    def __init__(self) -> None:
        import cv2

        cv2.setNumThreads(1)
        self.cv2: Any = cv2
        self.version: str = self.cv2.__version__

    def load(self, model: bytes) -> None:
        self.net = self.cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))

    def run(self, feeds: Arrays, outputs: dict[str, str]) -> Arrays:
        for name, array in feeds.items():
            as_float = self.version.startswith("4.") or array.dtype == np.float16
            blob = np.atleast_1d(array.astype(np.float32) if as_float else array)
            # Without the wrapper, the last axis of three is taken for channels.
            self.net.setInput(self.cv2.Mat(blob, wrap_channels=False), name)
        ends = self.net.getUnconnectedOutLayersNames()
        names = [name for name in ends if name in outputs] or list(outputs)
        return dict(zip(names, self.net.forward(names)))


class OpenVINO:
    """Through the C interface, which is all that conda-forge's libopenvino has."""

    class Shape(ctypes.Structure):
        _fields_ = (("rank", ctypes.c_int64), ("dims", ctypes.POINTER(ctypes.c_int64)))

    def __init__(self) -> None:
        path = next(Path(sys.prefix, "lib").glob("libopenvino_c.so.*.*.*"))
        self.version = path.name.partition(".so.")[2]
        self.library = ctypes.CDLL(str(path))
        self.library.ov_get_last_err_msg.restype = ctypes.c_char_p
        self.core = self.get("core_create")
        self.owned: list[tuple[str, Any]] = []

    def call(self, name: str, *arguments: Any) -> None:
        if getattr(self.library, f"ov_{name}")(*arguments):
            raise RuntimeError(self.library.ov_get_last_err_msg().decode("latin-1"))

    def get(self, name: str, *arguments: Any, then: tuple[bytes, ...] = ()) -> Any:
        result = ctypes.c_void_p()
        self.call(name, *arguments, ctypes.byref(result), *then)
        return result

    def own(self, kind: str, handle: Any) -> Any:
        self.owned.append((kind, handle))
        return handle

    def load(self, model: bytes) -> None:
        while self.owned:
            kind, handle = self.owned.pop()
            getattr(self.library, f"ov_{kind}_free")(handle)
        # A model in memory takes another way through the front end, with other limits.
        with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
            file.write(model)
            file.flush()
            read = self.get("core_read_model", self.core, file.name.encode(), None)
        self.own("model", read)
        settings = (b"INFERENCE_NUM_THREADS", b"1", b"INFERENCE_PRECISION_HINT", b"f32")
        count = ctypes.c_size_t(len(settings))
        self.compiled = self.get(
            "core_compile_model", self.core, read, b"CPU", count, then=settings
        )
        self.own("compiled_model", self.compiled)

    def tensor(self, request: Any, side: str, index: int) -> Any:
        name = f"infer_request_get_{side}_tensor_by_index"
        return self.own("tensor", self.get(name, request, ctypes.c_size_t(index)))

    def run(self, feeds: Arrays, outputs: dict[str, str]) -> Arrays:
        if (self.get("compiled_model_inputs_size", self.compiled).value or 0) != len(
            feeds
        ):
            return {}
        request = self.get("compiled_model_create_infer_request", self.compiled)
        self.own("infer_request", request)
        for index, array in enumerate(feeds.values()):
            tensor = self.tensor(request, "input", index)
            if array.ndim:
                dims = (ctypes.c_int64 * array.ndim)(*array.shape)
                self.call("tensor_set_shape", tensor, self.Shape(array.ndim, dims))
            if array.size:
                ctypes.memmove(
                    self.get("tensor_data", tensor), array.tobytes(), array.nbytes
                )
        self.call("infer_request_infer", request)
        results = {}
        for index, (name, dtype) in enumerate(outputs.items()):
            tensor = self.tensor(request, "output", index)
            size = self.get("tensor_get_byte_size", tensor).value or 0
            if (
                size
                and size
                == np.dtype(dtype).itemsize * self.get("tensor_get_size", tensor).value
            ):
                results[name] = np.frombuffer(
                    ctypes.string_at(self.get("tensor_data", tensor), size), dtype
                )
        return results


DRIVERS: dict[str, type[Driver]] = {
    "onnxruntime": OnnxRuntime,
    "opencv-dnn": OpenCV,
    "openvino": OpenVINO,
}


def serve(driver: Driver) -> None:
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)
    pickle.dump(driver.version, answers, 4)
    while sys.stdin.buffer.peek(1):  # type: ignore[attr-defined, union-attr, unused-ignore]
        model, feeds, outputs = pickle.load(sys.stdin.buffer)
        signal.setitimer(signal.ITIMER_PROF, CPU_LIMIT_S)
        signal.alarm(20 * CPU_LIMIT_S)
        answer: Packed | str = {}
        try:
            driver.load(model)
            if feeds is not None:
                answer = pack(
                    {
                        k: np.asarray(a)
                        for k, a in driver.run(unpack(feeds), outputs).items()
                        if a is not None
                    }
                )
        except Exception as error:  # noqa: BLE001 (each runtime has classes of its own)
            answer = " ".join(str(error).split())
        signal.alarm(0)
        answers.write(pickle.dumps(answer, 4))


if __name__ == "__main__":
    serve(DRIVERS[sys.argv[1]]())
