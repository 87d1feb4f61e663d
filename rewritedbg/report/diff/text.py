"""A comparison as plain text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rewritedbg.report.diff.comparing import Comparison
from rewritedbg.report.diff.sides import Side
from rewritedbg.text import counted, one_line

_LONGEST_LINE = 200


def comparison_lines(comparison: Comparison, sources: Sequence[str]) -> Iterator[str]:
    """`sources` are the two SOURCEs as the user would type them."""
    parting, alike = comparison.parting, counted(comparison.agreed, "decision")
    if parting is None:
        yield f"The runs do not part: {alike} alike."
    else:
        yield one_line(f"The runs part after {alike} alike: {parting.summary}.")
        for name, side, source in zip("AB", (parting.a, parting.b), sources, strict=True):
            yield ""
            yield one_line(f"{name}  {source}")
            for label, text in _fields(side, source):
                is_cut = len(text) > _LONGEST_LINE and label != "open"
                yield one_line(f"   {label:<9}{text[:_LONGEST_LINE] + '…' if is_cut else text}")
        yield from [""] * bool(comparison.notes)
    yield from map(one_line, comparison.notes)


def _fields(side: Side, source: str) -> Iterator[tuple[str, str]]:
    at = [f"step {side.step}" if side.step else "", side.within, side.location]
    if any(at):
        yield "at", ", ".join(filter(None, at))
    if side.text:
        yield "op", side.text
    yield from _listed("tried", side.passed_over)
    yield "decision", side.does
    for row, (label, text) in enumerate(_listed("result", side.result)):
        yield f"{label:<7}>" if row == side.differs else label, text
    if side.step:
        yield "open", f"rewritedbg show --step {side.step} {source}"


def _listed(label: str, rows: Sequence[str]) -> Iterator[tuple[str, str]]:
    return (("" if at else label, row) for at, row in enumerate(rows))
