import pytest

from rewritedbg.conversion import ConversionFailed
from rewritedbg.ir.text import parse_module
from tests.lowerings.core.cases import attempts, cases_in
from tests.running import assert_lowers_like_llvm, lower

PASS = "--convert-scf-to-cf"
WITHOUT_ROLLBACK = f"{PASS}=allow-pattern-rollback=false"
CASES = cases_in("scf.mlir")


@pytest.mark.parametrize("name", CASES)
def test_lowers_like_llvm(name):
    assert_lowers_like_llvm(CASES[name], PASS)


@pytest.mark.parametrize("name", CASES)
def test_no_scf_stays_and_rollback_makes_no_difference(name):
    lowered = lower(CASES[name], PASS)
    assert not [op for op in parse_module(lowered).op.walk() if op.dialect == "scf"]
    assert lower(CASES[name], WITHOUT_ROLLBACK) == lowered


def test_a_loop_becomes_a_test_a_body_and_an_exit():
    text = """func.func @f(%n: i8, %x: f32) -> f32 {
      %r = scf.for unsigned %i = %n to %n step %n iter_args(%a = %x) -> f32 : i8 {
        %b = arith.negf %a : f32
        scf.yield %b : f32
      } {dropped, loop = #llvm.loop_annotation<mustProgress = true>}
      return %r : f32
    }"""
    assert [line.strip() for line in lower(text, PASS).splitlines()][2:-2] == [
        "cf.br ^bb1(%arg0, %arg1 : i8, f32)",
        "^bb1(%0: i8, %1: f32):",
        "%2 = arith.cmpi ult, %0, %arg0 : i8",
        "cf.cond_br %2, ^bb2, ^bb3",
        "^bb2:",
        "%3 = arith.negf %1 : f32",
        "%4 = arith.addi %0, %arg0 : i8",
        "cf.br ^bb1(%4, %3 : i8, f32) {loop = #llvm.loop_annotation<mustProgress = true>}",
        "^bb3:",
        "return %1 : f32",
    ]


def test_the_do_while_pattern_says_why_it_leaves_a_loop_to_the_general_one():
    tried = attempts(CASES["while_loops"], "scf.while", PASS)
    assert [(each.detail, each.outcome) for each in tried] == [
        ("DoWhileLowering", "applied"),
        *[("DoWhileLowering", "declined"), ("WhileLowering", "applied")] * 2,
    ]
    assert "yields other values" in tried[1].reason
    assert "does more than yield" in tried[3].reason


def test_shared_outputs_must_be_bufferized_first():
    text = """func.func @f(%t: tensor<4xf32>) {
      %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {}
      return
    }"""
    with pytest.raises(ConversionFailed, match=r"'scf\.forall' that was explicitly marked illegal"):
        lower(text, PASS)
    (attempt,) = attempts(text, "scf.forall", PASS)
    assert "--one-shot-bufferize" in attempt.reason
