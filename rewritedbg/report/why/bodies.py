"""An op that is blamed for what it holds."""

from __future__ import annotations

import math
import re
from collections.abc import Collection
from itertools import islice, pairwise
from typing import NamedTuple

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Evidence, Explanation
from rewritedbg.report.why.origins import origin_of
from rewritedbg.report.why.reasons import reason_of
from rewritedbg.report.why.wording import brief, first_few, listed, type_list
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import parse_location
from rewritedbg.trace.messages import noted_ops, quoted_in
from rewritedbg.trace.snapshot import Location

_READ, _COMPARED, _NAMED = 2000, 40, 4
_OF_THE_BODY = re.compile(r"body|region|payload|inner|nested|combin|inside", re.IGNORECASE)
_SHORTEST_WORD = 5
_SHAPE = re.compile(r"<((?:\d+x)+)")


class Inside(NamedTuple):
    sentences: list[str]
    evidence: list[Evidence]
    location: Location | None = None
    """That of the one op which is to blame, if there is just one."""

    def add_to(self, explanation: Explanation) -> None:
        explanation.sentences += self.sentences
        explanation.evidence += self.evidence


def declined_body(facts: Facts, attempts: list[Step]) -> Inside | None:
    """What a wrapper holds, unless its patterns said that they declined it for something else."""
    first, reasons = attempts[0], list(filter(None, map(reason_of, attempts)))
    if facts.is_symbol(first.op) or (reasons and not any(map(_OF_THE_BODY.search, reasons))):
        return None
    if "ir" in facts.trace.header.missing:
        return _noted_body(facts, first)
    at = facts.before(first)
    return body_of(facts, first.op, at, _taken_elsewhere(facts, first))


def body_of(facts: Facts, outer: int, at: Snapshot, taken: Collection[str] = ()) -> Inside | None:
    """If that is of few kinds, and no function's. `taken` are those that patterns could handle."""
    if facts.is_symbol(outer):
        return None
    ops = [op for op in _body(at, outer) if facts.trace.op_name(op) not in taken]
    names = dict.fromkeys(map(facts.trace.op_name, ops))
    if not 0 < len(names) <= _NAMED:
        return None
    text = f"its body holds {listed(map(facts.placed, ops))}"
    text += f", as no {at.op(outer).name} did that these patterns took" * bool(taken)
    lines = first_few((facts.shown(op, at.step) for op in ops), len(ops))
    location = facts.location(ops[0]) if len(ops) == 1 else None
    return Inside([text], [Evidence("in its body", at.step, lines)], location)


def ends_a_body(facts: Facts, op: int, at: Snapshot) -> bool:
    """Other than a function's or a module's."""
    parent = at.parent(op)
    is_inner = parent and at.parent(parent) and not facts.is_symbol(parent)
    return bool(is_inner) and not is_followed(op, at)


def is_followed(op: int, at: Snapshot) -> bool:
    """By another in its block."""
    return bool(after := at.next(op)) and not at.is_block(after)


def _body(at: Snapshot, op: int) -> list[int]:
    """Without the ops that end its blocks."""
    inside = islice(at.walk(op), 1, _READ)
    return [each for each in inside if is_followed(each, at)]


def _taken_elsewhere(facts: Facts, attempt: Step) -> set[str]:
    """The names in the bodies of the like ops that the same conversion did rewrite."""
    run = facts.trace.conversion_at(attempt.number)
    applied = facts.trace.find("pattern", run.steps, outcome="applied") if run else iter(())
    alike = (each for each in map(facts.step, applied) if each.op_name == attempt.op_name)
    bodies = (_body(facts.before(each), each.op) for each in islice(alike, _COMPARED))
    return {facts.trace.op_name(op) for body in bodies for op in body}


def _noted_body(facts: Facts, attempt: Step) -> Inside | None:
    """A log's steps leave out regions, but the note on its error has them."""
    said = [each for _, each in facts.all(ev.Diagnostic)]
    printed = (noted_ops(each.message) for each in reversed(said))
    whole = next((each for each in printed if each[:1] == [attempt.op_name]), [])
    names = list(dict.fromkeys(whole[1:-1]))
    if not 0 < len(names) <= _NAMED:
        return None
    text = f"its body holds {listed(names)}"
    found = Inside([text], [Evidence(text, attempt.number)])
    for error, note in pairwise(said):
        if error.severity == "error" and noted_ops(note.message) == names:
            earlier = f'an earlier error was about such an op: "{brief(error.message)}"'
            return Inside([text, earlier], found.evidence, parse_location(error.location))
    return found


def spoken_of(facts: Facts, op: int, step: int, message: str) -> Inside | None:
    """The ops inside one that an error's words fit, as `alloca` does `allocation`."""
    at, name_of = Snapshot(facts.trace, step), facts.trace.op_name
    message = message.replace(name_of(op), "")
    own = re.sub(r"\d+ bytes", "allocation", message.lower())
    if not (own and op and at.regions(op)) or "ir" in facts.trace.header.missing:
        return None

    def words_in(text: str) -> int:
        return sum(re.search(rf"\b{word}", own) is not None for word in _long_words(text.lower()))

    def rank(each: int) -> tuple[int, int]:
        entries = " ".join(brief(text) for text in facts.entries(each, at).values())
        return words_in(entries), sum(map(_size, at.op(each).result_types[:1]))

    inside = list(islice(at.walk(op), 1, None))
    names = set(map(name_of, inside))
    # C's math functions, and LLVM's names for them, have an `f` at one end.
    functions = {a or b for a, b in re.findall(r"\bf(\w{3,})\b|\b(\w{3,})f\b", own)}
    names = {
        each
        for each in names
        if each in own or words_in(each.partition(".")[2]) or each.rpartition(".")[2] in functions
    }
    ops = [each for each in inside if name_of(each) in names]
    if not ops and (quoted := _long_words(" ".join(quoted_in(message)))):
        quoting = set(facts.ops_with_entry(lambda text: any(each in text for each in quoted)))
        ops = list(filter(quoting.__contains__, inside))
    if not ops:
        return None
    ops.sort(key=rank, reverse=True)
    types = at.op(ops[0]).result_types
    best = facts.placed(ops[0]) + (f" of the type {type_list(types)}" if types else "")
    others = f", and {len(ops) - 1} more" * (len(ops) > 1)
    where = f"Inside that {name_of(op)}, " * bool(at.parent(op))
    found = Inside(
        [f"{where}the error's words fit {best}{others}"],
        [Evidence("inside it", step, first_few((facts.shown(e, step) for e in ops), len(ops)))],
        facts.location(ops[0]),
    )
    if origin := origin_of(facts, ops[0]):
        found.sentences.append(origin.text)
        found.evidence.append(origin)
    return found


def _long_words(text: str) -> set[str]:
    return {each for each in re.findall(r"\w+", text) if len(each) >= _SHORTEST_WORD}


def _size(type: str) -> int:
    shape = _SHAPE.search(type)
    return math.prod(int(each[:18]) for each in shape[1].split("x")[:-1]) if shape else 1
