"""Reads what `--debug-only=dialect-conversion` prints, in MLIR 15 to 22.

Its braces do not balance and its indentation drifts, so a closing line is placed by its words.
"""

from __future__ import annotations

import re

from rewritedbg.record.logs.any_op import mark_any_op_patterns
from rewritedbg.record.logs.outline import UNNAMED, Entry, Item, LoggedOp, Run, steps_in
from rewritedbg.record.logs.printed_ops import is_generic, location_of
from rewritedbg.record.logs.reader import GARBLED, LogReader, push
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import (
    ground_in,
    illegal_op,
    is_live_cast,
    is_marked_illegal,
    unwrapped,
)

# People strike out the addresses in what they paste, as in `(0x...)`.
_OP = r"'([^' ]+)'(?: ?\((?:(?:0x)?0*([0-9A-Fa-f]+)|(?!was )[^)]*)\))?"
OWN_LINE = re.compile(
    r"(?P<rule>//===-+(?:===//|$))"
    r"|(?P<closing>\} -> (?:SUCCESS|FAILURE))"
    r"|(?P<verdict>Legalizing operation : )"
    r"|(?P<fold>\* Fold \{)"
    r"|(?P<pattern>\* Pattern : ')"
    r"|(?P<change>\*\* (?:Insert|Replace|Erase|Failure))"
    r'|(?P<name>Trying to match ")'
)
_JUDGED_OP = re.compile(rf"Legalizing operation : (?:{_OP}|\((?:0x)?0*([0-9A-Fa-f]+)\))")
_CHANGE = re.compile(rf"\*\* (Insert|Insert Block into|Replace|Erase) *: {_OP}( \(was detached)?")
_UNDOING = re.compile(r"failed to|operation .* became illegal")
_ADDRESS = re.compile(r" ?\((?:0x)?[0-9A-Fa-f]{6,}\)")
_UNENDED = ("** Replace Value", "** Replace Argument", "** Insert Block into detached")
"""These lack their newline in some versions, and tell nothing that is kept."""
_MAX_REOPENED = 50
_CUT_START = "the log begins in the middle of a step"
_NO_CONVERSION = (
    "the log holds no dialect conversion, and the greedy driver's work is not shown; a conversion "
    "is logged with --debug-only=dialect-conversion"
)


