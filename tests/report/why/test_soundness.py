"""What must hold of the findings of any run, and of traces that hold less than the engine's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rewritedbg.report.why import doubt, findings
from rewritedbg.trace import Snapshot, Trace, steps
from rewritedbg.trace import events as ev
from tests.report.why.asking import ARITH, CF, FUNC, MATH, MEMREF, RECONCILE, SCF
from tests.running import trace_of
from tests.tools import SAMPLES

PROGRAMS = [each.read_text() for each in sorted(SAMPLES.glob("*.mlir"))]
PASSES = [SCF, MATH, ARITH, MEMREF, FUNC, CF]


def assert_found_if_untranslatable(trace):
    end = Snapshot(trace, len(trace))
    names = {trace.op_name(op) for op in end.walk(end.root)} - {"builtin.module"}
    lowered = {name for name in names if name.startswith("llvm.")}
    is_bad = trace.end.status != "succeeded" or bool(lowered and names - lowered)
    found = findings(trace)
    assert bool(found) == is_bad, names - lowered
    assert trace.end.status != "succeeded" or all(each.op in names for each in found)


@given(st.sampled_from(PROGRAMS), st.permutations(PASSES), st.integers(1, 6), st.integers(0, 9))
def test_a_reconciled_pipeline_has_a_finding_just_if_it_stops_short(text, order, count, narrow):
    flags = [
        each + "=index-bitwidth=32" * (position == narrow and each not in (SCF, MATH))
        for position, each in enumerate(order[:count])
    ]
    assert_found_if_untranslatable(trace_of(text, *flags, RECONCILE))


@given(st.sampled_from(PROGRAMS), st.data())
def test_any_disabled_pattern_that_matters_is_noticed(text, data):
    used = {each.detail for each in steps(trace_of(text, *PASSES)) if each.kind == "pattern"}
    name = data.draw(st.sampled_from(sorted(used)))
    trace = trace_of(text, *PASSES, RECONCILE, disabled=(name,))
    assert_found_if_untranslatable(trace)
    assert all(name in each.summary for each in findings(trace)[:1])


def attempts_only(trace):
    """What an action log shows: passes and attempts, with no outcomes and no module."""
    events, kept = [], []
    for event in trace.events:
        if isinstance(event, ev.Step):
            kept[event.depth :] = [event.kind in ("pass", "pattern")]
            if kept[-1]:
                events.append(replace(event, depth=sum(kept) - 1, outcome="unknown"))
        elif isinstance(event, ev.Text | ev.Shape | ev.Pattern | ev.Create | ev.Block):
            events.append(event)
        elif isinstance(event, ev.Diagnostic | ev.End):
            events.append(replace(event, op=0) if isinstance(event, ev.Diagnostic) else event)
    missing = dict.fromkeys(["ir", "verdicts", "outcomes", "reasons"], "use the probe")
    return Trace(replace(trace.header, missing=missing), events)


def failing(name):
    patterns = SAMPLES / "failing" / f"{name}.py"
    text = patterns.with_suffix(".mlir").read_text()
    return trace_of(text, patterns=(str(patterns),) if patterns.exists() else ())


@pytest.mark.parametrize(
    ("name", "kind", "phrase"),
    [
        ("no_pattern", "no-pattern", "the log shows no pattern tried"),
        ("declined", "declined", "a reason that this trace does not hold"),
        ("illegal_result", "illegal-result", "led to attempts on other ops"),
        ("live_cast", "live-cast", 'kept alive by "toy.print"'),
    ],
)
def test_a_trace_of_attempts_alone_tells_what_it_can(name, kind, phrase):
    (finding,) = findings(attempts_only(failing(name)))
    assert finding.kind == kind and phrase in finding.summary and finding.location


def test_a_trace_of_attempts_alone_cannot_show_a_silent_failure():
    trace = attempts_only(failing("silent_rollback"))
    assert findings(trace) == [] and "use the probe" in doubt(trace)
