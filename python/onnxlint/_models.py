"""The things that pass for a model, as a path and the buffers that the library is to read."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import IO, Any, NamedTuple, Protocol

Path = str | os.PathLike[str]
Bytes = bytes | bytearray | memoryview


class Proto(Protocol):
    """An onnx.ModelProto."""

    def SerializeToString(self) -> bytes: ...


class Program(Protocol):
    """What torch.onnx.export returns."""

    @property
    def model_proto(self) -> Any: ...


Model = Path | Bytes | IO[bytes] | Proto | Program


class Given(NamedTuple):
    path: str
    buffers: dict[str, bytes | memoryview]
    proto_type: Any = None  # The class of the ModelProto, if it came as one.


def unwrapped(model: Any) -> Any:
    """A path, a buffer or a ModelProto."""
    if isinstance(model, (str, os.PathLike, bytes)):
        return model
    if hasattr(model, "SerializeToString"):
        if model.DESCRIPTOR.name != "ModelProto":
            raise TypeError(f"expected a ModelProto, not a {model.DESCRIPTOR.name}")
        return model
    if hasattr(type(model), "model_proto"):
        return model.model_proto
    if hasattr(model, "getbuffer"):
        return model.getbuffer()
    try:
        return memoryview(model)
    except TypeError:
        if hasattr(model, "read") and isinstance(data := model.read(), bytes):
            return data
    hint = (
        "; without dynamo=True, torch.onnx.export returns None, so pass the file it wrote"
        if model is None
        else ""
    )
    raise TypeError(
        f"a model is a path, bytes, a binary file, a ModelProto or an ONNXProgram, not {type(model).__name__}{hint}"
    )


def _serialised(proto: Proto) -> bytes:
    try:
        return proto.SerializeToString()
    except MemoryError:
        raise
    except Exception as error:
        raise ValueError(
            f"protobuf cannot serialise the model ({error}); if it is over 2 GiB, save it with external data "
            "and pass its path"
        ) from error


def given(
    model: Model,
    name: Path | None = None,
    external_data: Mapping[str, Bytes] | None = None,
    default: str = "<model>",
) -> Given:
    held = unwrapped(model)
    if isinstance(held, (str, os.PathLike)):
        if name is not None:
            raise ValueError(
                "'path' names a model that is in memory, and this one is a path already"
            )
        found = Given(os.fsdecode(held), {})
    else:
        path = default if name is None else os.fsdecode(name)
        is_proto = hasattr(held, "SerializeToString")
        found = Given(
            path, {path: _serialised(held) if is_proto else held}, type(held) if is_proto else None
        )
    for location, data in (external_data or {}).items():
        found.buffers[os.path.join(os.path.dirname(found.path), os.path.normpath(location))] = (
            memoryview(data)
        )
    return found
