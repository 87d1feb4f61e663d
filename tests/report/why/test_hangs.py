"""Runs that do not end, and drivers that do not come to rest."""

import json
import signal
import subprocess
import time

import pytest

from rewritedbg.conversion import editor
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.why import all_clear, doubt, findings
from tests.plugins.building import with_mistakes
from tests.record.probe.runs import REWRITEDBG, recorded
from tests.record.test_time_limit import TOY, looping
from tests.report.why.asking import assert_says, patterns_file, why
from tests.tools import llvm_tool

SUM = """func.func @f(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  %square = arith.muli %sum, %sum : i32
  return %square : i32
}"""
DEAD_LOOP = """func.func @f() {
  %no = arith.constant false
  %k = arith.constant 3 : i64
  cf.cond_br %no, ^head(%k : i64), ^done
^head(%n: i64):
  %stop = arith.cmpi eq, %n, %k : i64
  cf.cond_br %stop, ^done, ^body
^body:
  %m = arith.addi %n, %k : i64
  cf.br ^head(%m : i64)
^done:
  return
}"""
BOTH = "pattern AddToOr on arith.addi and pattern OrToAdd on arith.ori"


@pytest.fixture
def greedy(tmp_path):
    def ask(options, time_limit=None, text=SUM):
        (path := tmp_path / "in.mlir").write_text(text)
        command = with_mistakes(path, f"greedy{{{options}}}")
        return findings(recorded(*command, time_limit=time_limit))

    return ask


def test_two_patterns_that_undo_each_other(greedy):
    [found] = greedy("mistake=loop", time_limit=2)
    assert_says(found, "hang", "arith.addi", f"{BOTH} undid", "time limit", "not stored")
    assert (found.pattern, found.ops) == ("AddToOr", ["arith.addi", "arith.ori"])
    assert [line.text.split()[1] for line in found.evidence[1].children] == ["AddToOr", "OrToAdd"]


def test_a_loop_is_told_of_and_is_the_cause_when_something_else_kills_the_tool(tmp_path):
    (path := tmp_path / "in.mlir").write_text(SUM)
    trace = recorded("timeout", "3", *with_mistakes(path, "greedy{mistake=loop}"))
    assert_says(findings(trace)[0], "hang", "arith.addi", BOTH)
    assert any("were not stored" in note for note in trace.header.notes)


def test_a_loop_that_never_comes_back_to_one_state(greedy):
    [found] = greedy("mistake=grow", time_limit=2)
    assert_says(found, "hang", "arith.addi", "AddToOr on arith.addi rewrote its own result")
    assert "as it found it" not in found.summary


def test_a_pattern_that_never_returns(greedy):
    [found] = greedy("mistake=stall", time_limit=3)
    assert_says(found, "hang", "arith.addi", "pattern AddToOr had not returned")
    assert (found.pattern, found.cause.what) == ("AddToOr", "stall")


@pytest.mark.parametrize("strict", ["true", "false"])
def test_a_driver_that_gives_up_on_a_loop(greedy, strict):
    [found] = greedy(f"mistake=loop most=6 strict={strict}")
    assert_says(found, "hang", "arith.addi", f"{BOTH} undid", "gave up after 10 iterations")
    assert ("the pass failed" in found.summary) == (strict == "true")


def test_a_loop_in_the_middle_of_a_large_module(greedy):
    others = "func.func private @g{}()\n"
    text = "".join([*map(others.format, range(5000)), SUM, *map(others.format, range(5000, 10000))])
    [found] = greedy("mistake=idle", text=text)
    assert_says(found, "misuse", "arith.addi", "reported success", "10 times", "gave up")


def test_a_pass_that_fails_for_want_of_iterations():
    flag, text = "--canonicalize=max-iterations=1", SUM.replace("addi %a, %b", "andi %a, %ones")
    text = text.replace("{", "{\n  %ones = arith.constant -1 : i32")
    healthy = recorded(llvm_tool("mlir-opt"), flag, text=text)
    assert not findings(healthy) and "reached its limit" in all_clear(healthy)
    [found] = findings(recorded(llvm_tool("mlir-opt"), f"{flag} test-convergence", text=text))
    assert_says(found, "hang", "arith.andi", "No cycle shows", "the fold of arith.andi")


def test_a_long_chain_of_like_rewrites_is_no_loop():
    sums = "".join(f"%v{n + 1} = arith.addi %v{n}, %k : i32\n" for n in range(300))
    start = "func.func @f(%v0: i32) -> i32 {\n%k = arith.constant 3 : i32\n"
    text = start + sums + "return %v300 : i32 }"
    trace = recorded(llvm_tool("mlir-opt"), "--canonicalize=max-iterations=1", text=text)
    assert not findings(trace) and not doubt(trace)


def test_an_op_erased_while_in_use(greedy):
    [found] = greedy("mistake=erase")
    assert_says(found, "misuse", "arith.addi", "erased arith.addi (line 2)", "null operand")
    assert found.pattern == "AddToOr"


def test_ctrl_c_explains_the_run(tmp_path):
    (path := tmp_path / "in.mlir").write_text(DEAD_LOOP)
    script = f"touch {tmp_path}/begun; exec {llvm_tool('mlir-opt')} {path} --canonicalize"
    command = [*REWRITEDBG, "why", "--json", "--", "sh", "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while process.poll() is None and not (tmp_path / "begun").exists():
            time.sleep(0.05)
        time.sleep(3)
        process.send_signal(signal.SIGINT)
        [found] = json.loads(process.communicate(timeout=60)[0])["findings"]
    assert (process.returncode, found["kind"]) == (130, "hang")
    for phrase in ("the fold of arith.addi", "AddIAddConstant", "uses its own", "interrupted"):
        assert phrase in found["summary"]


def test_a_command_that_hangs_outside_mlir_blames_no_pattern(tmp_path):
    (path := tmp_path / "in.mlir").write_text(SUM)
    script = f"{llvm_tool('mlir-opt')} {path} --canonicalize; sleep 100"
    trace = recording_of(Source(tool=("sh", "-c", script), time_limit=3)).trace()
    assert not findings(trace) and "outside any recorded pass" in doubt(trace)


@pytest.mark.parametrize(("how", "limit"), [("spins", 0.5), ("builds", None)])
def test_a_python_pattern_that_never_returns(tmp_path, monkeypatch, how, limit):
    monkeypatch.setattr(editor, "MAX_EDITS", 100)
    patterns = looping(tmp_path, how)
    [found] = why(TOY, "--loop", patterns=(patterns,), time_limit=limit)
    assert_says(found, "hang", "toy.a", "pattern forever had not returned")
    assert found.pattern == "forever" and found.source.startswith(f"{patterns}:")


def test_python_patterns_that_recurse_for_ever(tmp_path):
    code = """
    @pattern("toy.a", bounded_recursion=True)
    def there(op, operands, rewriter):
        rewriter.replace_with_new(op, "toy.b", operands, op.result_types)

    @pattern("toy.b", bounded_recursion=True)
    def back(op, operands, rewriter):
        rewriter.replace_with_new(op, "toy.a", operands, op.result_types)

    @define_pass("loop")
    def loop(lowering):
        lowering.target.illegal("toy")
        lowering.add(there, back)
    """
    [found] = why(TOY, "--loop", patterns=(patterns_file(tmp_path, code),))
    assert_says(found, "hang", "toy.a", "there on toy.a and pattern back on toy.b", "attempts deep")
