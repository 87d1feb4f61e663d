"""Whatever an op's printer does, the tool must not notice that the probe has called it."""

from pathlib import Path

import pytest

from rewritedbg.report.ir_text import op_line
from rewritedbg.trace import Snapshot
from rewritedbg.trace.file import encode
from tests.plugins.building import plugin
from tests.record.probe.runs import recorded_unchanged
from tests.tools import llvm_tool

TROUBLES = (
    *("segfault", "assertion", "library assertion", "exception", "abort", "fatal error"),
    *("chatter", "warning", "error", "dialect", "flood"),
)


@pytest.fixture
def record(tmp_path):
    """Gives the trace and the lines of the ops. The tool itself prints only the generic form."""

    def record(*attributes):
        source = Path(__file__).with_name("unruly.cpp")
        library = plugin(source, flags=("-UNDEBUG", "-D_GLIBCXX_ASSERTIONS"))
        ops = (f'"unruly.op"(%a) {{{each}}} : (i8) -> ()' for each in attributes)
        (path := tmp_path / "in.mlir").write_text("%a = arith.constant 1 : i8\n" + "\n".join(ops))
        flags = f"--load-dialect-plugin={library}", "--cse", "--mlir-print-op-generic"
        ran, trace = recorded_unchanged(llvm_tool("mlir-opt"), path, *flags)
        assert (ran.returncode, ran.stderr, trace.header.producer) == (0, b"", "probe")
        end = Snapshot(trace, len(trace))
        return trace, [op_line(end, op) for op in end.walk(end.root)][2:]

    return record


def test_a_printer_that_goes_wrong_leaves_an_outline(record):
    _, lines = record(*(f'trouble = "{each}"' for each in (*TROUBLES, "memo", "none")))
    assert lines == [
        *(f'unruly.op %a : (i8) -> () {{trouble = "{each}"}}' for each in TROUBLES),
        "unruly.op with `memo` {%a}",
        "unruly.op with `none` {%a}",
    ]


@pytest.mark.parametrize("hang", ["loop", "wait"])
def test_a_printer_that_hangs_is_not_called_again(record, hang):
    _, lines = record('trouble = "none"', f'trouble = "{hang}"', 'trouble = "later"')
    assert lines == [
        "unruly.op with `none` {%a}",
        f'unruly.op %a : (i8) -> () {{trouble = "{hang}"}}',
        'unruly.op %a : (i8) -> () {trouble = "later"}',
    ]


def test_weights_that_a_printer_spells_by_itself_stay_out(record):
    data = f"data = dense<{list(range(777_000, 779_000))}> : tensor<2000xi32>"
    trace, lines = record(f'trouble = "leak", {data}', f'trouble = "glimpse", {data}')
    assert ["dense_resource<elided_8000_bytes" in each for each in lines] == [True, True]
    assert b"777999" not in encode(list(trace.events))
