"""A target's file of measured statements, each with the releases that it holds for."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "src/targets/data"
HEADING = "# Written by scripts/probe_onnxruntime.py.\n"


def in_order(text: str) -> list[str | int]:
    """A key that sorts runs of digits as numbers."""
    return [int(p) if i % 2 else p for i, p in enumerate(re.split(r"(\d+)", text))]


def read_releases(text: str, known: list[str]) -> set[str]:
    found: set[str] = set()
    for part in text.split(","):
        first, dots, last = part.partition("..")
        end = known.index(last if dots else first) + 1 if last or not dots else None
        found.update(known[known.index(first) if first else 0 : end])
    return found


def releases_text(releases: set[str], known: list[str]) -> str:
    runs = [
        list(run)
        for is_in, run in itertools.groupby(known, releases.__contains__)
        if is_in
    ]
    return ",".join(run[0] if len(run) == 1 else f"{run[0]}..{run[-1]}" for run in runs)


class DataFile:
    def __init__(self, name: str, known: list[str]) -> None:
        """Lines without releases stay as they are, before or after all those with."""
        self.path = DATA / name
        self.before, self.after = "", ""
        self.statements: dict[str, set[str]] = defaultdict(set)
        for line in (
            self.path.read_text() if self.path.exists() else HEADING
        ).splitlines(True):
            if line.startswith("@"):
                releases, statement = line[1:].rstrip().split(" ", 1)
                self.statements[statement] |= read_releases(releases, known)
            elif self.statements:
                self.after += line
            else:
                self.before += line

    def of(self, release: str) -> set[str]:
        return {
            text for text, releases in self.statements.items() if release in releases
        }

    def replace(self, release: str, statements: Iterable[str]) -> None:
        for releases in self.statements.values():
            releases.discard(release)
        for statement in statements:
            self.statements[statement].add(release)

    def text(self, known: list[str]) -> str:
        lines = [
            f"@{releases_text(self.statements[statement], known)} {statement}\n"
            for statement in sorted(self.statements, key=in_order)
            if self.statements[statement]
        ]
        return self.before + "".join(lines) + self.after
