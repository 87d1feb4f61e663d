"""Decides which lines of the IR dumps, and which ops of the steps, are one and the same op."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from rewritedbg.record.logs.dumps import walk
from rewritedbg.record.logs.outline import Dump, DumpedOp, LoggedOp, Run, steps_in
from rewritedbg.record.logs.printed_ops import nameless, take_apart

_SYMBOL = re.compile(r'(?<=@)[\w$.]+|(?<=sym_name = ")[^"]+')
_LOOKAHEAD = 16

Likeness = tuple[str, str]
"""The symbol around an op, and its text without names."""


def identify(sequence: Sequence[Dump | Run]) -> None:
    """Make dumps and steps name one op by one object, and tell each run if it follows a dump."""
    if any(isinstance(each, Dump) for each in sequence):
        identities = _Identities()
        for position, item in enumerate(sequence):
            if isinstance(item, Run):
                identities.run(item)
            else:
                following = sequence[position + 1 : position + 2]
                identities.dump(item, next((e for e in following if isinstance(e, Run)), None))


class _Identities:
    def __init__(self) -> None:
        self._dumped: dict[Likeness, deque[LoggedOp]] = {}
        self._stands_for: dict[LoggedOp, LoggedOp] = {}
        self._met: set[LoggedOp] = set()
        self._replaced: set[LoggedOp] = set()
        self._left: list[LoggedOp] = []
        """The ops that the latest run listed and left, unless a dump had shown them."""

    def run(self, run: Run) -> None:
        same = self._stands_for
        for entry in steps_in(run.items, with_undone=True):
            entry.op = entry.op and same.get(entry.op, entry.op)
            entry.replaced = [same.get(each, each) for each in entry.replaced] or ()
            self._met.update(entry.made, [entry.op] if entry.op else [])
        if run.committed:
            self._replaced.update(op for entry in steps_in(run.items) for op in entry.replaced)
        left = (each for each in run.listed() if each not in self._replaced)
        self._left = [] if run.follows_dump or not run.committed else list(left)

    def dump(self, dump: Dump, run: Run | None) -> None:
        listed = [self._stands_for.get(each, each) for each in run.listed()] if run else []
        known = _find(dump.top, listed)
        # After a dump, other passes may have run unseen, or the next may be on another function.
        is_whole = dump.top.op.name == "builtin.module"
        if run and (dump.is_before or (is_whole and 2 * len(known) > len(listed))):
            run.follows_dump = True
        else:
            known = _find(dump.top, self._left)
        taken = set(known.values())
        dumped: defaultdict[Likeness, deque[LoggedOp]] = defaultdict(deque)
        for each, likeness in _likenesses(dump.top):
            op = known.get(each)
            if op not in self._met and (earlier := self._earlier(likeness, taken)):
                if op:
                    self._stands_for[op] = earlier
                    earlier.printed = earlier.printed or op.printed
                    earlier.location = op.location or earlier.location
                op = earlier
            op = op or each.op
            op.location, op.regions = op.location or each.op.location, len(each.regions)
            dumped[likeness].append(op)
            each.op = op
        self._dumped |= dumped
        self._left = []

    def _earlier(self, likeness: Likeness, taken: set[LoggedOp]) -> LoggedOp | None:
        candidates = self._dumped.get(likeness)
        while candidates:
            op = candidates.popleft()
            if op not in self._replaced and op not in taken:
                taken.add(op)
                return op
        return None


def _likenesses(top: DumpedOp) -> Iterator[tuple[DumpedOp, Likeness]]:
    pending = [(top, "")]
    while pending:
        op, symbol = pending.pop()
        if op.regions and (own := _SYMBOL.search(op.lines[0])):
            symbol = own[0]
        yield op, (symbol, nameless(op.lines[0]))
        inside = [each for region in op.regions for each in region if not isinstance(each, str)]
        pending += ((each, symbol) for each in reversed(inside))


def _find(top: DumpedOp, listed: Sequence[LoggedOp]) -> dict[DumpedOp, LoggedOp]:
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
    words = _SYMBOL.findall(line)
    words += [last_type] * bool(re.fullmatch(r"[if]\d+|index", last_type))
    return all(word in op.printed for word in words)
