"""Where in a model a run found something."""

from __future__ import annotations

from .._records import Node, Record, Source
from ._graph import inert

MOST_SHOWN = 5  # Places in one list of a printed result.


class Place(Record):
    tensor: str
    node: Node | None
    source: Source | None

    def lines(self, finding: str) -> list[str]:
        maker = (
            f"{self.node.op} {self.node.name!r}"
            if self.node and self.node.name
            else self.node and self.node.op
        )
        lines = [f"  {self.tensor!r}, {f'from {maker}' if maker else 'an input'}: {finding}"]
        if source := self.source:
            lines.append(
                f"    source: {source.file}:{source.line}{f' in {source.module}' if source.module else ''}"
            )
            if source.code:
                lines.append(f"            {source.code}")
        return [inert(line) for line in lines]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
