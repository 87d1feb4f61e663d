"""Reads from what gdb saw which `return` a pattern took, and which helper's failure led to it.

Helpers also fail harmlessly, so one is blamed only if its result is what was tested last.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rewritedbg.rerun.debugger.following import Call, Move
from rewritedbg.rerun.debugger.statements import Statement, statements
from rewritedbg.trace.events import Frame
from rewritedbg.views.code_files import CodeFiles
from rewritedbg.views.returns import Passage, Return

_RETURNS = re.compile(r"\breturn\b")
_ALWAYS_FAILS = re.compile(r"return (\w+::)*failure\(\);")
_CLOSES = re.compile(r"[\s{});]+")
_ASSIGNED = re.compile(r"(\w+)\s*[&|]?=(?!=)")
_MAY_TEST = re.compile(r"\?|^[A-Z][A-Z0-9_]+\(")
"""Besides the head of an `if` or a loop: a choice of values, or a macro."""
_ASIDE = re.compile(r"(assert|LLVM_DEBUG|LDBG|DEBUG_WITH_TYPE)\b")


@dataclass
class _Visit:
    """One statement, run once."""

    frame: Frame
    statement: Statement
    moves: list[Move] = field(default_factory=list)

    def has(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self.moves)

    @property
    def is_test(self) -> bool:
        return any(each.kind in ("compare", "branch") and each.frames for each in self.moves)

    @property
    def failed_helper(self) -> Call | None:
        """The last that it called, if that failed."""
        last = next((each.callee for each in reversed(self.moves) if each.callee), None)
        return last if last and last.result else None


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
        own = Return(visits[-1].frame, call.is_optimized, [])
        caller, helper = next(_suspects(visits), (None, None)) if has_failed else (None, None)
        inner = self.of(helper) if helper else None
        latest = {(each.frame.file, each.statement.first): each for each in visits}
        way = [
            Passage(each.frame, self._text(each), inner.way if inner and each is caller else [])
            for each in visits
            if latest[each.frame.file, each.statement.first] is each
            and not _CLOSES.fullmatch(each.statement.code)
        ]
        is_deeper = helper and inner and self._says_more(helper, inner)
        return (inner if inner and is_deeper else own)._replace(way=way)

    def _says_more(self, helper: Call, inner: Return) -> bool:
        """A predicate of one statement, or a helper that can only fail, adds nothing."""
        visits = self._visits(helper)
        if not visits or inner.site.function != visits[0].frame.function:
            return True
        last = self._statement(inner.site)
        has_choice = any(each.has("branch") and each.statement != last for each in visits)
        is_plain = helper.result == "false" or _ALWAYS_FAILS.search(last.code)
        return has_choice or last.is_header or bool(_MAY_TEST.search(last.code)) or not is_plain

    def _statement(self, frame: Frame) -> Statement:
        if frame.file not in self._statements:
            found = statements(self._files.lines(frame.file))
            self._statements[frame.file] = {
                line: each for each in found for line in range(each.first, each.last + 1)
            }
        return self._statements[frame.file].get(frame.line) or Statement(frame.line, frame.line)

    def _text(self, visit: _Visit) -> str:
        lines = self._files.lines(visit.frame.file)[
            visit.statement.first - 1 : visit.statement.last
        ]
        return " ".join(each.strip() for each in lines)

    def _visits(self, call: Call) -> list[_Visit]:
        """Code of MLIR's that was inlined belongs to the statement in hand."""
        visits: list[_Visit] = []
        for move, frame in self._conditions(call) if call.is_optimized else _lines(call):
            if frame:
                statement, last = self._statement(frame), visits[-1] if visits else None
                if not last or (last.frame.file, last.statement) != (frame.file, statement):
                    start = Frame(frame.function, frame.file, statement.first)
                    visits.append(_Visit(start, statement))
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
        if _RETURNS.search(code) or not (_CLOSES.fullmatch(code) or is_tidying):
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
