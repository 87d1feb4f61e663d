"""What `steps` prints."""

import json
from collections.abc import Hashable, Iterator

from rewritedbg.trace import Trace
from rewritedbg.views.lines import Line
from rewritedbg.views.outline import Outline, Summary, label


def step_list(trace: Trace, as_json: bool) -> Iterator[str]:
    """One line for each step. Steps of the same summary are worded once."""
    outline, width = Outline(trace), len(str(len(trace)))
    texts: dict[Hashable, str] = {}
    for number, key in enumerate(outline.summary_keys(), 1):
        text = texts.get(key)
        if text is None:
            summary = outline.summary(number)
            text = texts[key] = _json_tail(summary) if as_json else Line(label(summary)).text
        depth = outline.events[number].depth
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
