import json
import subprocess
from dataclasses import replace

import pytest

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.diff import compare, comparing
from rewritedbg.report.diff.identical import identical_steps
from rewritedbg.trace import Trace
from rewritedbg.trace import events as ev
from rewritedbg.trace.storage.frames import expand
from tests.tools import SAMPLES, llvm_tool

INPUT = """func.func @f(%x: i32, %y: i32) -> i32 {
  %a = "toy.sub"(%x, %y) {keep} : (i32, i32) -> i32
  %b = "toy.sub"(%a, %y) : (i32, i32) -> i32
  return %b : i32
}
"""
LOWERING = """
from rewritedbg.api import *

@pattern("toy.sub", benefit=3)
def picky(op, operands, rewriter):
    return Declined("never")

@pattern("toy.sub", benefit=2)
def first(op, operands, rewriter):
    one = rewriter.value("arith.constant", [], I32, {"value": IntegerAttr(1, I32)})
    two = rewriter.value("arith.constant", [], I32, {"value": IntegerAttr(2, I32)})
    rewriter.replace_with_new(op, "arith.subi", operands, [I32])

@pattern("toy.sub")
def second(op, operands, rewriter):
    rewriter.replace_with_new(op, "arith.subi", operands, [I32])

@define_pass("lower")
def lower(lowering):
    lowering.target.illegal("toy").legal("arith")
    lowering.add(picky, first, second)
"""
TO_LLVM = ["--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"]


def compared(cli, *arguments):
    ran = cli("diff", "--json", *arguments)
    found = json.loads(ran.out)
    assert ran.status == (not found["same"])
    return found


@pytest.fixture
def recorded(cli, tmp_path):
    """Records the toy lowering, with some of its text or its input's replaced."""

    def record(name, *edits):
        texts = {"mlir": INPUT, "py": LOWERING}
        for old, new in edits:
            assert old in INPUT + LOWERING
            texts = {suffix: text.replace(old, new) for suffix, text in texts.items()}
        for suffix, text in texts.items():
            (tmp_path / f"{name}.{suffix}").write_text(text)
        source = [tmp_path / f"{name}.mlir", "--patterns", tmp_path / f"{name}.py"]
        trace = tmp_path / f"{name}.rwtrace"
        assert cli("record", "-o", trace, *source).status < 2
        return trace

    return record


@pytest.mark.parametrize(
    "edits",
    [
        [],
        [("first", "renamed"), ("picky", "fussy")],
        [("%a", "%other"), ("func.func @f", "\n\nfunc.func @f")],
        [("add(picky, ", "add(")],
        [('legal("arith")', 'legal("arith", "func")')],
    ],
    ids=["same", "pattern names", "value names and lines", "a decline", "legal or left alone"],
)
def test_what_is_no_difference(cli, recorded, edits):
    found = compared(cli, recorded("a"), recorded("b", *edits))
    assert (found["same"], found["agreed"]) == (True, 2)


@pytest.mark.parametrize(
    ("edit", "kind", "summary", "b_does"),
    [
        (('"arith.subi"', '"arith.addi"'), "result", "to different ops", "first rewrites it"),
        (("operands, [I32]", "operands[::-1], [I32]"), "result", "in its operands", "first"),
        (("Attr(2,", "Attr(3,"), "result", "value (2 : i32 in A, 3 : i32 in B)", "first"),
        (("picky, first,", "picky,"), "pattern", "different patterns take toy.sub", "second"),
        (("picky, first, second", "picky"), "action", "toy.sub", "it cannot be legalized"),
        (('.legal("arith")', '.legal("arith", "toy.sub")'), "action", "toy.sub", "it is legal"),
        (
            (
                '.legal("arith")',
                '.legal("arith").dynamic("toy.sub", lambda op: bool(op.get("keep")))',
            ),
            "action",
            "toy.sub",
            "it is legal",
        ),
    ],
)
def test_runs_part_at_the_first_op(cli, recorded, edit, kind, summary, b_does):
    a, b = recorded("a"), recorded("b", edit)
    parting = compared(cli, a, b)["parting"]
    assert parting["kind"] == kind
    assert summary in parting["summary"]
    assert parting["b"]["does"].startswith(b_does)
    assert [parting[each]["location"][-10:] for each in "ab"] == ["a.mlir:2:8", "b.mlir:2:8"]
    mirrored = compared(cli, b, a)["parting"]
    assert (mirrored["a"], mirrored["b"]) == (parting["b"], parting["a"])


