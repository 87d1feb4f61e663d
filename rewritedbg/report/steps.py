"""What `steps` prints."""

import json
from collections.abc import Iterator
from functools import cache

from rewritedbg.report.views.lines import Line
from rewritedbg.report.views.outline import Outline, Summary, label
from rewritedbg.trace import Trace


def step_list(trace: Trace, as_json: bool) -> Iterator[str]:
    """One line for each step. Like steps are worded once."""

    @cache
    def worded(step: Summary) -> str:
        if not as_json:
            return Line(label(step)).text
        facts = {
            "kind": step.kind,
            "op": step.op or None,
            "name": step.name or None,
            "outcome": step.outcome,
        }
        facts["pattern" if step.kind == "pattern" else "detail"] = step.detail or None
        return json.dumps(facts | {"reason": step.reason})[1:]

    outline, width = Outline(trace), len(str(len(trace)))
    for number in range(1, len(trace) + 1):
        depth, text = outline.events[number].depth, worded(outline.summary(number))
        if as_json:
            yield f'{{"step": {number}, "depth": {depth}, {text}'
        else:
            yield f"{number:>{width}} {'  ' * depth}{text}"
