"""Search over steps and IR. Words are looked for in the trace's tables, which are small."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from functools import partial, reduce
from operator import and_
from typing import NamedTuple

from rewritedbg.session.scanning import Scan, kept, united
from rewritedbg.session.selecting import collected, marked, ops_of_shapes, shapes_where, texts_where
from rewritedbg.trace import Form, Parts, Snapshot, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.index import Index


class Matches(NamedTuple):
    query: str
    steps: Sequence[int]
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
    word: str
    """What a step may say itself; empty if no step can."""


def search(index: Index, query: str) -> Scan[Matches]:
    """What has all the words, in any case. `%name` is the value of that very name."""
    terms = []
    for word in query.split():
        if re.search(r"\w", word):
            terms.append((yield from _term(index, word.strip(",:"))))
    if not terms:
        return NO_MATCHES._replace(query=query)
    steps = yield from marked(_matching(index.trace, terms))
    return Matches(query, steps, reduce(and_, (term.ops for term in terms)))


def _matching(trace: Trace, terms: Sequence[_Term]) -> Parts[bytes]:
    """A part's marks are taken as one number, so that its steps are combined in bulk."""
    of_ops = zip(*(trace.marks_for_ops(term.ops) for term in terms), strict=True)
    of_words = zip(*(trace.marks(partial(_says, trace, term.word)) for term in terms), strict=True)
    for about, saying in zip(of_ops, of_words, strict=True):
        either = zip(about, saying, strict=True)
        marks = reduce(and_, (int.from_bytes(a) | int.from_bytes(b) for (_, a), (_, b) in either))
        done, part = about[0]
        yield done, marks.to_bytes(len(part))


def _term(index: Index, word: str) -> Scan[_Term]:
    trace = index.trace
    if word.startswith("%"):
        values = yield from _values_named(trace, word)
        ops = yield from united(
            values, "values", lambda v: (trace.owner(v), *trace.ever_used_by(v))
        )
        return _Term(ops, "")
    word = index.wording.aliases.text_of(word).casefold().removeprefix("@")
    texts = yield from texts_where(index, lambda text: word in text.casefold())
    shapes = yield from shapes_where(index, lambda shape: _has(shape, word, texts))
    ops = yield from ops_of_shapes(index, shapes)
    return _Term(ops, word)


def _says(trace: Trace, word: str, form: Form) -> bool:
    detail = (
        trace.patterns[form.detail].name if form.kind == "pattern" else trace.texts[form.detail]
    )
    is_term = form.kind.startswith(word) or form.outcome.startswith(word)
    return bool(word) and (is_term or word in f"{detail} {trace.texts[form.reason]}".casefold())


def _has(shape: ev.Shape, word: str, texts: set[int]) -> bool:
    entries = shape.properties | shape.attributes
    if texts and not texts.isdisjoint([*shape.result_types, *entries.values()]):
        return True
    return word in " ".join([shape.name, *entries]).casefold()


def _values_named(trace: Trace, name: str) -> Scan[list[int]]:
    """A name from the source may be in many functions; any other ends in its value's id."""
    values = yield from collected(trace.values_called(name[1:]), "names")
    numbered = re.search(r"[0-9]{1,18}$", name)
    if numbered and trace.has_value(value := int(numbered[0])) and trace.value_name(value) == name:
        values.add(value)
    return list(values)
