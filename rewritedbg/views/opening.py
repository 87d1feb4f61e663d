"""Step 0: the input, and the run that lies ahead."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from rewritedbg.trace import Sort
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, Span, field, fields, line, muted, remark, step_link


def opening_lines(index: Index) -> Iterator[Line]:
    trace, outline = index.trace, index.outline
    yield line(Span("◆ ", "keyword"), Span("The input", "strong"), muted(", before any pass"))
    if not len(trace):
        yield remark("The run took no step.")
    if passes := outline.passes:
        idle = sum(trace.sorts[each] == Sort.IDLE_PASS for each in passes)
        yield field("passes", f"{len(passes):,}", muted(f"; {idle:,} did nothing" * bool(idle)))
    if rewrites := outline.rewrites:
        yield field(
            "rewrites", f"{len(rewrites):,}", muted("; the first is "), step_link(rewrites[0])
        )
    elif len(trace):
        yield field("rewrites", "none")
    if command := trace.header.command:
        yield field("command", muted(shlex.join(command).removeprefix("-- ")))
    yield from fields("note", map(remark, trace.header.notes))
