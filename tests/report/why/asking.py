"""Ways for a test to ask why."""

import textwrap

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.why import findings
from tests.running import trace_of
from tests.tools import llvm_tool

RECONCILE = "--reconcile-unrealized-casts"
ARITH, FUNC, CF = (f"--convert-{each}-to-llvm" for each in ("arith", "func", "cf"))
MEMREF, SCF, MATH = "--finalize-memref-to-llvm", "--convert-scf-to-cf", "--convert-math-to-llvm"


def why(text, *flags, **options):
    return findings(trace_of(textwrap.dedent(text), *flags, **options))


def tool_source(folder, text, *flags, tool="mlir-opt"):
    path = folder / "input.mlir"
    path.write_text(textwrap.dedent(text))
    return Source(tool=(llvm_tool(tool), str(path), *flags))


def tool_why(folder, text, *flags, tool="mlir-opt"):
    return findings(recording_of(tool_source(folder, text, *flags, tool=tool)).trace())


def patterns_file(folder, code):
    path = folder / "mine.py"
    path.write_text("from rewritedbg.api import *\n" + textwrap.dedent(code))
    return str(path)


def assert_says(finding, kind, op, *phrases):
    assert (finding.kind, finding.op) == (kind, op), finding.summary
    for phrase in phrases:
        assert phrase in finding.summary
