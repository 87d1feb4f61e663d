"""`--time-limit`, and the limits that end the engine's loops."""

import json
import threading

import pytest

from rewritedbg.conversion import editor
from rewritedbg.record import backlog, engine
from rewritedbg.trace import events as ev
from rewritedbg.trace import load
from tests.report.why.asking import patterns_file
from tests.running import trace_of
from tests.tools import SAMPLES, llvm_tool

TOY = """func.func @f(%x: i32) -> i32 {
  %0 = "toy.a"(%x) : (i32) -> i32
  return %0 : i32
}"""
LOOPS = {
    "spins": "pass",
    "sleeps": "__import__('time').sleep(100)",
    "builds": "rewriter.value('arith.addi', [operands[0]] * 2, op.result.type)",
    "changes": "rewriter.modify(op, operands=operands)",
}


def looping(folder, how):
    code = f"""
    @pattern("toy.a")
    def forever(op, operands, rewriter):
        while True:
            {LOOPS[how]}

    @define_pass("loop")
    def loop(lowering):
        lowering.target.illegal("toy").legal("arith")
        lowering.add(forever)
    """
    return patterns_file(folder, code)


@pytest.mark.parametrize("how", ["spins", "sleeps"])
def test_the_engine_is_stopped_inside_a_pattern(tmp_path, how):
    end = trace_of(TOY, "--loop", patterns=(looping(tmp_path, how),), time_limit=0.2).end
    assert (end.status, end.exit_code, end.timed_out) == ("cancelled", 124, True)
    assert 0 < end.stalled_seconds <= end.seconds


def test_the_engine_is_stopped_on_another_thread(tmp_path):
    ends, options = [], {"patterns": (looping(tmp_path, "spins"),), "time_limit": 0.2}
    thread = threading.Thread(
        target=lambda: ends.append(trace_of(TOY, "--loop", **options).end), daemon=True
    )
    thread.start()
    thread.join(30)
    assert ends[0].timed_out


@pytest.mark.parametrize("how", ["builds", "changes"])
def test_a_pattern_that_edits_for_ever_is_stopped_unasked(tmp_path, monkeypatch, how):
    monkeypatch.setattr(editor, "MAX_EDITS", 100)
    trace = trace_of(TOY, "--loop", patterns=(looping(tmp_path, how),))
    [(_, crash)] = trace.all(ev.Crash)
    assert crash.is_endless and "100 edits" in crash.message


def test_unrolling_is_no_loop(monkeypatch):
    monkeypatch.setattr(editor, "MAX_EDITS", 100)
    text = "func.func @f(%a: vector<99x2xf32>) {\n%0 = arith.negf %a : vector<99x2xf32>\nreturn }"
    assert trace_of(text, "--convert-arith-to-llvm").end.status == "succeeded"


def test_the_engine_stores_only_so_many_events(monkeypatch):
    monkeypatch.setattr(engine, "MAX_EVENTS", 5000)
    trace = trace_of("arith.constant 1 : i32\n" * 3000, "--convert-arith-to-llvm")
    [(_, crash)] = trace.all(ev.Crash)
    assert crash.is_endless and "5,000 events" in crash.message


def test_a_long_run_is_packed_and_loses_nothing(monkeypatch):
    text = "arith.constant 1 : i32\n" * 3000
    whole = list(trace_of(text, "--convert-arith-to-llvm").events)
    monkeypatch.setattr(backlog, "UNPACKED_EVENTS", 10)
    assert list(trace_of(text, "--convert-arith-to-llvm").events) == whole


def test_opt_stops_and_writes_nothing(cli, tmp_path):
    (input := tmp_path / "in.mlir").write_text(TOY)
    output, patterns = tmp_path / "out.mlir", looping(tmp_path, "spins")
    status, _, err = cli("opt", input, "--patterns", patterns, "--time-limit", "0.2", "-o", output)
    assert status == 124 and "time limit" in err and not output.exists()


def test_a_tool_is_stopped_and_its_steps_are_kept(cli, tmp_path):
    script = f"{llvm_tool('mlir-opt')} {SAMPLES / 'at.mlir'} --cse; sleep 100"
    path = tmp_path / "run.rwtrace"
    status, _, err = cli("record", "-o", path, "--time-limit", "4", "--", "sh", "-c", script)
    assert status == 124 and "time limit" in err and load(path).end.timed_out
    status, out, _ = cli("steps", "--json", path)
    assert status == 0 and "cse" in json.dumps(out)


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf", "soon"])
def test_a_limit_is_a_positive_number(cli, seconds):
    status, _, err = cli("steps", SAMPLES / "at.mlir", f"--time-limit={seconds}")
    assert status == 2 and "--time-limit" in err


def test_a_limit_does_not_apply_to_a_saved_trace(cli, tmp_path):
    cli("record", "-o", path := tmp_path / "run.rwtrace", SAMPLES / "at.mlir")
    assert "does not apply" in cli("why", path, "--time-limit", "1").err
