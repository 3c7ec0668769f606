"""An installed release, behind a driver in a process of its own."""

from __future__ import annotations

import base64
import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

CRASH = "the process died"
BATCH = 4000  # After a crash, only so many are written out again.


class Runtime:
    def __init__(self, place: Path) -> None:
        """`place` is a Python interpreter, or the directory of an npm package."""
        self.place = place.absolute()
        answers = self.drive("load", [])
        if not answers:
            raise SystemExit(f"{place} does not provide ONNX Runtime")
        self.release = ".".join(answers[0].split(".")[:2])

    def drive(self, stage: str, models: Sequence[bytes]) -> list[str]:
        here = Path(__file__).parent
        command: list[str | Path] = [self.place, "-I", here / "driver.py", stage]
        if self.place.is_dir():
            command = ["node", "--expose-gc", here / "driver.cjs", stage, self.place]
        with tempfile.TemporaryFile() as lines:
            lines.writelines(base64.b64encode(model) + b"\n" for model in models)
            lines.seek(0)
            done = subprocess.run(
                command, stdin=lines, capture_output=True, check=False
            )
        printed = done.stdout.decode(errors="replace").splitlines()
        return [json.loads(line[1:]) for line in printed if line.startswith("@")]

    def failures(self, models: Sequence[bytes], stage: str = "load") -> list[str]:
        """For each model, why it failed, or ""."""
        found: list[str] = []
        while batch := models[len(found) : len(found) + BATCH]:
            answers = self.drive(stage, batch)[1:]
            found += answers + [CRASH] * (len(answers) < len(batch))
        return found
