"""Breakpoints. The run is over, so each is simply the list of the steps where it stops."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from itertools import compress
from typing import NamedTuple

from rewritedbg.errors import UserError, did_you_mean
from rewritedbg.session.selecting import ops_of_shapes, steps_of_patterns
from rewritedbg.trace import Snapshot
from rewritedbg.trace import events as ev
from rewritedbg.views.index import Index, is_same_file
from rewritedbg.views.outline import Sort

FORMS = {
    "pattern:NAME": "each attempt of a pattern; * stands for any text",
    "op:NAME": "each op of that name, as the driver comes to it",
    "line:N": "the ops from a line of the input; also FILE:N",
    "type:TYPE": "the ops that take or give a type",
    "decline": "a pattern declines",
    "rollback": "work is undone",
    "cast": "a cast is made or settled",
    "signature": "a block's signature is converted",
    "failure": "an op, a cast or a pass fails",
}


class Breakpoint(NamedTuple):
    spec: str
    steps: list[int]


def breakpoint_at(index: Index, spec: str) -> Breakpoint:
    """Raises `UserError` if `spec` names nothing in the trace. Its prefix may be left out."""
    spec = spec.strip()
    if spec in _EVENTS:
        return Breakpoint(spec, sorted(set(_EVENTS[spec](index)) - {0}))
    kind, _, argument = spec.partition(":")
    if kind in _FINDERS and not argument.startswith(":"):
        kinds, argument = [kind], argument.strip()
    else:
        kinds, argument = list(_FINDERS), spec
    for kind in kinds if argument else ():
        if (steps := _FINDERS[kind](index, argument)) is not None:
            return Breakpoint(f"{kind}:{argument}", sorted(set(steps)))
    trace = index.trace
    known = [
        *_EVENTS,
        *(each.name for each in trace.patterns),
        *(each.name for each in trace.shapes),
    ]
    what = kinds[0] if len(kinds) == 1 else "pattern, op, line, type or event"
    hint = did_you_mean(argument, set(known) - {argument})
    raise UserError(f"cannot break on '{spec}': this run has no such {what}{hint}")


def _on_pattern(index: Index, name: str) -> list[int] | None:
    patterns = enumerate(index.trace.patterns[1:], 1)
    numbers = {n for n, each in patterns if _is_named(each.name, name) or each.full_name == name}
    return steps_of_patterns(index, numbers) if numbers else None


def _on_op(index: Index, name: str) -> list[int] | None:
    shapes = {n for n, shape in enumerate(index.trace.shapes[1:], 1) if _is_named(shape.name, name)}
    return _arrivals(index, ops_of_shapes(index, shapes)) if shapes else None


def steps_on_line(index: Index, place: str) -> list[int] | None:
    found = re.fullmatch(r"(?:(.*):)?([0-9]{1,9})", place)
    if not found or not int(found[2]):
        return None
    trace, file, line = index.trace, found[1], int(found[2])
    ops = [
        op.id
        for op in trace.ops
        if op.line == line and (not file or is_same_file(trace.texts[op.file], file))
    ]
    return _arrivals(index, ops) if ops else None


def _on_type(index: Index, type_: str) -> list[int] | None:
    trace, whole_word = index.trace, re.compile(rf"(?:(?<!\w)|(?<=[\d?]x)){re.escape(type_)}(?!\w)")
    texts = {number for number, text in enumerate(trace.texts) if whole_word.search(text)}
    results = {
        number: places
        for number, shape in enumerate(trace.shapes)
        if (places := [at for at, each in enumerate(shape.result_types) if each in texts])
    }
    values = [op.results[at] for op in trace.ops for at in results.get(op.shape, ())]
    for block in trace.each(ev.Block):
        values += compress(block.arguments, (each in texts for each in block.types))
    makers = {trace.owner(value) for value in values}
    holders = {Snapshot(trace, trace.birth(n)).parent(n) for n in makers if not trace.op_name(n)}
    users = {user for value in values for user in trace.ever_used_by(value)}
    return _arrivals(index, makers | holders | users) if values else None


def _is_named(name: str, wanted: str) -> bool:
    return name == wanted or ("*" in wanted and fnmatchcase(name, wanted))


def _arrivals(index: Index, ops: Iterable[int]) -> list[int]:
    """The steps at which the driver comes to these ops, without those nested for the same op."""
    events, parents = index.outline.events, index.trace.parents
    return [
        step
        for step in index.outline.about(ops)
        if events[parents[step]].op != events[step].op or events[parents[step]].kind == "pass"
    ]


def _cast_steps(index: Index) -> list[int]:
    return [life[0] for life in index.casts.lifetimes.lives] + index.outline.of_kind("cast")


_FINDERS: dict[str, Callable[[Index, str], list[int] | None]] = {
    "line": steps_on_line,
    "pattern": _on_pattern,
    "op": _on_op,
    "type": _on_type,
}
_EVENTS: dict[str, Callable[[Index], Iterable[int]]] = {
    "decline": lambda index: index.outline.of_sorts([Sort.DECLINE]),
    "rollback": lambda index: index.outline.of_sorts([Sort.ROLLBACK]),
    "failure": lambda index: index.outline.of_sorts([Sort.FAILURE]),
    "cast": _cast_steps,
    "signature": lambda index: (step for step, _ in index.trace.all(ev.Signature)),
}