def test_a_rollback_is_traced_to_the_op_that_caused_it(cli, recorded):
    b = recorded("b", ('legal("arith")', 'legal("arith.subi")'))
    parting = compared(cli, recorded("a"), b)["parting"]
    assert parting["a"]["op"] == parting["b"]["op"] == "arith.constant"
    assert parting["a"]["step"] == parting["b"]["step"]
    assert parting["b"]["does"].startswith("it cannot be legalized")


def test_the_order_in_which_a_pattern_builds_is_no_decision(cli, recorded):
    b = recorded(
        "b",
        ("Attr(1,", "Attr(1 + 1,"),
        ("Attr(2,", "Attr(1,"),
        ("    two =", "    rewriter.insert_before(one.op)\n    two ="),
        (
            '    rewriter.replace_with_new(op, "arith.subi"',
            '    rewriter.insert_before(op)\n    rewriter.replace_with_new(op, "arith.subi"',
        ),
    )
    assert compared(cli, recorded("a"), b)["same"]


def test_what_no_decision_shows_is_found_in_the_result(cli, recorded):
    found = compared(cli, recorded("a"), recorded("b", ("return %b", "return %a")))
    assert (found["parting"]["kind"], found["parting"]["b"]["op"]) == ("ir", "func.return")
    assert "The inputs differ already" in found["notes"][0]


def test_a_cut_trace_parts_where_it_ends(cli, recorded):
    whole, cut = recorded("a"), recorded("b")
    cut.write_bytes(expand(cut.read_bytes()).partition(b'["step","commit"')[0])
    assert compared(cli, whole, cut)["parting"]["b"]["does"] == "the trace is cut here"


def test_both_sides_are_shown_with_commands_that_open_them(cli):
    ran = cli("diff", SAMPLES / "at.mlir", "--convert-to-llvm", "--disable-pattern", "LoadLowering")
    assert ran.status == 1
    assert "they deal with memref.load in different ways" in ran.out
    assert "LoadLowering rewrites it" in ran.out
    assert "it is left alone" in ran.out
    commands = [row.split()[2:] for row in ran.out.splitlines() if row.startswith("   open")]
    assert ["LoadLowering" in cli(*each).out for each in commands] == [True, False]


def test_surviving_casts_are_a_decision(cli, tmp_path):
    lesson = SAMPLES.parent / "rewritedbg/lessons/bundled/4-types"
    code = (lesson / "lowering.py").read_text().replace("import I64,", "import I64, KEEP_CAST,")
    kept = code.replace('builder.value("toy.to_money", cast.inputs, MONEY)', "KEEP_CAST")
    for name, text in (("a", code), ("b", kept)):
        (file := tmp_path / f"{name}.py").write_text(text)
        cli("record", "-o", tmp_path / f"{name}.rwtrace", lesson / "input.mlir", "--patterns", file)
    parting = compared(cli, tmp_path / "a.rwtrace", tmp_path / "b.rwtrace")["parting"]
    assert [parting[each]["does"] for each in "ab"] == [
        "the cast is materialized",
        "the cast stays",
    ]
    assert parting["a"]["text"] == parting["b"]["text"]


@pytest.mark.parametrize("name", ["collatz", "dot", "folds", "failing/silent_rollback"])
def test_the_engine_and_the_real_tool_agree(cli, name):
    run = [SAMPLES / f"{name}.mlir", *TO_LLVM]
    found = compared(cli, *run, "--", llvm_tool("mlir-opt"), *run)
    assert found["same"]
    assert found["agreed"] > 2


