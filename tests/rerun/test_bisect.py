"""`rewritedbg bisect`, on real tools, and its search on its own."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rewritedbg.rerun.bisect.narrowing import narrow
from rewritedbg.trace import Step
from tests.plugins.building import with_mistakes
from tests.record.probe.runs import recorded
from tests.tools import SAMPLES, compiler, llvm_tool

SUMS = "".join(
    f"""func.func @f{n}(%a: i32) -> i32 {{
  %k = arith.constant {n} : i32
  %once = arith.addi %a, %k : i32
  %twice = arith.addi %once, %k : i32
  return %twice : i32
}}
"""
    for n in range(101, 165)
)
NO_280 = "! grep -q 'constant[^0-9]*280'"
DIVISIONS = """func.func @main() -> i32 {
  %a = arith.constant 47 : i32
  %b = arith.constant 5 : i32
  %r = call @f(%a, %b) : (i32, i32) -> i32
  return %r : i32
}
func.func @f(%a: i32, %b: i32) -> i32 {
  %q = arith.divsi %a, %b : i32
  %r = arith.remsi %q, %b : i32
  %s = arith.divsi %a, %r : i32
  return %s : i32
}"""


def searched(total, first_bad, skipped=()):
    tried = []

    def judge(count):
        tried.append(count)
        return "skip" if count in skipped else "bad" if count >= first_bad else "good"

    return narrow(judge, total), tried


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.data())
def test_the_search_brackets_the_culprit_in_few_runs(data):
    total = data.draw(st.integers(1, 100_000))
    culprit, start = data.draw(st.integers(1, total)), data.draw(st.integers(1, total))
    skipped = range(start, data.draw(st.integers(start, total)))
    bounds, tried = searched(total, culprit, skipped)
    assert bounds.good < culprit <= bounds.bad and len(set(tried)) == len(tried)
    assert bounds.is_exact or set(range(bounds.good + 1, bounds.bad)) <= set(skipped)
    assert len(tried) <= (3 if skipped else 1) * math.log2(total) + (11 if skipped else 2)


@pytest.fixture
def sums(tmp_path):
    (path := tmp_path / "sums.mlir").write_text(SUMS)
    return llvm_tool("mlir-opt"), path, "--canonicalize"


def answer(cli, *arguments):
    status, out, err = cli("bisect", "--json", *arguments)
    assert status == 0, err
    return json.loads(out)


def test_the_one_rewrite_among_many_like_it(cli, sums):
    status, out, err = cli("bisect", "--test", NO_280, "--", *sums)
    assert status == 0 and f"{sums[1]}:238:12: first bad rewrite: arith.addi" in out
    assert "-  %twice = arith.addi %once, %k" in out and "arith.constant 280" in out
    assert 6 <= err.count("rewritedbg: run ") <= 10


def test_the_step_is_that_of_the_whole_run(cli, sums):
    found = answer(cli, "--test", NO_280, "--", *sums)
    step = Step(recorded(*sums), found.pop("step"))
    assert (step.detail, step.outcome) == ("AddIAddConstant", "applied")
    assert found == {
        "pass": "canonicalize",
        "pattern": "AddIAddConstant",
        "op": "arith.addi",
        "source": None,
    }


def test_only_the_tool_is_rerun_and_its_output_file_is_left_whole(cli, sums, tmp_path):
    output, log = tmp_path / "out.mlir", tmp_path / "log"
    script = f"echo ran >> {log}; {' '.join(map(str, sums))} -o {output}"
    assert answer(cli, "--test", NO_280, "--", "sh", "-c", script)["pattern"] == "AddIAddConstant"
    assert log.read_text() == "ran\n" and "328" in output.read_text()


def test_a_pipe_of_one_tool(cli, sums):
    script = f"cat {sums[1]} | {sums[0]} --cse | {sums[0]} --canonicalize"
    assert answer(cli, "--test", NO_280, "--", "sh", "-c", script)["pass"] == "canonicalize"


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("true", "passes with every rewrite"),
        ("false", "fails even with every rewrite held back"),
        ("no-such-program", "cannot run the test"),
        ("exit 125", "cannot tell"),
    ],
)
def test_a_test_that_cannot_tell_runs_apart(cli, sums, test, said):
    status, out, err = cli("bisect", "--test", test, "--", *sums)
    assert (status, out) == (2, "") and said in err


def test_rewrites_that_no_run_can_tell_apart_are_listed(cli, sums):
    test = "n=$(grep -c addi); [ $n = 100 ] && exit 125; [ $n -gt 100 ]"
    status, out, _ = cli("bisect", "--json", "--test", test, "--", *sums)
    found = json.loads(out)
    assert (status, found["step"], found["pattern"]) == (1, None, "AddIAddConstant")
    assert len(found["candidates"]) == 2


def test_a_later_pass_that_the_pipeline_cannot_do_without(cli, sums):
    vector = """func.func @g(%m: memref<?x?xf32>, %i: index, %p: f32) -> vector<2x2xf32> {
      %v = vector.transfer_read %m[%i, %i], %p : memref<?x?xf32>, vector<2x2xf32>
      return %v : vector<2x2xf32>
    }"""
    sums[1].write_text(SUMS + vector)
    unlowered = "*'?xf32>, vector<2x2'*"
    test = f"case $(cat) in {unlowered}) exit 125;; *'constant 280'*) exit 1;; esac"
    found = answer(cli, "--test", test, "--", *sums, "--convert-vector-to-scf")
    assert (found["pass"], found["pattern"]) == ("canonicalize", "AddIAddConstant")


def test_a_pattern_of_the_same_pass_that_the_pipeline_cannot_do_without(cli, sums):
    choice = """func.func @{}(%m: memref<i1>) {{
      %yes = arith.constant true
      scf.if %yes {{ memref.store %yes, %m[] : memref<i1> }}
      return
    }}
    """
    sums[1].write_text(choice.format("first") + SUMS + choice.format("last"))
    test = "case $(cat) in *scf.if*) exit 125;; *'constant 280'*) exit 1;; esac"
    status, out, _ = cli("bisect", "--test", test, "--", *sums)
    assert status == 0 and "AddIAddConstant" in out and "arith.constant 280" in out


def test_a_conversion_pattern_that_miscompiles(cli, tmp_path):
    (path := tmp_path / "in.mlir").write_text(DIVISIONS)
    running = f"{llvm_tool('mlir-runner')} -e main --entry-point-result=i32"
    test = f"{llvm_tool('mlir-opt')} --convert-to-llvm | {running} | grep -qx 11"
    found = answer(cli, "--test", test, "--", *with_mistakes(path, "unsign"))
    assert (found["op"], found["pattern"]) == ("arith.remsi", "Lower<RemSIOp, DivUIOp>")


def test_a_fold_that_crashes(cli, tmp_path):
    (path := tmp_path / "in.mlir").write_text("""func.func @f() -> vector<2xi32> {
      %u = llvm.mlir.undef : i32
      %h = arith.constant dense<[1, 2]> : vector<2xi32>
      %s = vector.insert %u, %h[0] : i32 into vector<2xi32>
      return %s : vector<2xi32>
    }""")
    found = answer(cli, "--", llvm_tool("mlir-opt"), path, "--canonicalize")
    assert (found["op"], found["pattern"]) == ("vector.insert", None)


def test_an_endless_loop_is_left_to_why(cli, sums):
    command = with_mistakes(sums[1], "greedy{mistake=loop}")
    status, _, err = cli("bisect", "--time-limit", "2", "--", *command)
    assert status == 2 and "rewritedbg why" in err


def test_a_python_script_is_run_as_typed(cli, tmp_path):
    (script := tmp_path / "check.py").write_text(f"""
from iree.compiler import ir, passmanager
with ir.Context():
    module = ir.Module.parse({SUMS!r})
    passmanager.PassManager.parse("builtin.module(canonicalize)").run(module.operation)
open({str(tmp_path / "out.mlir")!r}, "w").write(str(module))
assert "constant 280" not in str(module)
""")
    assert answer(cli, "--", compiler("python"), script)["pattern"] == "AddIAddConstant"
    assert "328" in (tmp_path / "out.mlir").read_text()


def test_the_engine_is_refused(cli):
    status, _, err = cli("bisect", SAMPLES / "at.mlir")
    assert status == 2 and "-- TOOL" in err
