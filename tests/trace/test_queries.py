"""Each query gives what a plain reading of the events gives."""

from collections import Counter
from itertools import takewhile
from pathlib import Path

import pytest

from rewritedbg.trace import Snapshot, Sort, Step, load, steps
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


def test_how_steps_nest(trace):
    depths = [each.depth for _, each in numbered(trace, ev.Step)]
    for step in steps(trace):
        inside = list(takewhile(step.depth.__lt__, depths[step.number :]))
        assert step.last_nested == step.number + len(inside)
        children = [n for n, depth in enumerate(inside, step.number + 1) if depth == step.depth + 1]
        assert [each.number for each in step.children()] == children


def test_tallies_and_marks(trace):
    assert trace.tally() == Counter(trace.form(each.number) for each in steps(trace))
    marks = b"".join(part for _, part in trace.marks(lambda form: form.kind == "fold"))
    assert list(marks[1:]) == [each.kind == "fold" for each in steps(trace)]
    assert [n for n, sort in enumerate(trace.sorts) if sort == Sort.ROLLBACK] == list(
        trace.find("rollback")
    )


def test_a_census_is_the_module_walked(trace):
    for step in (0, len(trace) // 2, len(trace)):
        at = Snapshot(trace, step)
        census, ops = at.census(), list(at.walk(at.root))
        assert list(census.items()) == [(op, trace.op_name(op)) for op in ops]
        assert list(map(census.place, ops)) == list(range(len(ops)))
        assert census.counts() == Counter(map(trace.op_name, ops))
        assert census.named(census.counts()) == ops
        assert max(ops) + 1 not in census
        tried = {each.op for each in steps(trace) if each.kind == "pattern"}
        assert census.tried() == [op for op in ops if op in tried]