def test_a_dense_constants_spelling_is_no_difference(cli, tmp_path):
    (file := tmp_path / "a.mlir").write_text(
        "%c = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : vector<2x2xf32>"
    )
    run = [file, "--convert-arith-to-llvm"]
    assert compared(cli, *run, "--", llvm_tool("mlir-opt"), *run)["same"]


def test_an_option_of_the_real_tool_shows_in_a_type(cli):
    file, tool = SAMPLES / "at.mlir", llvm_tool("mlir-opt")
    flag = "--convert-func-to-llvm"
    flags = [f"{flag}=index-bitwidth=32", "--cse"]
    found = compared(cli, file, flag, "--", tool, file, *flags)
    assert "llvm.func differs in its function_type" in found["parting"]["summary"]
    assert found["notes"] == ["Only B runs cse.", "The options differ for convert-func-to-llvm."]


def test_an_action_log_is_compared_on_what_it_holds(cli, tmp_path):
    file, log = SAMPLES / "dot.mlir", tmp_path / "actions.log"
    command = [llvm_tool("mlir-opt"), file, *TO_LLVM, f"--log-actions-to={log}"]
    subprocess.run(command, capture_output=True, check=True)
    found = compared(cli, log, file, *TO_LLVM)
    assert found["same"]
    assert "no outcomes" in found["notes"][0]
    without = compared(cli, log, file, *TO_LLVM, "--disable-pattern", "LoadLowering")
    assert without["parting"]["a"]["op"] == "memref.load"


def test_call_lowerings_are_compared_by_their_instructions(cli, tmp_path):
    pytest.importorskip("llvmlite")
    original = SAMPLES / "calls/saxpy.ll"
    (changed := tmp_path / "b.ll").write_text(
        original.read_text().replace("align 4 %y", "align 8 %y")
    )
    assert compared(cli, original, original)["same"]
    assert "Alignment 8 in B" in compared(cli, original, changed)["parting"]["summary"]


def test_bad_usage(cli, recorded):
    trace = recorded("a")
    for arguments, message in [
        ([trace], "diff needs two runs"),
        ([trace] * 3, "diff needs two runs"),
        (["-", "-"], "standard input can be only one"),
        ([trace, trace, "--convert-to-llvm"], "does not apply to a saved trace"),
        ([trace, "gone.rwtrace"], "gone.rwtrace"),
    ]:
        ran = cli("diff", *arguments)
        assert (ran.status, ran.out) == (2, "")
        assert message in ran.err


@pytest.mark.parametrize("name", ["missing_pass", "illegal_result", "declined"])
def test_skipping_identical_steps_changes_no_answer(name, monkeypatch):
    path = SAMPLES / "failing" / f"{name}.mlir"
    patterns = tuple(str(each) for each in [path.with_suffix(".py")] if each.exists())
    source = Source(str(path), patterns=patterns)
    whole = recording_of(source).trace()
    tried = {each.detail for each in whole.events if getattr(each, "kind", "") == "pattern"}
    what_ifs = (replace(source, disabled=(whole.patterns[each].name,)) for each in tried)
    others = [recording_of(each).trace() for each in what_ifs]
    starts = [at for at, each in enumerate(whole.events) if type(each) is ev.Step]
    others += (Trace(whole.header, whole.events[:end]) for end in starts[::2])
    others.append(Trace(whole.header, [*whole.events[:-1], ev.End("crashed", 139)]))
    pairs = [(whole, whole), *((whole, each) for each in others), *((e, whole) for e in others)]
    quick = [compare(*each) for each in pairs]
    assert identical_steps(whole, whole) == len(whole)
    assert any(0 < identical_steps(whole, each) < len(whole) for each in others)
    monkeypatch.setattr(comparing, "identical_steps", lambda a, b: 0)
    assert quick == [compare(*each) for each in pairs]
