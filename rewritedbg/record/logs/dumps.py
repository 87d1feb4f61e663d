"""IR dumps between a log's lines. They are read by their braces alone, so any dialect will do."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rewritedbg.record.logs.outline import DumpedOp, LoggedOp
from rewritedbg.record.logs.printed_ops import location_of, name_of
from rewritedbg.runtime import MAX_NESTING

_LABEL = re.compile(r"\^[\w$.-]+(?:\(.*\))?:(?=\s*(?://|$))")
_BLOCK_NAME = re.compile(r"\^[\w$.-]+")
_CONTINUING_WORDS = ("case", "default", "else", "outs", "ins")


class DumpReader:
    """Give it the lines after a banner until it `is_done`."""

    def __init__(self) -> None:
        self.top: DumpedOp | None = None
        self._open: list[DumpedOp] = []

    @property
    def is_done(self) -> bool:
        return self.top is not None and not self._open

    def take(self, line: str) -> None:
        op = self._op_of(line)
        if op and line.endswith("{") and len(self._open) < MAX_NESTING:
            op.regions.append([])
            self._open.append(op)

    def _op_of(self, line: str) -> DumpedOp | None:
        """The op that the line was added to."""
        name = name_of(line)
        if not self._open:
            if "." in name:  # Before it come aliases, and the printer's own debug output.
                self.top = DumpedOp(LoggedOp(name, location=location_of(line)), [line])
            return self.top
        if line.startswith("}"):
            self._open[-1].lines.append(line)
            return self._open.pop()
        region = self._open[-1].regions[-1]
        if label := _LABEL.match(line):
            region.append(label[0])
        elif name and name not in _CONTINUING_WORDS:
            region.append(op := DumpedOp(LoggedOp(name, location=location_of(line)), [line]))
            return op
        elif region and isinstance(last := region[-1], DumpedOp):
            last.lines[-1] += " " + line
            return last
        return None


def walk(top: DumpedOp) -> Iterator[DumpedOp]:
    """In the driver's order: an op, then its blocks, depth first along their successors."""
    pending = [top]
    while pending:
        yield (op := pending.pop())
        pending += reversed([each for region in op.regions for each in _in_visiting_order(region)])


def _in_visiting_order(region: Sequence[DumpedOp | str]) -> list[DumpedOp]:
    blocks: dict[str, list[DumpedOp]] = {}
    block: list[DumpedOp] | None = None
    for each in region:
        if isinstance(each, str):
            block = blocks.setdefault(re.split("[(:]", each, maxsplit=1)[0], [])
        else:
            block = blocks.setdefault("", []) if block is None else block
            block.append(each)
    ordered: list[DumpedOp] = []
    pending = list(reversed(blocks))  # Those that nothing leads to come last.
    while pending:
        if ops := blocks.pop(pending.pop(), None):
            ordered += ops
            pending += reversed(_BLOCK_NAME.findall(ops[-1].lines[0]))
    return ordered
