"""Search over steps and IR. Words are looked for in the trace's tables, which are small."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from functools import reduce
from operator import and_
from typing import NamedTuple

from rewritedbg.session.scanning import Scan, gathered, kept, united
from rewritedbg.session.selecting import all_steps, ops_of_shapes, shapes_where, texts_where
from rewritedbg.trace import Snapshot, Step, Trace, TraceError
from rewritedbg.trace import events as ev
from rewritedbg.views.index import Index


class Matches(NamedTuple):
    query: str
    steps: list[int]
    ops: Set[int]
    """Those of any step."""

    def ops_at(self, snapshot: Snapshot) -> Scan[list[int]]:
        trace, step = snapshot.trace, snapshot.step

        def exists(op: int) -> bool:
            return trace.birth(op) <= step < (trace.death(op) or step + 1) and snapshot.exists(op)

        return kept(sorted(self.ops), "ops", exists)


NO_MATCHES = Matches("", [], frozenset())


class _Term(NamedTuple):
    """What has one word."""

    ops: set[int]
    alike: set[int]
    """Steps that say it themselves, each standing for those that are like it."""


def search(index: Index, query: str) -> Scan[Matches]:
    """What has all the words, in any case. `%name` is the value of that very name."""
    terms = []
    for word in query.split():
        if re.search(r"\w", word):
            terms.append((yield from _term(index, word.strip(",:"))))
    if not terms:
        return NO_MATCHES._replace(query=query)
    of_step, first_alike = index.outline.ops, index.outline.likeness.first_alike

    def matching(steps: Sequence[int]) -> Sequence[int]:
        for ops, alike in terms:
            steps = [n for n in steps if of_step[n] in ops or first_alike[n] in alike]
        return steps

    steps = yield from gathered(all_steps(index), "steps", matching)
    return Matches(query, steps, reduce(and_, (term.ops for term in terms)))


def _term(index: Index, word: str) -> Scan[_Term]:
    trace = index.trace
    if word.startswith("%"):
        values = yield from _values_named(trace, word)
        ops = yield from united(
            values, "values", lambda v: (trace.owner(v), *trace.ever_used_by(v))
        )
        return _Term(ops, set())
    word = word.casefold().removeprefix("@")
    texts = yield from texts_where(index, lambda text: word in text.casefold())
    shapes = yield from shapes_where(index, lambda shape: _has(shape, word, texts))
    ops = yield from ops_of_shapes(index, shapes)
    firsts = index.outline.likeness.firsts
    alike = yield from kept(firsts, "kinds of step", lambda n: _says(Step(trace, n), word))
    return _Term(ops, set(alike))


def _says(step: Step, word: str) -> bool:
    is_term = step.kind.startswith(word) or step.outcome.startswith(word)
    return is_term or word in f"{step.detail} {step.reason or ''}".casefold()


def _has(shape: ev.Shape, word: str, texts: set[int]) -> bool:
    entries = shape.properties | shape.attributes
    if texts and not texts.isdisjoint([*shape.result_types, *entries.values()]):
        return True
    return word in " ".join([shape.name, *entries]).casefold()


def _values_named(trace: Trace, name: str) -> Scan[list[int]]:
    """A name from the source may be in many functions; any other ends in its value's id."""

    def named(batch: Sequence[tuple[int, str]]) -> Iterable[int]:
        return [value for value, each in batch if each == name[1:]]

    values = []
    for names in trace.each(ev.Names):
        values += yield from gathered(list(names.values.items()), "names", named)
    numbered = re.search(r"[0-9]{1,18}$", name)
    if numbered and trace.value_name(value := int(numbered[0])) == name:
        with suppress(TraceError):  # There may be no such value.
            trace.owner(value)
            values.append(value)
    return values
