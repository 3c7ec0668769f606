"""What `compare` returns, and how it prints."""

from __future__ import annotations

from .._errors import ModelError
from .._records import Record
from ._places import MOST_SHOWN, Place, counted


class Parting(Place):
    """A tensor of the first model, against its counterpart in the second."""

    other: str
    # The norm of the difference over the tensor's; for integers, the share that differs.
    error: float | None
    error_before: float | None  # The greatest among the tensors that lead to it.
    largest: float | None  # Of one element.
    new_nans: int
    new_infinities: int
    lost_nans_or_infinities: int
    shapes: list[list[int]]  # Only if they differ.
    agrees: bool

    def _finding(self) -> str:
        parts = [f"shape {self.shapes[0]} against {self.shapes[1]}"] if self.shapes else []
        if self.new_nans:
            parts.append(f"{self.new_nans:,} new NaN")
        if self.new_infinities:
            parts.append(f"{self.new_infinities:,} newly infinite")
        if self.lost_nans_or_infinities:
            parts.append(f"{self.lost_nans_or_infinities:,} finite only in the second model")
        if not parts:
            parts.append(
                f"relative error {self.error:.3g}, by up to {self.largest:.3g}"
                if self.error
                else "equal"
            )
        if self.error_before is not None and self.node:
            parts.append(f"its inputs differ by {self.error_before:.3g}")
        if self.other != self.tensor:
            parts.append(f"there {self.other!r}")
        return "; ".join(parts)


class Comparison(Record):
    ok: bool  # Whether every output agrees.
    samples: int
    tolerance: float
    matched: int  # How many tensors were compared.
    unmatched: int
    outputs: list[Parting]
    missing_outputs: list[str]  # Those of the first model that could not be compared.
    first: list[Parting]  # Where the differences that reach an output start.
    steepest: Parting | None  # Where the error rises most on the way.

    def __bool__(self) -> bool:
        return self.ok

    def raise_for_errors(self) -> None:
        """Raises ModelError unless `ok`."""
        __tracebackhide__ = True
        if not self.ok:
            raise ModelError(str(self))

    def __repr__(self) -> str:
        steepest = (
            [self.steepest]
            if self.steepest and self.steepest not in self.first[:MOST_SHOWN]
            else []
        )
        worst_first = sorted(self.outputs, key=lambda output: output.agrees)
        lines: list[str] = []
        for title, found in (
            ("The models first part at", self.first),
            ("The error rises most at", steepest),
            ("Outputs", worst_first),
        ):
            more = [f"  and {len(found) - MOST_SHOWN:,} more"] if len(found) > MOST_SHOWN else []
            if found:
                lines += [
                    title,
                    *(line for item in found[:MOST_SHOWN] for line in item.lines(item._finding())),
                    *more,
                    "",
                ]
        if self.missing_outputs:
            lines.append(f"These outputs could not be compared: {self.missing_outputs}")
        n_parted = sum(not output.agrees for output in self.outputs)
        verdict = (
            f"Differences above {self.tolerance:g} in {n_parted} of {counted(len(self.outputs), 'output')}"
            if n_parted
            else f"{counted(len(self.outputs), 'output')} within {self.tolerance:g}"
        )
        counts = (
            f"{counted(self.matched, 'tensor')} compared over {counted(self.samples, 'sample')}"
        )
        return "\n".join(
            [
                *lines,
                f"{verdict}; {counts}{f', {self.unmatched:,} with no counterpart' if self.unmatched else ''}.",
            ]
        )
