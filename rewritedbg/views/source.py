"""The input's text, with the line of an op marked."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice, zip_longest

from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace.snapshot import Location
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, Link, Span, line, remark
from rewritedbg.views.syntax import code_spans, fortran_spans, mlir_spans

_FORTRAN = re.compile(r"(?i)\.(f|for|fpp|ftn|f\d\d|cuf)$")
_CODE = re.compile(r"(?i)\.(py|c|cc|cpp|cxx|cu|cl|h|hh|hpp)$")
_OPS_ASKED, _LINES_COMPARED = 16, 100


def location_of(snapshot: Snapshot, node: int) -> Location | None:
    """A block has that of the op around it."""
    op = snapshot.parent(node) if snapshot.is_block(node) else node
    return snapshot.op(op).location if op else None


def is_in_another_language(trace: Trace) -> bool:
    """Whether the input was written in one, and so is not what the op tree shows anyway."""
    root = Snapshot(trace, 0)
    ops = islice(root.walk(root.root), _OPS_ASKED) if root.root else ()
    located = (at.file for op in ops if (at := root.op(op).location))
    return any(map(_language_of, chain(trace.header.sources, located)))


def _language_of(file: str) -> Callable[[str], list[Span]] | None:
    if _FORTRAN.search(file):
        return fortran_spans
    return partial(code_spans, file) if _CODE.search(file) else None


def _text_of(index: Index, file: str, number: int) -> tuple[Sequence[str], bool]:
    """A file's lines, and whether the trace cannot vouch for them.

    Of a script it holds only the lines of ops. The disk has the rest, if it agrees near `number`.
    """
    held = index.source_lines(file)
    whole = index.code_files.lines(file) if _CODE.search(file) else ()
    if not (whole and held):
        return held or whole, bool(whole)
    nearby = slice(max(number - _LINES_COMPARED, 0), number + _LINES_COMPARED)
    pairs = zip_longest(held[nearby], whole[nearby], fillvalue="")
    agrees = all(mine.strip() in ("", theirs.strip()) for mine, theirs in pairs)
    return whole if agrees else held, False


class SourceRows:
    """Keys are line numbers."""

    def __init__(self, index: Index, at: Location | None) -> None:
        self.file = file = at.file if at else next(iter(index.trace.header.sources), "")
        self._at, (self._texts, is_from_disk) = at, _text_of(index, file, at.line if at else 1)
        self.current = at.line if at and at.line <= len(self._texts) else 0
        self.detail = file.rpartition("/")[2] + ", as it is on disk" * is_from_disk
        self._spans = _language_of(file) or mlir_spans

    def first(self) -> int | None:
        return 1

    def after(self, number: int) -> int | None:
        return number + 1 if number < len(self._texts) else None

    def before(self, number: int) -> int | None:
        return number - 1 or None

    def line(self, number: int) -> Line:
        if not self._texts:
            return remark(f"The trace does not hold the text of {self._at or 'its input'}.")
        text, is_current = self._texts[number - 1].expandtabs(4), number == self.current
        return line(
            Span("▶" if is_current else " ", "key"),
            Span(f" {number:>{len(str(len(self._texts)))}} ", "faint"),
            self._spans(text),
            link=Link("line", number, self.file),
            tone="current" if is_current else "",
        )
