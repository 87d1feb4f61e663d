"""Reads from what gdb saw which `return` a pattern took, and which helper's failure led to it.

Helpers also fail harmlessly, so one is blamed only if its result is what was tested last.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rewritedbg.rerun.debugger.following import Call, Move
from rewritedbg.rerun.debugger.statements import Statement, statements
from rewritedbg.trace.events import Frame
from rewritedbg.views.code_files import CodeFiles
from rewritedbg.views.returns import Passage, Return, is_lambda

_RETURNS = re.compile(r"\breturn\b")
_ALWAYS_FAILS = re.compile(r"return (\w+::)*failure\(\);")
_COMMENT = re.compile(r'\s*//[^"]*$')
_ASSIGNED = re.compile(r"(\w+)\s*[&|]?=(?!=)")
_MAY_TEST = re.compile(r"\?|^[A-Z][A-Z0-9_]+\(")
"""Besides the head of an `if` or a loop: a choice of values, or a macro."""
_ASIDE = re.compile(r"(assert|LLVM_DEBUG|LDBG|DEBUG_WITH_TYPE)\b")


@dataclass
class _Visit:
    """One statement, run once."""

    frame: Frame
    statement: Statement
    is_at_brace: bool
    moves: list[Move] = field(default_factory=list)

    def has(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self.moves)

    @property
    def only_closes(self) -> bool:
        """A block or a function."""
        return self.is_at_brace and not (
            self.has("call") or (self.statement.is_header and self.is_test)
        )

    @property
    def is_test(self) -> bool:
        return any(each.kind in ("compare", "branch") and each.frames for each in self.moves)

    @property
    def failed_helper(self) -> Call | None:
        """The last that it called, if that failed."""
        last = next((each.callee for each in reversed(self.moves) if each.callee), None)
        return last if last and last.result else None


class _Lead(NamedTuple):
    caller: _Visit
    helper: Call
    found: Return


class Blame:
    def __init__(self, files: CodeFiles) -> None:
        self._files = files
        self._statements: dict[str, dict[int, Statement]] = {}

    def of(self, call: Call, has_failed: bool = True) -> Return | None:
        """`None` if none of the user's lines was seen to run."""
        visits = self._visits(call)
        visits = _to_last_test(visits) if call.is_optimized else _to_return(visits)
        if not visits:
            return None
        suspects = {id(each[1]): each for each in _suspects(visits)}.values() if has_failed else ()
        leads = [_Lead(at, helper, found) for at, helper in suspects if (found := self.of(helper))]
        deeper = next(filter(self._says_more, leads), None)
        lead = deeper or next(iter(leads), None)
        visits = [each for each in visits[:-1] if not each.only_closes] + visits[-1:]
        latest = {(each.frame.file, each.statement): each for each in visits}
        way = [
            self._passage(
                each, lead.found.way if lead and each.statement == lead.caller.statement else []
            )
            for each in visits
            if latest[each.frame.file, each.statement] is each
        ]
        if deeper:
            return deeper.found._replace(way=way)
        return Return(self._passage(visits[-1], []).frame, call.is_optimized, way)

    def _says_more(self, lead: _Lead) -> bool:
        """A predicate of one statement, or a helper that can only fail, adds nothing."""
        _, helper, (site, _, way) = lead
        if all(each.frame != site for each in way):  # It is deeper still.
            return True
        last = self._statement(site)
        visits = self._visits(helper)
        has_choice = any(each.has("branch") and each.statement != last for each in visits)
        only_fails = _ALWAYS_FAILS.search(last.code) and not helper.is_callback
        is_plain = helper.result == "false" or only_fails
        return has_choice or (helper.is_optimized and self._may_test(site)) or not is_plain

    def _statement(self, frame: Frame) -> Statement:
        if frame.file not in self._statements:
            found = statements(self._files.lines(frame.file))
            self._statements[frame.file] = {line: each for each in found for line in each.lines}
        return self._statements[frame.file].get(frame.line) or Statement((frame.line,))

    def _passage(self, visit: _Visit, inside: Sequence[Passage]) -> Passage:
        """A statement begins at its first line; a short lambda inside one, at its `return`."""
        frame, lines = visit.frame, self._files.lines(visit.frame.file)
        texts = {at: "".join(lines[at - 1 : at]).strip() for at in visit.statement.lines}
        returns = (at for at, text in texts.items() if at <= frame.line and _RETURNS.search(text))
        first = max(returns, default=min(texts)) if is_lambda(frame) else min(texts)
        shown = (_COMMENT.sub("", text) for at, text in texts.items() if at >= first)
        return Passage(Frame(frame.function, frame.file, first), " ".join(shown), inside)

    def _visits(self, call: Call) -> list[_Visit]:
        """Code of MLIR's that was inlined belongs to the statement in hand."""
        visits: list[_Visit] = []
        for move, frame in self._conditions(call) if call.is_optimized else _lines(call):
            if frame:
                statement, last = self._statement(frame), visits[-1] if visits else None
                if not last or (last.frame.file, last.statement) != (frame.file, statement):
                    is_at_brace = self._files.text_at(frame).startswith("}")
                    visits.append(_Visit(frame, statement, is_at_brace))
            if visits:
                visits[-1].moves.append(move)
        return [each for each in visits if not _ASIDE.match(each.statement.code)]

    def _conditions(self, call: Call) -> Iterator[tuple[Move, Frame | None]]:
        """An optimizer shuffles lines, so only tests and calls of helpers count.

        A branch belongs to the comparison before it, which may be an inlined helper's.
        """
        is_compared = False
        for move in call.moves:
            frame = next(filter(self._may_test, move.frames), None)
            if move.callee:
                yield move, frame or next(iter(move.frames), None)
            elif move.kind == "call" or (move.kind == "compare" and not frame):
                yield move, None
            elif move.kind in ("compare", "branch") and frame:
                yield move, None if is_compared and move.kind == "branch" else frame
            if move.kind != "line":
                is_compared = move.kind == "compare" and bool(frame)

    def _may_test(self, frame: Frame) -> bool:
        statement = self._statement(frame)
        return not statement.code or statement.is_header or bool(_MAY_TEST.search(statement.code))


