"""A runtime in a process of its own, since a model can crash it."""

from __future__ import annotations

import pickle
import subprocess
from typing import Any

from . import drivers
from .drivers import Arrays, pack, unpack

CRASH = "it crashed or hung"


class Runtime:
    def __init__(self, target: str, python: str) -> None:
        self.command = [python, drivers.__file__, target]
        self.version: str = self.start()

    def start(self) -> Any:
        self.process = subprocess.Popen(
            self.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        return self.receive()

    def receive(self) -> Any:
        assert self.process.stdout
        return pickle.load(self.process.stdout)

    def run(self, model: bytes, feeds: Arrays | None, expected: Arrays) -> Arrays | str:
        """The outputs, or the refusal. Without feeds, the model is only loaded."""
        types = {name: array.dtype.name for name, array in expected.items()}
        job = pickle.dumps((model, None if feeds is None else pack(feeds), types), 4)
        # An earlier model may have damaged the process, so a crash counts only if it recurs.
        for _ in range(2):
            try:
                assert self.process.stdin
                self.process.stdin.write(job)
                self.process.stdin.flush()
                answer = self.receive()
                return answer if isinstance(answer, str) else unpack(answer)
            except (EOFError, BrokenPipeError):
                self.process.wait()
                self.start()
        return CRASH
