"""A progress bar on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Sized

_WIDTH = 24
_INTERVAL = 0.2


class Progress:
    """Use in a `with`. By default it shows on a terminal and in a notebook."""

    def __init__(self, title: str, samples: object, n_steps: int, shown: bool | None) -> None:
        is_watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self._shown = is_watched if shown is None else shown
        self._title, self._n_steps = title, max(n_steps, 1)
        self._total = len(samples) if isinstance(samples, Sized) else 0
        self._due, self._length = 0.0, 0

    def __enter__(self) -> Progress:  # noqa: PYI034 - Self needs Python 3.11
        return self

    def __exit__(self, *_: object) -> None:
        if self._length:
            self._write("")

    def _write(self, line: str) -> None:
        sys.stderr.write(f"\r{line:<{self._length}}\r")
        sys.stderr.flush()
        self._length = len(line)

    def show(self, sample: int, step: int) -> None:
        """With no known number of samples, the bar is of the current one."""
        if not self._shown or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _INTERVAL
        done = min(step / self._n_steps, 1)
        if self._total:
            done = min((sample + done) / self._total, 1)
        total = f" of {self._total}" if self._total else ""
        self._write(
            f"{self._title} [{'#' * int(done * _WIDTH):<{_WIDTH}}] {done:4.0%}  sample {sample + 1}{total}"
        )
