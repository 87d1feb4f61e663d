"""Real compilers bend the rules in harmless ways. None of that is a finding."""

import pytest

from rewritedbg.report.why import findings
from rewritedbg.trace import events as ev
from tests.record.probe.runs import recorded
from tests.record.probe.test_compilers import COMMANDS, command_of, own_caches  # noqa: F401
from tests.tools import SAMPLES, llvm_tool


def misuses(trace):
    return [each.summary for each in findings(trace) if each.kind == "misuse"]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_compiler_from_a_wheel(name):
    assert misuses(recorded(*command_of(name))) == []


def test_flang_which_changes_the_ops_that_it_replaces():
    program = min((SAMPLES / "fortran").glob("*.f90"))
    trace = recorded(llvm_tool("flang"), "-O2", "-c", program, "-o", "program.o")
    assert trace.count(ev.Hazard) and misuses(trace) == []
