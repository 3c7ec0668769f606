"""The exceptions of our own. A bad argument is a ValueError, and an unreadable file an OSError."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Result


class ModelError(Exception):
    """A model has errors. The message is the client's text, and `report` has the findings."""

    def __init__(self, message: str, report: Result | None = None) -> None:
        super().__init__(message)
        self.report = report


class LimitError(RuntimeError):
    """A model is past one of the engine's limits, so there is no result."""
