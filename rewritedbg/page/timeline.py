"""The timeline of the steps that a page is about."""

from __future__ import annotations

from rewritedbg.page.data import Column, LineId
from rewritedbg.page.extent import Extent
from rewritedbg.page.tables import Tables
from rewritedbg.pass_options import name_and_options
from rewritedbg.session.runs import Opened
from rewritedbg.trace import Step
from rewritedbg.views.lines import line
from rewritedbg.views.nearest import among
from rewritedbg.views.timeline import TROUBLES
from rewritedbg.views.timeline import Column as Drawn

_MOST_COLUMNS = 160


def timeline_of(opened: Opened, extent: Extent, tables: Tables) -> tuple[str, list[Column]]:
    """What its heights count, and its columns. Each has an equal share of the page's steps."""
    steps, outline = extent.core, opened.index.outline
    width = min(len(steps), _MOST_COLUMNS)
    shares = (steps[x * len(steps) // width : (x + 1) * len(steps) // width] for x in range(width))
    drawn = [opened.timeline.column(range(each[0], each[-1] + 1)) for each in shares]
    counts = {"casts": [c.casts for c in drawn], "rewrites": [c.rewrites for c in drawn]}
    charted, heights = min(counts.items(), key=lambda each: each[1].count(0))
    most = max(heights, default=0) or 1

    def column(each: Drawn, height: int) -> Column:
        if not among(steps, each.target):
            each = each._replace(trouble=None, target=each.steps[0])
        sign = tables.line(line(TROUBLES[each.trouble])) if each.trouble else LineId(0)
        within = each.pass_number and Step(outline.trace, outline.passes[each.pass_number - 1])
        name = name_and_options(within.detail)[0] if within else ""
        return Column(each.steps[0], each.target, round(height / most, 2), sign, name)

    return charted, list(map(column, drawn, heights))
