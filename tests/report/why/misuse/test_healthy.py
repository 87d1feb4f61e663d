"""Real compilers bend the rules in harmless ways. Those from wheels are in the probe's tests."""

from rewritedbg.report.why import findings
from rewritedbg.trace import events as ev
from tests.record.probe.runs import recorded
from tests.tools import SAMPLES, llvm_tool


def test_flang_changes_the_ops_that_it_replaces(tmp_path):
    program = min((SAMPLES / "fortran").glob("*.f90"))
    trace = recorded(llvm_tool("flang"), "-O2", "-c", program, "-o", tmp_path / "program.o")
    assert trace.count(ev.Hazard) and findings(trace) == []