def _lines(call: Call) -> Iterator[tuple[Move, Frame | None]]:
    """Without the function's head."""
    moves = call.moves[1:] if call.moves and call.moves[0].kind == "line" else call.moves
    return ((each, each.frames[-1] if each.frames else None) for each in moves)


def _to_last_test(visits: list[_Visit]) -> list[_Visit]:
    while visits and not (visits[-1].is_test or visits[-1].failed_helper):
        visits = visits[:-1]
    return visits


def _to_return(visits: list[_Visit]) -> list[_Visit]:
    """Destructors and the function's end come after the `return`, which a macro may hide."""
    for count in range(len(visits), 0, -1):
        visit = visits[count - 1]
        code = visit.statement.code
        is_end = not code and visit.frame == visits[-1].frame and not visit.has("compare")
        is_tidying = not visit.has("call") and (is_end or visit.has("cleanup", "canary"))
        if not visit.only_closes and (_RETURNS.search(code) or not is_tidying):
            return visits[:count]
    return visits


def _suspects(visits: Sequence[_Visit]) -> Iterator[tuple[_Visit, Call]]:
    """The failed helpers that the last statement depends on, the likeliest first."""
    last = len(visits) - 1
    tests = [at for at in range(last, -1, -1) if visits[at].is_test]
    around = (at for at in tests if visits[at].statement.depth < visits[last].statement.depth)
    for at in dict.fromkeys([last, *tests[:1], next(around, last)]):
        visit = visits[at]
        if (helper := visit.failed_helper) and _is_tested_last(helper, visit.moves):
            yield visit, helper
        yield from _kept_for(visit, visits[:at])


def _is_tested_last(helper: Call, moves: Sequence[Move]) -> bool:
    """In `helper() || other`, a call or a comparison comes between two branches."""
    start = next(at for at, each in enumerate(moves) if each.callee is helper)
    kinds = " ".join(each.kind for each in moves[start:])
    return not re.search(r"branch.*(call|compare).*branch", kinds)


def _kept_for(user: _Visit, earlier: Sequence[_Visit]) -> Iterator[tuple[_Visit, Call]]:
    """Failures that wait in the variables which a statement reads, the first of them first."""
    if not user.statement.code:  # Without the text, only the usual way can be told.
        helper = earlier[-1].failed_helper if earlier and not earlier[-1].has("branch") else None
        if helper and helper.result == "failure" and user.has("branch"):
            yield earlier[-1], helper
        return
    read = set(re.findall(r"\w+", user.statement.code))
    names = (_ASSIGNED.search(each.statement.code) for each in earlier)
    settings = {name[1]: at for at, name in enumerate(names) if name and name[1] in read}
    for at in sorted(settings.values()):
        if helper := earlier[at].failed_helper:
            yield earlier[at], helper
