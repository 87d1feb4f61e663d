"""Breakpoints. The run is over, so each is simply the list of the steps where it stops."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from rewritedbg.errors import UserError, did_you_mean
from rewritedbg.session.code_lines import steps_at_code
from rewritedbg.session.scanning import Scan, united
from rewritedbg.session.selecting import (
    arrivals,
    collected,
    ops_of_shapes,
    shapes_where,
    steps_of_patterns,
    texts_where,
)
from rewritedbg.trace import Snapshot, Sort
from rewritedbg.trace import events as ev
from rewritedbg.views.index import Index, is_same_file

FORMS = {
    "pattern:NAME": "each attempt of a pattern; * stands for any text",
    "op:NAME": "each op of that name, as the driver comes to it",
    "line:N": "the ops from a line of the input; also FILE:N",
    "code:FILE:N": "the steps at a line of a compiler's C++, or of a patterns file",
    "type:TYPE": "the ops that take or give a type",
    "decline": "a pattern declines",
    "rewrite": "the IR changes outside a conversion",
    "gave-up": "the greedy driver loops, or does not converge",
    "rollback": "work is undone",
    "cast": "a cast is made or settled",
    "signature": "a block's signature is converted",
    "failure": "an op, a cast or a pass fails",
}


class Breakpoint(NamedTuple):
    spec: str
    steps: Sequence[int]


def breakpoint_at(index: Index, spec: str) -> Scan[Breakpoint]:
    """Raises `UserError` if `spec` names nothing in the trace. Its prefix may be left out."""
    spec = spec.strip()
    if spec in _EVENTS:
        return Breakpoint(spec, _EVENTS[spec](index))
    kind, _, argument = spec.partition(":")
    if kind in _FINDERS and not argument.startswith(":"):
        kinds, argument = [kind], argument.strip()
    else:
        kinds, argument = list(_FINDERS), spec
    for kind in kinds if argument else ():
        if (steps := (yield from _FINDERS[kind](index, argument))) is not None:
            return Breakpoint(f"{kind}:{argument}", steps)
    trace = index.trace
    known = [
        *_EVENTS,
        *(each.name for each in trace.patterns),
        *trace.op_names,
    ]
    what = kinds[0] if len(kinds) == 1 else "pattern, op, line, type or event"
    if re.search(r"\.(c|cc|cpp|cxx|h|hpp):\d+$", argument):
        raise UserError(
            f"cannot break on '{spec}': no step of this run is known to be at that line; lines "
            "are known only where a compiler was built with -g"
        )
    hint = did_you_mean(argument, set(known) - {argument})
    raise UserError(f"cannot break on '{spec}': this run has no such {what}{hint}")


def _on_pattern(index: Index, name: str) -> Scan[Sequence[int] | None]:
    patterns = enumerate(index.trace.patterns[1:], 1)
    numbers = {n for n, each in patterns if _is_named(each.name, name) or each.full_name == name}
    return (yield from steps_of_patterns(index, numbers)) if numbers else None


def _on_op(index: Index, name: str) -> Scan[Sequence[int] | None]:
    shapes = yield from shapes_where(index, lambda shape: _is_named(shape.name, name))
    ops = yield from ops_of_shapes(index, shapes)
    return (yield from arrivals(index, ops)) if shapes else None


def steps_on_line(index: Index, place: str) -> Scan[Sequence[int] | None]:
    found = re.fullmatch(r"(?:(.*):)?([0-9]{1,9})", place)
    if not found or not int(found[2]):
        return None
    trace, file, line = index.trace, found[1], int(found[2])
    there = yield from collected(trace.ops_from_line(line), "ops")
    places = {op: Snapshot(trace, 0).op(op).location for op in there}
    ops = {op for op, at in places.items() if not file or (at and is_same_file(at.file, file))}
    return (yield from arrivals(index, ops)) if ops else None


def _on_code(index: Index, place: str) -> Scan[Sequence[int] | None]:
    found = re.fullmatch(r"(.+):([0-9]{1,9})", place)
    return (yield from steps_at_code(index, found[1], int(found[2]))) if found else None


def _on_type(index: Index, type_: str) -> Scan[Sequence[int] | None]:
    trace, whole_word = index.trace, re.compile(rf"(?:(?<!\w)|(?<=[\d?]x)){re.escape(type_)}(?!\w)")
    texts = yield from texts_where(index, whole_word.search)
    if not texts:
        return None

    def ops_with(value: int) -> Iterable[int]:
        maker = trace.owner(value)
        if not trace.op_name(maker):  # A block's argument counts for the op around it.
            yield Snapshot(trace, trace.birth(maker)).parent(maker)
        yield maker
        yield from trace.ever_used_by(value)

    values = yield from collected(trace.values_of_types(texts), "values")
    ops = yield from united(list(values), "values", ops_with)
    return (yield from arrivals(index, ops)) if values else None


def _is_named(name: str, wanted: str) -> bool:
    return name == wanted or ("*" in wanted and fnmatchcase(name, wanted))


def _ascending(*steps: Iterable[int]) -> list[int]:
    return sorted(set().union(*steps) - {0})


_FINDERS: dict[str, Callable[[Index, str], Scan[Sequence[int] | None]]] = {
    "line": steps_on_line,
    "code": _on_code,
    "pattern": _on_pattern,
    "op": _on_op,
    "type": _on_type,
}
_EVENTS: dict[str, Callable[[Index], Sequence[int]]] = {
    "decline": lambda index: index.outline.of_sorts([Sort.DECLINE, Sort.IDLE_ATTEMPT]),
    "rewrite": lambda index: index.outline.of_sorts([Sort.REWRITE]),
    "gave-up": lambda index: index.outline.of_sorts([Sort.GAVE_UP]),
    "rollback": lambda index: index.outline.of_sorts([Sort.ROLLBACK]),
    "failure": lambda index: index.outline.of_sorts([Sort.FAILURE]),
    "cast": lambda index: _ascending(index.trace.casts.births, index.trace.find("cast")),
    "signature": lambda index: _ascending(index.trace.steps_with(ev.Signature)),
}
