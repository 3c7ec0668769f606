"""libonnxlint through ctypes, which releases the GIL for the length of each call."""

from __future__ import annotations

import ctypes
import errno
import json
import os
from collections.abc import Generator, Iterable, Mapping
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from ._errors import LimitError

_INVALID_PARAMS, _UNREADABLE, _LIMIT = -32602, -32001, -32002
_MOST_IDLE = 2

_Poll = ctypes.CFUNCTYPE(c_int, c_void_p)
_c = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "lib", "libonnxlint.so"))
for _name, _result, _arguments in [
    ("version", c_char_p, []),
    ("new", c_void_p, []),
    ("reset", None, [c_void_p]),
    ("free", None, [c_void_p]),
    ("add_buffer", c_int, [c_void_p, c_char_p, c_void_p, c_size_t]),
    ("call", c_int, [c_void_p, c_char_p, c_char_p, c_char_p]),
    ("restore", c_int, [c_void_p, c_char_p, c_char_p, c_char_p, c_char_p]),
    ("json", c_char_p, [c_void_p]),
    ("text", c_char_p, [c_void_p, c_char_p]),
    ("output", c_void_p, [c_void_p, POINTER(c_size_t)]),
    ("error", c_char_p, [c_void_p]),
    ("on_poll", None, [c_void_p, _Poll, c_void_p]),
]:
    _function = getattr(_c, "onnxlint_" + _name)
    _function.restype, _function.argtypes = _result, _arguments


class _View(ctypes.Structure):
    """A Py_buffer. Unlike ctypes' from_buffer, it gives the address of read-only memory too."""

    _fields_ = (
        ("address", c_void_p),
        ("owner", c_void_p),
        ("size", c_size_t),
        ("rest", c_void_p * 8),
    )


_get_view = ctypes.PYFUNCTYPE(c_int, ctypes.py_object, POINTER(_View), c_int)(
    ("PyObject_GetBuffer", ctypes.pythonapi)
)
_release_view = ctypes.PYFUNCTYPE(None, POINTER(_View))(("PyBuffer_Release", ctypes.pythonapi))

Buffers = Mapping[str, bytes | memoryview]


def version() -> str:
    return str(_c.onnxlint_version().decode())


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    for method in ("to_dict", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"an option cannot be of type {type(value).__name__}")


_encoder = json.JSONEncoder(default=_plain, ensure_ascii=False, allow_nan=False)


def encode(options: Mapping[str, Any]) -> bytes | None:
    """As JSON, without those that are None. A path keeps its bytes, valid UTF-8 or not."""
    given = {key: value for key, value in options.items() if value is not None}
    return _encoder.encode(given).encode("utf-8", "surrogateescape") if given else None


def _path_bytes(path: str) -> bytes:
    if "\0" in path:
        raise ValueError("embedded null byte")
    return os.fsencode(path)


def _catch_signals(caught: list[BaseException]) -> Generator[int, None, None]:
    """Resuming this lets Python run its signal handlers, and it yields 1 once one has raised.

    A plain function would get the exception before it could enter a `try`, and ctypes would drop it.
    """
    try:
        while True:
            yield 0
    except GeneratorExit:
        return
    except BaseException as error:  # noqa: BLE001 - the caller raises it again
        caught.append(error)
    while True:
        yield 1


class Handle:
    """Use as `with Handle.take() as handle`. Handles are kept, as a fresh one's memory is slow."""

    def __init__(self) -> None:
        self._views: list[_View] = []
        self._caught: list[BaseException] = []
        self._lint = _c.onnxlint_new()
        if not self._lint:
            raise MemoryError
        catcher = _catch_signals(self._caught)
        next(catcher)
        self._poll = _Poll(catcher.send)
        _c.onnxlint_on_poll(self._lint, self._poll, None)

    @staticmethod
    def take() -> Handle:
        try:
            return _idle.pop()
        except IndexError:
            return Handle()

    def __enter__(self) -> Handle:  # noqa: PYI034 - Self needs Python 3.11
        return self

    def __exit__(self, *_: object) -> None:
        _c.onnxlint_reset(self._lint)
        while self._views:
            _release_view(self._views.pop())
        if self._caught or len(_idle) >= _MOST_IDLE:
            _c.onnxlint_free(self._lint)
        else:
            _idle.append(self)

    def _error(self, status: int, path: str = "") -> BaseException:
        message = _c.onnxlint_error(self._lint).decode("utf-8", "replace")
        if self._caught:
            return self._caught[0]
        if status == _UNREADABLE:
            return _os_error(message, path)
        if status != _INVALID_PARAMS and "out of memory" in message:
            return MemoryError(message)
        return LimitError(f"{path}: {message}") if status == _LIMIT else ValueError(message)

    def hold(self, buffers: Buffers) -> None:
        for path, data in buffers.items():
            view = _View()
            _get_view(data, view, 0)
            self._views.append(view)
            if status := _c.onnxlint_add_buffer(
                self._lint, _path_bytes(path), view.address, view.size
            ):
                raise self._error(status)

    def call(self, method: str, path: str, params: bytes | None) -> bytes:
        """Returns the result's JSON."""
        status = _c.onnxlint_call(self._lint, method.encode(), _path_bytes(path) or None, params)
        result: bytes | None = None if status else _c.onnxlint_json(self._lint)
        if result is None:
            raise self._error(status, path)
        return result

    def output(self) -> memoryview:
        """The library's own memory, which lasts to the end of the `with`."""
        size = c_size_t()
        address = _c.onnxlint_output(self._lint, size)
        return memoryview((ctypes.c_char * size.value).from_address(address)).cast("B")

    def text(
        self, method: str, path: str, params: bytes | None, result: bytes, options: bytes | None
    ) -> str:
        status = _c.onnxlint_restore(
            self._lint, method.encode(), _path_bytes(path) or None, params, result
        )
        text: bytes | None = None if status else _c.onnxlint_text(self._lint, options)
        if text is None:
            raise self._error(status, path)
        return text.decode("utf-8", "replace")


_idle: list[Handle] = []


def _os_error(message: str, path: str) -> OSError:
    """FileNotFoundError and its like, where the message ends in the system's words."""
    for code in errno.errorcode:
        if message == os.strerror(code):
            return OSError(code, message, path)
        if message.endswith(": " + os.strerror(code)):
            return OSError(code, message)
    return OSError(f"{path}: {message}")
