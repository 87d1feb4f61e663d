"""A signature conversion, drawn as old arguments leading to new ones."""

from __future__ import annotations

from collections.abc import Iterator

from rewritedbg.trace import Snapshot
from rewritedbg.trace import events as ev
from rewritedbg.views.index import Index
from rewritedbg.views.lines import ARROW, Line, Link, Span, line, muted, step_link, typed
from rewritedbg.views.lines import value_links as names

_WIDEST_COLUMN, _CASTS_NAMED = 26, 4


def signature_lines(index: Index, signature: ev.Signature, snapshot: Snapshot) -> Iterator[Line]:
    trace = index.trace
    old_name, new_name = (
        Span(trace.block_name(block), "block", Link("node", block))
        for block in (signature.old, signature.new)
    )
    yield line(Span("signature ", "heading"), old_name, ARROW, new_name)
    olds, news = snapshot.arguments(signature.old), snapshot.arguments(signature.new)
    lefts = [line("  ", typed(snapshot, (old,))) for old in olds]
    width = max((n for left in lefts if (n := len(left.text)) <= _WIDEST_COLUMN), default=2)
    margin = " " * width
    for old, left, values in zip(olds, lefts, signature.arguments, strict=False):
        start = line(left.spans, margin[len(left.text) :]).spans
        if len(left.text) > width:
            yield left._replace(hang=4)
            start = (Span(margin),)
        if not values:
            yield line(start, muted(" ──╴ "), Span("dropped", "warning"))
        for position, value in enumerate(values):
            is_last = position == len(values) - 1
            fork = (" ──▶ " if is_last else " ─┬▶ ") if not position else f"  {'├└'[is_last]}▶ "
            given = muted("" if value in news else "  (not an argument)")
            new = typed(snapshot, (value,))
            yield line(margin if position else start, muted(fork), new, given, hang=width + 5)
        for cast in _casts_for(index, old, snapshot):
            yield line(margin, "     ", cast, hang=width + 7)
    standing_in = {value for values in signature.arguments for value in values}
    for value in news:
        if value not in standing_in:
            yield line(muted("added".rjust(width) + " ──▶ "), typed(snapshot, (value,)))


def _casts_for(index: Index, old: int, snapshot: Snapshot) -> Iterator[list[Span]]:
    """The casts that this conversion makes for an old argument, now or later."""
    trace, run = index.trace, index.trace.conversion_at(snapshot.step)
    for _, made in trace.about(ev.Cast, "original", old)[:_CASTS_NAMED]:
        cast = index.casts.cast(made.op, snapshot)
        if run is None or run.first <= cast.made <= run.last:
            what = Span(f"~ {cast.kind} cast ", "cast")
            yield [what, *names(trace, cast.results), muted(" at "), step_link(cast.made)]