class DebugLogReader(LogReader):
    def __init__(self) -> None:
        super().__init__()
        self.attempts: list[Entry] = []
        """Those whose pattern really ran, in order."""
        self._stack: list[Entry] = []
        self._pass: Entry | None = None
        self._since_banner = 0
        """Where the items begin that no pass has claimed."""
        self._run: Run | None = None
        self._ops: dict[str, LoggedOp] = {}
        """By address. An address is used again once its op is freed."""
        self._seen: set[LoggedOp] = set()
        """The ops that the run has listed or made, and so will not list."""
        self._made: set[LoggedOp] = set()
        self._freed: set[LoggedOp] = set()
        self._unprinted: LoggedOp | None = None
        self._tells_moves = False
        self._reopened = 0
        self._rules = 0
        """How many ruled lines the log ends with. One ends a turn, and another begins the next."""
        self._failed_op: LoggedOp | None = None
        self._handlers = {
            "closing": self._closing,
            "verdict": self._verdict,
            "fold": self._fold,
            "pattern": self._pattern,
            "change": self._change,
            "name": self._name,
        }

    def take(self, line: str) -> bool:
        found = OWN_LINE.match(line)
        if found is None:
            if (op := self._unprinted) and is_generic(line, op.name):
                op.printed, self._unprinted = op.printed or line, None
                op.location = op.location or location_of(line)
                return True
            if self._rules and not "Legalizing operation : ".startswith(line):
                self._rules = 0
            # Other output may lack its newline.
            may_hold_one = "* " in line or "} -> " in line or "Legalizing" in line
            found = OWN_LINE.search(line) if may_hold_one else None
            if found is None or '"' in line[: found.start()]:
                return False
            line = line[found.start() :]
        if found.lastgroup == "rule":
            self._rules += 1
            return False
        self._unprinted, self._rules = None, 0
        self._handlers[found.lastgroup or ""](line)
        return True

    # Opening lines

    def _verdict(self, line: str) -> None:
        named = _JUDGED_OP.match(line)
        if named is None:
            return
        address = self._address(named[1], named[2] or named[3], is_new=not self._stack)
        known = self._ops.get(address)
        # MLIR 22 does not name an op that it ignores, since that op may be freed already.
        name = named[1] or (known.name if known and known not in self._freed else "(ignored)")
        if self._stack and self._stack[-1].kind == "verdict":
            self.note(GARBLED)
            self._stack.pop()
        if not self._stack and known in self._seen:
            self._end_run(succeeded=True)
        op = self._unprinted = self._op(name, address)
        if not self._stack or op in self._made:  # One that a pattern only touched has its turn yet.
            self._seen.add(op)
        self._open(Entry("verdict", op))

    def _fold(self, _: str) -> None:
        self._open(Entry("fold", self._turn().op))

    def _pattern(self, line: str) -> None:
        turn = self._turn()
        if turn.op and turn.op.name == UNNAMED:
            turn.op.name = line.split("'")[1].partition(" ")[0] or UNNAMED
        self._open(attempt := Entry("pattern", turn.op))
        self.attempts.append(attempt)

    def _name(self, line: str) -> None:
        """From `--debug-only=pattern-application`."""
        if self._stack and (attempt := self._stack[-1]).kind == "pattern":
            attempt.detail = attempt.detail or line.partition('"')[2].removesuffix('"')

    def _open(self, entry: Entry) -> None:
        (self._stack[-1].items if self._stack else self._current_run().items).append(entry)
        push(self._stack, entry)

    def _turn(self) -> Entry:
        """The innermost verdict, with all inside it closed."""
        while self._stack and self._stack[-1].kind != "verdict":
            entry = self._stack.pop()
            if entry.kind == "fold" and entry.items:  # A fold in place has no closing line.
                last = entry.items[-1]
                holds = isinstance(last, Entry) and last.legalized
                entry.outcome = "folded" if holds else "unchanged"
            elif entry.outcome != "rolled-back":  # Old versions have no line after the reason.
                self.note(GARBLED)
        if not self._stack:
            self.note(GARBLED if self.has_begun and not self._reopened else _CUT_START)
            self._open(Entry("verdict", LoggedOp(UNNAMED)))
        return self._stack[-1]

    # Changes

    def _change(self, line: str) -> None:
        top = self._stack[-1] if self._stack else None
        if top is None or top.kind == "verdict":  # The greedy driver has the same words.
            return
        start = 0
        while line.startswith(_UNENDED, start):
            following = OWN_LINE.search(line, start + 2)
            if following is None:
                return
            start = following.start()
        if start:
            self.take(line[start:])
        elif line.startswith("** Failure"):
            top.reason = "; ".join(filter(None, [top.reason[:4000], line.partition(": ")[2]]))
        elif found := _CHANGE.match(line):
            address = self._address(found[2], found[3], is_new=found[1] == "Insert")
            self._changed(top, found[1], found[2], address, bool(found[4]))

    def _changed(self, step: Entry, how: str, name: str, address: str, is_new: bool) -> None:
        self._tells_moves |= is_new
        known = self._ops.get(address)
        if how == "Insert":
            # Until MLIR 21, a move reads the same as a creation.
            if is_new or not (self._tells_moves or (known and known.name == name)):
                op = self._ops[address] = LoggedOp(name)
                step.made = _with(step.made, op)
                self._made.add(op)
        elif how == "Insert Block into":
            if known in step.made[-8:]:
                step.heir = step.heir or known
        elif (op := self._op(name, address)) not in step.replaced[-1:]:
            step.replaced = _with(step.replaced, op)

    def _address(self, name: str, printed: str | None, is_new: bool) -> str:
        """Where there is none, a name stands for the latest op that had it."""
        if printed:
            return printed.lower()
        if is_new:
            self._ops.pop(name, None)
        return name

    def _op(self, name: str, address: str) -> LoggedOp:
        op = self._ops.get(address)
        if op is None or op.name != name or op in self._freed:
            op = self._ops[address] = LoggedOp(name)
        return op

    # Closing lines

    def _closing(self, line: str) -> None:
        succeeded, reason = line.startswith("} -> SUCCESS"), line.partition(" : ")[2]
        kind = self._stack[-1].kind if self._stack else None
        if reason.startswith(("operation marked", "operation was folded", "no matched")):
            self._close_verdict(reason)
        elif reason.startswith("pattern "):
            self._close_pattern(succeeded, reason)
        elif kind == "fold":
            fold = self._stack.pop()
            if succeeded or reason == "unable to fold":
                fold.outcome = "folded" if succeeded else "unchanged"
            else:
                self._roll_back(fold, reason)
        elif succeeded:
            self._close_verdict(reason)
        elif _UNDOING.match(reason) and (attempt := self._attempt()):
            self._roll_back(attempt, reason)  # "pattern failed to match" follows.

    def _close_verdict(self, reason: str) -> None:
        if not (self._stack or self._run):
            self.note(_CUT_START)
            if not reason.startswith("no matched"):
                return
        verdict = self._turn()
        self._stack.pop()
        if reason.startswith("operation marked legal"):
            verdict.outcome = "legal"
            verdict.detail = "recursively legal" if "recursively" in reason else ""
        elif reason.startswith("operation marked"):
            verdict.outcome = "ignored"
        verdict.is_exhausted = reason.startswith("no matched")

    def _close_pattern(self, succeeded: bool, reason: str) -> None:
        attempt = self._attempt()
        if attempt is None:
            return
        self._stack.pop()
        if succeeded:
            attempt.outcome, attempt.reason = "applied", ""
            if not self._tells_moves and attempt.made:  # What is new has had its verdict.
                attempt.made = [each for each in attempt.made if each in self._seen]
        elif attempt.outcome != "rolled-back":
            attempt.outcome = "declined"
            self._freed.update(attempt.made)
            if ground_in(reason) == "recursion" and self.attempts[-1:] == [attempt]:
                attempt.reason = reason
                self.attempts.pop()

    def _roll_back(self, step: Entry, reason: str) -> None:
        step.outcome, step.reason = "rolled-back", _ADDRESS.sub("", reason)
        self._freed.update(step.made, *(each.made for each in steps_in(step.items)))

    def _attempt(self) -> Entry | None:
        """The innermost attempt. If its start is cut off, all that came before lay inside it."""
        while self._stack and self._stack[-1].kind != "pattern":
            self.note(GARBLED)
            self._stack.pop()
        if not self._stack:
            run = self._current_run()
            if self._reopened >= _MAX_REOPENED or self.outline.items[0] is not run:
                return None
            self._reopened += 1
            self.note(_CUT_START)
            inner, run.items, op = run.items, [], LoggedOp(UNNAMED)
            self._open(Entry("verdict", op))
            self._open(Entry("pattern", op, items=inner))
        return self._stack[-1]

    # Runs and passes

    def _home(self) -> list[Item]:
        return self._pass.items if self._pass else self.outline.items

    def _current_run(self) -> Run:
        if self._run is None:
            self._run = Run()
            self._home().append(self._run)
        return self._run

    def _end_run(self, succeeded: bool, committed: bool = False) -> None:
        run, self._run = self._run, None
        self._seen.clear()
        self._made.clear()
        if run is None:
            return
        mark_any_op_patterns(run)
        run.succeeded, run.committed = succeeded, succeeded or committed
        for entry in steps_in(run.items):
            self._freed.update(entry.replaced if run.committed else entry.made)

    def _last_turn(self) -> Entry | None:
        items = reversed(self._run.items if self._run else [])
        return next((each for each in items if isinstance(each, Entry)), None)

    def banner(self, pass_class: str, step: Entry, is_before: bool) -> list[Item]:
        if self._stack:  # A pass that a pattern runs.
            return []
        self._end_run(succeeded=step.outcome != "failed")
        items, earlier, self._pass = self.outline.items, self._pass, None
        if earlier and not is_before and earlier.detail == step.detail:
            earlier.outcome, step = step.outcome, earlier
        else:
            if earlier and earlier.outcome == "unknown":
                earlier.outcome = "succeeded"
            if is_before:
                self._pass = step
            elif not earlier:
                step.items = _take_last_run(items, self._since_banner)
            items.append(step)
        self._since_banner = len(items)
        return step.items

    def diagnostic(self, diagnostic: ev.Diagnostic) -> None:
        message = diagnostic.message = unwrapped(diagnostic.message)
        illegal = illegal_op(message)
        if self._stack and not illegal:
            self._stack[-1].items.append(diagnostic)
            return
        if diagnostic.severity == "error":
            self._stack.clear()
            self._failed_op = None
            if illegal and (turn := self._last_turn()) and turn.op:
                turn.op.name = illegal if turn.op.name == UNNAMED else turn.op.name
                if turn.op.name == illegal and not turn.legalized:
                    self._failed_op, turn.op.location = turn.op, diagnostic.location
                    turn.outcome = "illegal" if is_marked_illegal(message) else turn.outcome
            is_late = is_live_cast(message)
            self._end_run(succeeded=not (illegal or is_late), committed=is_late)
            if self._pass:
                self._pass.outcome = "failed"
        elif (op := self._failed_op) and message.startswith("see current operation: "):
            op.printed = op.printed or message.partition(": ")[2]
        (self._run.items if self._run else self._home()).append(diagnostic)

    def finish(self) -> None:
        turn = self._last_turn()
        if self._run:
            mark_any_op_patterns(self._run)
        if self._stack or (turn and self._rules > 1 and not self.outline.last_words):
            self.outline.is_cut = True
        elif turn and not turn.legalized and _is_telling(turn):
            self.outline.is_cut = True  # Here the driver would have gone on, or given an error.
            self._end_run(succeeded=False)
        elif not self.outline.last_words:
            self._end_run(succeeded=True)
        if not self.outline.has_steps:
            self.note(_NO_CONVERSION)


def _with(ops: tuple[LoggedOp, ...] | list[LoggedOp], op: LoggedOp) -> list[LoggedOp]:
    """Most steps change nothing, and share one empty tuple."""
    ops = ops if isinstance(ops, list) else []
    ops.append(op)
    return ops


def _is_telling(verdict: Entry) -> bool:
    """Whether an op that stayed is more than a terminator that no one meant to convert."""
    was_tried = any(not each.takes_any_op for each in verdict.attempts())
    return was_tried or bool(verdict.op and verdict.op.printed.startswith("%"))


def _take_last_run(items: list[Item], start: int) -> list[Item]:
    """An After banner may follow passes that printed none, so only the last run is surely its."""
    runs = [at for at in range(start, len(items)) if isinstance(items[at], Run)]
    first = runs[-1] if runs else start
    taken, items[first:] = items[first:], []
    return taken
