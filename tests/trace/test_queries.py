"""Each query gives what a plain reading of the events gives."""

from pathlib import Path

import pytest

from rewritedbg.trace import Step, load, steps
from rewritedbg.trace import events as ev

SPANS = [None, range(0), range(1), range(40, 300), range(300, 10**6), range(10**6, 10**7)]


@pytest.fixture(scope="module")
def trace():
    return load(Path(__file__).with_name("formats") / "v1.rwtrace")


def numbered(trace, kind):
    step = 0
    for event in trace.events:
        step += type(event) is ev.Step
        if isinstance(event, kind):
            yield step, event


@pytest.mark.parametrize("span", SPANS)
@pytest.mark.parametrize("kind", [ev.Cast, ev.Root, ev.Signature, ev.Diagnostic])
def test_events_of_a_kind(trace, kind, span):
    expected = [each for each in numbered(trace, kind) if span is None or each[0] in span]
    assert list(trace.all(kind, span)) == expected
    assert trace.count(kind, span) == len(expected)


@pytest.mark.parametrize("span", SPANS)
def test_finding_steps(trace, span):
    some = [each for each in steps(trace) if span is None or each.number in span]
    for kind in ("pass", "pattern", "cast"):
        assert list(trace.find(kind, span)) == [each.number for each in some if each.kind == kind]
    applied = [each for each in some if each.outcome == "applied"]
    for pattern in {each.detail_number for each in applied}:
        expected = [each.number for each in applied if each.detail_number == pattern]
        assert list(trace.find("pattern", span, outcome="applied", detail=pattern)) == expected
    begun = [run.first for run in trace.conversions if span is None or run.first in span]
    assert span is None or [run.first for run in trace.conversions_in(span)] == begun


def test_what_happened_to_each_op(trace):
    about, changes = list(numbered(trace, ev.Step)), list(numbered(trace, ev.Modify))
    replacements = list(numbered(trace, ev.Replace))
    casts = {each.op: each for _, each in numbered(trace, ev.Cast)}
    assert changes and replacements and casts
    for op in (each.id for _, each in numbered(trace, ev.Create)):
        assert trace.steps_on(op) == [step for step, each in about if each.op == op]
        assert trace.changing_steps(op) == [step for step, each in changes if each.id == op]
        assert trace.replacing_steps(op) == [step for step, each in replacements if each.op == op]
        assert trace.cast_event(op) == casts.get(op)


def test_a_rollback_undoes_its_attempt(trace):
    rollback = Step(trace, next(trace.find("rollback")))
    assert trace.undone_at(rollback.parent.number) == rollback.number
    assert trace.undone_at(1) is None
