"""A healthy run must not look broken."""

from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.details import step_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import plain
from tests.running import trace_of
from tests.tools import SAMPLES


def test_an_attempt_that_a_conversion_gets_over_is_no_failure():
    text = (SAMPLES / "failing/silent_rollback.mlir").read_text()
    index = Index(trace_of(text, "--finalize-memref-to-llvm"))
    steps = plain(map(index.outline.line, range(1, len(index.trace) + 1)))
    assert "↶ arith.xori  no rule, not legalized" in steps
    assert "✗" not in steps


def test_candidates_that_fared_alike_are_one_row():
    events = [ev.Shape("a.b"), ev.Create(1, 0, 1), ev.Text("too wide"), ev.Pattern("Ptx")]
    events.append(ev.Step("verdict", 0, 1, "illegal"))
    for reason in (0, 0, 1, 0):
        events += ev.Step("pattern", 1, 1, "unknown", 1), ev.Outcome(1, "declined", reason)
    trace = Trace(ev.Header(producer="test", producer_version="1", command=[]), events)
    rows = [row for row in plain(step_lines(Index(trace), 1)).splitlines() if "Ptx" in row]
    assert [row[10:] for row in rows] == [
        "⊘ Ptx ×3  declined from step 2",
        "⊘ Ptx  declined at step 4: too wide",
    ]
