"""Reads what `--log-actions-to` writes: passes and pattern attempts, with no outcomes.

The tool buffers this log and not its standard error, so in a mix of the two, banners and errors
may come long before the actions that they belong with.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from dataclasses import dataclass
from mmap import ACCESS_READ, mmap
from pathlib import Path

from rewritedbg.record.logs.outline import UNNAMED, Dump, Entry, Item, LoggedOp, Run
from rewritedbg.record.logs.printed_ops import location_of, name_of
from rewritedbg.record.logs.reader import GARBLED, LogReader, push
from rewritedbg.record.logs.recognition import ACTION_NOTICE
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import illegal_op, is_live_cast, unwrapped

_ACTION = re.compile(r"\[thread ([^\]]{0,80})\] (begins|skipping|completed) (?:.*?Action )?`?(.*)")
_TAG = re.compile(r"[\w-]*")
_PASS = re.compile(r"running `(.*?)` on Operation `([^`]*)`")
# A pattern's name may hold " (", as in `Lowering<A, (anonymous namespace)::B>`.
_OP_START = re.compile(r' \((?=%|"|[a-z_]\w*\.\w|(?:module|return|call|yield|func)\b)')
_ADAPTOR = "OpToOpPassAdaptor"
_GREEDY = b"GreedyPatternRewriteIteration"


@dataclass(slots=True)
class _Action:
    tag: str
    items: list[Item]
    """Where the steps inside it go."""
    entry: Entry | None = None
    first_tried: str = ""
    """The pattern with which the latest op inside it began its turn."""


class ActionLogReader(LogReader):
    def __init__(self) -> None:
        super().__init__()
        self._threads: defaultdict[str, list[_Action]] = defaultdict(list)
        self._outside = _Action("", self.outline.items)
        self._announced: defaultdict[str, deque[Entry]] = defaultdict(deque)
        """By class, the passes whose banner has come and whose action has not."""
        self._passes: list[Entry] = []
        self._latest: Entry | None = None
        """The pass that standard error is about."""
        self._suspect: Entry | None = None
        """The latest pass, if it gave an error that it may have survived."""
        self._early: list[Item] = []
        """Diagnostics that came before any pass."""
        self._is_torn = False
        """Whether the latest line is unfinished, as when a crash loses the tool's buffer."""
        self._attempts: list[tuple[Entry, bool]] = []
        """With whether a greedy driver made each."""

    @property
    def attempts(self) -> list[Entry]:
        return [entry for entry, is_greedy in self._attempts if not is_greedy]

    def take(self, line: str) -> bool:
        found = _ACTION.search(line) if "[thread " in line else None
        if found is None or '"' in line[: found.start()]:
            return line == ACTION_NOTICE
        stack, what = self._threads[found[1]], found[3]
        if _ACTION.search(what):
            self.note(GARBLED)
        tag = _TAG.match(what)[0]  # type: ignore[index]
        self._is_torn = not line.endswith("`")
        if found[2] == "completed":
            self._complete(stack, tag)
        elif found[2] == "begins":
            push(stack, self._begin(stack[-1] if stack else self._outside, tag, what))
        return True

    def _begin(self, around: _Action, tag: str, what: str) -> _Action:
        if tag == "apply-pattern":
            return self._begin_attempt(around, what.partition("pattern: ")[2].removesuffix("`"))
        if tag == "apply-conversion":
            around.items.append(run := Run())
            return _Action(tag, run.items)
        if tag.startswith("Greedy"):  # With no outcomes, its attempts would say nothing.
            return _Action(tag, [], around.entry)
        if tag == "pass-execution" and (found := _PASS.search(what)) and _ADAPTOR not in found[1]:
            waiting = self._announced[found[1]]
            step = waiting.popleft() if waiting else self._new_pass(around.items, found[1])
            return _Action(tag, step.items, step)
        return _Action(tag, around.items)

    def _new_pass(self, home: list[Item], name: str) -> Entry:
        # After a failure, only the same pass on another op or the next input's first can begin.
        if self._suspect and name not in (self._suspect.detail, self._passes[0].detail):
            self._suspect.outcome = "succeeded"
        self._suspect = None
        home.append(step := Entry("pass", detail=name))
        self._passes.append(step)
        self._latest = step
        return step

    def _begin_attempt(self, around: _Action, what: str) -> _Action:
        start = _OP_START.search(what)
        name, printed = (what[: start.start()], what[start.end() : -1]) if start else (what, "")
        items, is_greedy = around.items, around.tag.startswith("Greedy")
        if around.tag in ("", "pass-execution"):  # Until MLIR 21, a conversion is no action.
            if not (items and isinstance(items[-1], Run)):
                items.append(Run())
            items = items[-1].items  # type: ignore[union-attr]
        last = items[-1].op if items and isinstance(items[-1], Entry) else None
        # Patterns may share a name. Like ops begin their turns with the same pattern.
        if last and last.printed == printed and name != around.first_tried:
            op = last
        else:
            op = LoggedOp(name_of(printed) or UNNAMED, printed, location_of(printed))
            around.first_tried = name
        items.append(attempt := Entry("pattern", op, detail=name))
        self._attempts.append((attempt, is_greedy))
        return _Action("apply-pattern", attempt.items, attempt)

    def _complete(self, stack: list[_Action], tag: str) -> None:
        if stack and stack[-1].tag == tag:
            stack.pop()
        elif len(stack) > 1 and stack[-2].tag == tag:  # A line is missing.
            del stack[-2:]

    def banner(self, pass_class: str, step: Entry, is_before: bool) -> list[Item]:
        latest = self._latest
        is_same = not is_before and latest and latest.detail in (step.detail, pass_class)
        if latest and is_same and latest.outcome != "succeeded":
            latest.detail, latest.outcome, self._suspect = step.detail, step.outcome, None
            return latest.items
        announced = self._new_pass(self.outline.items, step.detail)
        announced.outcome = step.outcome
        self._announced[pass_class].append(announced)
        return announced.items

    def diagnostic(self, diagnostic: ev.Diagnostic) -> None:
        message = diagnostic.message = unwrapped(diagnostic.message)
        (self._latest.items if self._latest else self._early).append(diagnostic)
        if self._latest and diagnostic.severity == "error":
            is_fatal = illegal_op(message) or is_live_cast(message)
            if is_fatal or self._latest.outcome != "failed":
                self._suspect = None if is_fatal else self._latest
            self._latest.outcome = "failed"

    def finish(self) -> None:
        outline = self.outline
        unfinished = [action for stack in self._threads.values() for action in stack]
        outline.is_cut = bool(unfinished)
        in_hand = {action.entry for action in unfinished}
        for outer in unfinished:
            if outer.tag.startswith("Greedy") and outer.entry:
                outer.entry.items += (each for each in outer.items[-1:] if each in in_hand)
        for step in self._passes:
            step.items.sort(key=_place_in_pass)
            if step.outcome == "unknown" and step not in in_hand and step is not self._passes[-1]:
                step.outcome = "succeeded"
        outline.items.sort(key=lambda item: isinstance(item, ev.Diagnostic))
        outline.items += self._early
        is_over = self._is_torn or not unfinished or unfinished[-1].tag != "apply-pattern"
        if self._attempts and (unfinished or outline.last_words) and is_over:
            # Or else the last attempt, whose outcome is unknown, would seem to be in hand.
            last = Entry("change", detail="the log ends here")
            (self._passes[-1].items if self._passes else outline.items).append(last)


def without_greedy_work(file: Path) -> bytes:
    """One thread's log, less the greedy iterations that came to their end.

    They are most of it, and `ActionLogReader` would drop them a line at a time.
    """
    if not file.stat().st_size:
        return b""
    with file.open("rb") as opened, mmap(opened.fileno(), 0, access=ACCESS_READ) as log:
        kept, copied, depth, end = [], 0, 0, 0
        while (found := log.find(_GREEDY, end)) >= 0:
            start, end = log.rfind(b"\n", 0, found) + 1, log.find(b"\n", found) + 1 or len(log)
            if log[start:found].endswith(b"] completed `") and depth:
                depth -= 1
                copied = copied if depth else end
            elif log[start:found].endswith(b"breakpoint) Action "):
                if not depth:
                    kept.append(log[copied:start])
                    copied = start
                depth += 1
        return b"".join([*kept, log[copied:]])


def _place_in_pass(item: Item) -> int:
    if isinstance(item, Entry | Run):
        return 1
    return (0 if item.is_before else 3) if isinstance(item, Dump) else 2
