"""IR dumps between a log's lines. They are read by their braces alone, so any dialect will do."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rewritedbg.record.logs.outline import DumpedOp, LoggedOp
from rewritedbg.record.logs.printed_ops import location_of, name_of, nameless, take_apart
from rewritedbg.runtime import MAX_NESTING

_LABEL = re.compile(r"\^[\w$.-]+(?:\(.*\))?:(?=\s*(?://|$))")
_BLOCK_NAME = re.compile(r"\^[\w$.-]+")
_SYMBOL = re.compile(r"@[\w$.]+")
_CONTINUING_WORDS = ("case", "default", "else", "outs", "ins")
_LOOKAHEAD = 16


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


def find_ops(top: DumpedOp, listed: Sequence[LoggedOp]) -> dict[DumpedOp, LoggedOp]:
    """Which of a dump's ops a conversion visited, going by their order, names and types."""
    ops = list(walk(top))
    positions: defaultdict[str, list[int]] = defaultdict(list)
    for position, each in enumerate(ops):
        positions[_last_word(each.op.name)].append(position)
    found, cursor = {}, 0
    for op in listed:
        alike = positions[_last_word(op.name)]
        first = bisect_left(alike, cursor)
        for position in alike[first : first + _LOOKAHEAD]:
            if _fits(ops[position], op):
                found[ops[position]], cursor = op, position + 1
                break
    return found


def _last_word(name: str) -> str:
    """Inside an op of its own dialect, an op may be printed without the dialect."""
    return name.rpartition(".")[2]


def _fits(dumped: DumpedOp, op: LoggedOp) -> bool:
    line = dumped.lines[0]
    if "." in dumped.op.name and dumped.op.name != op.name:
        return False
    if not op.printed:
        return True
    generic = take_apart(op.printed)
    if generic is None or take_apart(line):
        return nameless(line).partition(" {")[0] == nameless(op.printed).partition(" {")[0] or (
            generic is None and line.startswith('"')
        )
    if not dumped.regions and bool(generic.operands or generic.results) != ("%" in line):
        return False  # As when the dump leaves out a terminator that has no operands.
    last_type = line.rpartition(" ")[2] if " : " in line else ""
    words = [each[1:] for each in _SYMBOL.findall(line)]
    words += [last_type] * bool(re.fullmatch(r"[if]\d+|index", last_type))
    return all(word in op.printed for word in words)
