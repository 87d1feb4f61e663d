"""What the probe tells of the greedy and walk drivers, and of passes that use none."""

import subprocess

import pytest

from benchmarks.generate import generate
from rewritedbg.trace import events as ev
from rewritedbg.trace.steps import steps
from tests.record.probe.runs import MLIR_OPTS, events_of, outline, recorded, text_at
from tests.tools import llvm_tool, required

SUMS = """func.func @f(%a: i32) -> i32 {
  %three = arith.constant 3 : i32
  %zero = arith.constant 0 : i32
  %dead = arith.muli %a, %a : i32
  %same = arith.addi %a, %zero : i32
  %once = arith.addi %same, %three : i32
  %twice = arith.addi %once, %three : i32
  return %twice : i32
}"""
SQUARES = """func.func @f(%a: i32) -> (i32, i32) {
  %first = arith.muli %a, %a : i32
  %second = arith.muli %a, %a : i32
  return %first, %second : i32, i32
}"""


@pytest.fixture(params=MLIR_OPTS)
def mlir_opt(request):
    return required(MLIR_OPTS[request.param])


def rewrites(trace):
    outcomes = ("applied", "folded", "erased")
    return [(s.kind, s.op_name, s.detail) for s in steps(trace) if s.outcome in outcomes]


def test_the_greedy_driver(mlir_opt):
    trace = recorded(mlir_opt, "--canonicalize", text=SUMS)
    assert outline(trace, "pass", "driver", "iteration") == [
        "pass builtin.module succeeded",
        " driver builtin.module converged",
        *["  iteration builtin.module done"] * 2,
    ]
    assert {
        ("visit", "arith.muli", ""),
        ("fold", "arith.addi", ""),
        ("pattern", "arith.addi", "AddIAddConstant"),
    } <= set(rewrites(trace))
    [applied] = (step for step in steps(trace) if step.outcome == "applied")
    assert "value = 6 : i32" not in text_at(trace, applied.number - 1)
    assert "value = 6 : i32" in text_at(trace, applied.number)
    assert applied.parent.outcome == "changed"
    assert all(step.reason for step in steps(trace) if step.outcome == "declined")
    [measure] = events_of(trace, ev.Measure)
    assert (measure.ops_before, measure.ops_after) == (9, 5)


def test_a_driver_that_gives_up(mlir_opt):
    trace = recorded(mlir_opt, "--canonicalize=max-iterations=1", text=SUMS)
    assert outline(trace, "driver") == [" driver builtin.module gave-up"]


@pytest.mark.parametrize(
    "flags", [["--canonicalize"], ["--inline"], ["--convert-scf-to-cf", "--canonicalize"]]
)
def test_every_attempt_in_the_action_log_is_a_step(mlir_opt, flags):
    text = generate(200, seed=5)
    logging = [mlir_opt, *flags, "--log-actions-to=-", "--mlir-disable-threading"]
    log = subprocess.run(logging, input=text, capture_output=True, text=True, check=True)
    logged = (log.stdout + log.stderr).count("Action `apply-pattern")
    assert len(outline(recorded(mlir_opt, *flags, text=text), "pattern")) == logged > 0


def test_the_walk_driver():
    text = """func.func @f(%a: i8) -> i32 {
      %wide = arith.extui %a : i8 to i32
      %larger = arith.maxsi %wide, %wide : i32
      return %larger : i32
    }"""
    trace = recorded(llvm_tool("mlir-opt"), "--arith-unsigned-when-equivalent", text=text)
    assert [step.detail for step in steps(trace) if step.kind == "driver"] == ["walk"]
    assert [each[:2] for each in rewrites(trace)] == [("pattern", "arith.maxsi")]


def test_a_pass_with_no_driver_has_a_step_for_each_op_that_gives_way(mlir_opt):
    trace = recorded(mlir_opt, "--cse", text=SQUARES)
    assert outline(trace) == ["pass builtin.module succeeded", " rewrite arith.muli done"]
    assert text_at(trace, 1).count("arith.muli") == 2
    assert '"func.return"(%0, %0)' in text_at(trace, 2)


def test_a_greedy_pattern_is_disabled(mlir_opt):
    trace = recorded(mlir_opt, "--canonicalize", text=SUMS, disabled=("AddIAddConstant",))
    assert "AddIAddConstant" not in {step.detail for step in steps(trace)}
    assert text_at(trace, len(trace)).count("arith.addi") == 2


def test_a_clone_names_its_original(mlir_opt):
    text = (
        SQUARES
        + """
    func.func @g(%a: i32) -> i32 {
      %both:2 = call @f(%a) : (i32) -> (i32, i32)
      return %both#0 : i32
    }"""
    )
    trace = recorded(mlir_opt, "--inline=default-pipeline=", text=text)
    clones = [each for each in events_of(trace, ev.Create) if each.original]
    originals = [trace.node(each.original) for each in clones]
    assert [each.line for each in originals][:2] == [2, 3]
    assert [each.shape for each in clones] == [each.shape for each in originals]
    assert {trace.birth(each.id) for each in originals} == {0}
