"""What `steps` prints."""

import json
from collections.abc import Hashable, Iterator

from rewritedbg.trace import Step, Trace
from rewritedbg.views.attempt import driver_of
from rewritedbg.views.effects import net_work
from rewritedbg.views.lines import Line
from rewritedbg.views.outline import Outline, Summary, label
from rewritedbg.views.sites import source_of

_MOST_KEPT = 1 << 16


def step_list(trace: Trace, as_json: bool) -> Iterator[str]:
    """One line for each step. Steps of the same summary are worded once."""
    outline, width = Outline(trace), len(str(len(trace)))
    texts: dict[Hashable, str] = {}
    sorts, count = trace.sorts, len(trace)
    for number, form, op, _ in trace.outline():
        nests = number < count and trace.parent_of(number + 1) == number
        driver = driver_of(trace, number) if as_json and form.kind == "pattern" else None
        key = (form, trace.shape_of(op), sorts[number], nests, driver)
        text, depth = texts.get(key), form.depth
        if text is None:
            summary = outline.summary(number)
            if as_json:
                text = _json_tail(summary, Step(trace, number), driver)
            else:
                text = Line(label(summary)).text
            if len(texts) > _MOST_KEPT:
                texts.clear()
            if form.kind not in ("cast", "rewrite"):  # Their lines name values.
                texts[key] = text
        if as_json:
            yield f'{{"step": {number}, "depth": {depth}, {text}'
        else:
            yield f"{number:>{width}} {'  ' * depth}{text}"


def _json_tail(step: Summary, whole: Step, driver: str | None) -> str:
    """The object without its opening brace."""
    facts: dict[str, object] = {
        "kind": step.kind,
        "op": step.op or None,
        "name": step.name or None,
        "outcome": step.outcome,
        "pattern" if step.kind == "pattern" else "detail": step.detail or None,
        "reason": step.reason,
    }
    if step.kind == "pattern":
        facts |= {"driver": driver, "source": source_of(whole)}
    elif step.kind == "rewrite":
        facts["replaced"] = replacements(whole)
    return json.dumps(facts)[1:]


def replacements(step: Step) -> list[dict[str, object]]:
    """Outside a conversion: each op that a step replaced, its results, and their new values."""
    trace, name = step.trace, step.trace.value_name
    return [
        {
            "op": trace.op_name(each.op),
            "from": list(map(name, getattr(trace.node(each.op), "results", ()))),
            "to": [list(map(name, values)) for values in each.values],
        }
        for each in net_work(step, None).replaced
    ]
