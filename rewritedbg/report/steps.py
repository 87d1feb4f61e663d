"""What `steps` prints."""

import json
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import chain

from rewritedbg.trace import Sort, Step, Trace
from rewritedbg.views.attempt import driver_of
from rewritedbg.views.effects import net_work
from rewritedbg.views.lines import Line
from rewritedbg.views.outline import Outline, Summary, label, symbol_of
from rewritedbg.views.sites import source_of

_MOST_KEPT = 1 << 16


def step_list(trace: Trace, as_json: bool) -> Iterator[str]:
    """One line for each step. Steps of the same summary are worded once."""
    outline, sorts, shape_of = Outline(trace), trace.sorts, trace.shape_of
    start, width = ('{"step": ', 0) if as_json else ("", len(str(len(trace))))
    subject = cache(lambda shape: trace.shapes[shape].name + symbol_of(trace, shape))
    texts: dict[Hashable, str] = {}
    following = chain(map(trace.parent_of, range(2, len(trace) + 1)), [0])
    for (number, form, op, _), around_next in zip(trace.outline(), following, strict=False):
        driver = driver_of(trace, number) if as_json and form.kind == "pattern" else None
        # The trace holds each form once, and its id is far quicker to hash.
        key = (id(form), subject(shape_of(op)), sorts[number], around_next == number, driver)
        text = texts.get(key)
        if text is None:
            summary = outline.summary(number)
            if as_json:
                text = ", " + _json_tail(summary, Step(trace, number), driver)
            else:
                text = " " + "  " * form.depth + Line(label(summary)).text
            if len(texts) > _MOST_KEPT:
                texts.clear()
            # These lines name values, or depend on the steps around.
            if form.kind not in ("cast", "rewrite") and sorts[number] != Sort.FAILURE:
                texts[key] = text
        yield f"{start}{str(number).rjust(width)}{text}"


def _json_tail(step: Summary, whole: Step, driver: str | None) -> str:
    """The object from its second key on."""
    facts: dict[str, object] = {
        "depth": whole.depth,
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
