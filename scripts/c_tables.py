"""What the table generators share."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

SOURCE_DIR = Path(__file__).resolve().parent.parent / "src"

# In the order of enum op_domain.
DOMAINS = {
    "": "DOMAIN_ONNX",
    "ai.onnx.ml": "DOMAIN_ML",
    "ai.onnx.preview": "DOMAIN_PREVIEW",
    "ai.onnx.preview.training": "DOMAIN_TRAINING",
    "com.microsoft": "DOMAIN_MICROSOFT",
    "com.microsoft.nchwc": "DOMAIN_NCHWC",
    "com.ms.internal.nhwc": "DOMAIN_NHWC",
}


def braced(*fields: object) -> str:
    return f"{{{', '.join(map(str, fields))}}}"


class Pool:
    """A C array in which equal runs of entries are stored once."""

    def __init__(self, c_type: str, name: str, separator: str = " ") -> None:
        self.c_type = c_type
        self.name = name
        self.separator = "," + separator
        self.runs: dict[tuple[str, ...], int] = {}
        self.length = 0

    def add(self, entries: Iterable[str]) -> str:
        """A C expression that points to these entries."""
        run = tuple(entries)
        if not run:
            return "NULL"
        if run not in self.runs:
            self.runs[run] = self.length
            self.length += len(run)
        return f"{self.name} + {self.runs[run]}"

    def definition(self) -> str:
        rows = "".join(
            f"/* {at} */ {self.separator.join(run)},\n" for run, at in self.runs.items()
        )
        return f"static const {self.c_type} {self.name}[] = {{\n{rows}}};\n"
