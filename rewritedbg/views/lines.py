"""Lines of text whose parts have a role and may lead somewhere. No part is ever markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from rewritedbg.text import one_line
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev

# fmt: off
Role = Literal[
    "", "muted", "faint", "strong", "heading", "key", "link",
    "good", "bad", "warning", "cast", "chart",
    "op", "value", "type", "symbol", "literal", "block", "pattern", "keyword",
]
# fmt: on
Tone = Literal["", "added", "removed", "changed", "doomed", "current"]


class Link(NamedTuple):
    """A step, an op or block, a value, or the action `name`.

    Or a line of the file `name`: a `place` to edit, or a `line` whose ops are to be found.
    """

    kind: Literal["step", "node", "value", "place", "line", "action"]
    number: int = 0
    name: str = ""


class Span(NamedTuple):
    text: str
    role: Role = ""
    link: Link | None = None


class Line(NamedTuple):
    """Made by `line`, which takes out control codes."""

    spans: tuple[Span, ...] = ()
    link: Link | None = None
    tone: Tone = ""
    hang: int | None = None
    """The indent of its further rows, if it may be wrapped."""
    note: str = ""
    """An aside, for where there is room."""

    @property
    def text(self) -> str:
        return "".join([span.text for span in self.spans])


Part = str | Span | Iterable[Span]
BLANK = Line()
_LABEL_WIDTH = 10


def line(
    *parts: Part, link: Link | None = None, tone: Tone = "", hang: int | None = None, note: str = ""
) -> Line:
    safe = [
        span if span.text.isprintable() else span._replace(text=one_line(span.text))
        for part in parts
        for span in _spans_of(part)
    ]
    return Line(tuple(safe), link, tone, hang, one_line(note) if note else "")


def _spans_of(part: Part) -> Iterable[Span]:
    return (part,) if isinstance(part, Span) else (Span(part),) if isinstance(part, str) else part


def plain(lines: Iterable[Line]) -> str:
    rows = (f"{each.text}  // {each.note}" if each.note else each.text for each in lines)
    return "\n".join(row.rstrip() for row in rows)


def muted(text: str) -> Span:
    return Span(text, "muted")


def remark(text: str) -> Line:
    return line(muted(text), hang=0)


def heading(text: str) -> Line:
    return line(Span(text, "heading"))


def field(label: str, *parts: Part, link: Link | None = None) -> Line:
    """A line of a two-column table."""
    return line(muted(label.ljust(_LABEL_WIDTH)), *parts, link=link, hang=_LABEL_WIDTH)


def fields(label: str, rows: Iterable[Line]) -> Iterator[Line]:
    """Several lines under one label."""
    for row in rows:
        yield field(label, row.spans, link=row.link)
        label = ""


def joined(groups: Iterable[Part], separator: str = ", ") -> list[Span]:
    between = muted(separator)
    spans: list[Span] = []
    for group in groups:
        spans.append(between)
        spans += _spans_of(group)
    return spans[1:]


ARROW = muted(" → ")


def step_link(step: int) -> Span:
    return Span(f"step {step}", "link", Link("step", step))


def op_link(trace: Trace, op: int) -> Span:
    return Span(trace.op_name(op), "op", Link("node", op))


def place_link(file: str, number: int, shown: str = "") -> Span:
    return Span(f"{shown or file}:{number}", "link", Link("place", number, file))


def value_link(trace: Trace, value: int) -> Span:
    return Span(trace.value_name(value), "value", Link("value", value))


def value_links(trace: Trace, values: ev.Ids) -> list[Span]:
    return joined(value_link(trace, each) for each in values) or [muted("nothing")]


def type_spans(types: Iterable[str]) -> list[Span]:
    return joined(Span(each, "type") for each in types) or [muted("nothing")]


def typed(snapshot: Snapshot, values: ev.Ids) -> list[Span]:
    """As in `%a, %b : i32, f32`."""
    names = value_links(snapshot.trace, values)
    return [*names, muted(" : "), *type_spans(map(snapshot.type_of, values))] if values else names


def not_captured(trace: Trace, *capabilities: ev.Capability) -> Iterator[Line]:
    """Why the producer could not capture these, and how to get them."""
    missing = trace.header.missing
    for how in dict.fromkeys(missing[each] for each in capabilities if each in missing):
        yield line(Span("Not captured. ", "warning"), muted(how), hang=0)
