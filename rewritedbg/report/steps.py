"""What `steps` prints."""

import json
from collections.abc import Hashable, Iterator

from rewritedbg.trace import Trace
from rewritedbg.views.lines import Line
from rewritedbg.views.outline import Outline, Summary, label

_MOST_KEPT = 1 << 16


def step_list(trace: Trace, as_json: bool) -> Iterator[str]:
    """One line for each step. Steps of the same summary are worded once."""
    outline, width = Outline(trace), len(str(len(trace)))
    texts: dict[Hashable, str] = {}
    sorts, count = trace.sorts, len(trace)
    for number, form, op, _ in trace.outline():
        nests = number < count and trace.parent_of(number + 1) == number
        key = (form, trace.shape_of(op), sorts[number], nests)
        text, depth = texts.get(key), form.depth
        if text is None:
            summary = outline.summary(number)
            text = _json_tail(summary) if as_json else Line(label(summary)).text
            if len(texts) > _MOST_KEPT:
                texts.clear()
            if form.kind != "cast":  # Its line names its results.
                texts[key] = text
        if as_json:
            yield f'{{"step": {number}, "depth": {depth}, {text}'
        else:
            yield f"{number:>{width}} {'  ' * depth}{text}"


def _json_tail(step: Summary) -> str:
    """The object without its opening brace."""
    facts = {
        "kind": step.kind,
        "op": step.op or None,
        "name": step.name or None,
        "outcome": step.outcome,
        "pattern" if step.kind == "pattern" else "detail": step.detail or None,
        "reason": step.reason,
    }
    return json.dumps(facts)[1:]
