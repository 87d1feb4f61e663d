"""Each distinct span, line and text is held once. Neighbouring steps share nearly all of theirs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from rewritedbg.page import data
from rewritedbg.page.data import LineId, TextId
from rewritedbg.text import one_line
from rewritedbg.views.aliases import Aliases
from rewritedbg.views.lines import BLANK, Line, Link, Span, muted, remark

_LONGEST_LINE = 2000
MORE = remark("⋮ The page holds no more of this; the debugger shows it all.")


class Tables:
    def __init__(self, actions: Collection[str], folder: str = "") -> None:
        """A link to any other action is dropped. Paths in `folder` are shown without it."""
        self._actions, self._folder = actions, folder
        self._span_ids: dict[Span, int] = {}
        self._line_ids: dict[Line, LineId] = {}
        self._text_ids: dict[tuple[LineId, ...], TextId] = {}
        self.spans: list[data.Span] = []
        self.lines: list[data.Line] = []
        self.aliases: Aliases | None = None
        """Of the run in hand."""
        # The script takes 0 for none.
        self.line(BLANK)
        self.text(())

    @property
    def texts(self) -> list[tuple[LineId, ...]]:
        return list(self._text_ids)

    def line(self, line: Line) -> LineId:
        found = self._line_ids.get(line)
        if found is None:
            found = self._line_ids[line] = LineId(len(self.lines))
            spans = tuple(map(self._span, _cut(line.spans)))
            self.lines.append(
                data.Line(spans, self._link(line.link), line.tone, line.hang, line.note)
            )
        return found

    def text(self, lines: Iterable[Line], most: int | None = None) -> TextId:
        """No more lines are asked for than it takes to see that there are too many."""
        rest = filter(self._is_of_use, lines)
        kept = [*islice(rest, most), *(MORE for _ in islice(rest, 1))]
        return self.text_of(map(self.line, kept))

    def text_of(self, lines: Iterable[LineId]) -> TextId:
        return self._text_ids.setdefault(tuple(lines), TextId(len(self._text_ids)))

    def _is_of_use(self, line: Line) -> bool:
        """A line that only offers what a page cannot do is not."""
        link = line.link
        return not (link and link.kind == "action" and link.name not in self._actions)

    def _span(self, span: Span) -> int:
        found = self._span_ids.get(span)
        if found is None:
            found = self._span_ids[span] = len(self.spans)
            text = span.text.replace(self._folder, "") if self._folder else span.text
            defined = self.aliases.definitions(text) if self.aliases else ()
            meaning = "\n".join(map(one_line, defined))
            meaning = meaning[:_LONGEST_LINE] + "…" * (len(meaning) > _LONGEST_LINE)
            self.spans.append(data.Span(text, span.role, self._link(span.link), meaning))
        return found

    def _link(self, link: Link | None) -> str:
        """A place is not kept: it is a whole path, and a page has no editor."""
        if link and link.kind in ("step", "node", "value"):
            return f"{link.kind}:{link.number}"
        if link and link.kind == "action" and link.name in self._actions:
            return f"action:{link.name}"
        return ""


def _cut(spans: Iterable[Span]) -> Iterator[Span]:
    room = _LONGEST_LINE
    for span in spans:
        if len(span.text) > room:
            yield from (span._replace(text=span.text[:room]), muted("…"))
            return
        room -= len(span.text)
        yield span
