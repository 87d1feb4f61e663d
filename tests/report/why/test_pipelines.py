"""Failures of LLVM's own lowerings. The engine and the real tool must explain them alike."""

import pytest

from tests.report.why.asking import (
    ARITH,
    CF,
    FUNC,
    MATH,
    MEMREF,
    RECONCILE,
    SCF,
    assert_says,
    tool_why,
    why,
)


@pytest.fixture(params=["engine", "mlir-opt"])
def ask(request, tmp_path):
    if request.param == "engine":
        return why
    return lambda text, *flags: tool_why(tmp_path, text, "--allow-unregistered-dialect", *flags)


COUNTDOWN = """
func.func @countdown(%from: index) -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %last = scf.while (%n = %from) : (index) -> index {
    %more = arith.cmpi sgt, %n, %zero : index
    scf.condition(%more) %n : index
  } do {
  ^bb0(%n: index):
    %next = arith.subi %n, %one : index
    scf.yield %next : index
  }
  return %last : index
}"""
LOAD = """
func.func @at(%m: memref<?x4xi16>, %i: index) -> i16 {
  %v = memref.load %m[%i, %i] : memref<?x4xi16>
  return %v : i16
}"""


@pytest.mark.parametrize(
    "flags",
    [
        (SCF, ARITH, FUNC, CF, RECONCILE),
        (SCF, "--convert-to-llvm", RECONCILE),
        (SCF, ARITH, FUNC, CF),
        (SCF, RECONCILE),
        (RECONCILE, ARITH),
        (ARITH,),
        (FUNC,),
        (SCF, CF),
    ],
)
def test_a_clean_or_half_way_pipeline_has_no_finding(ask, flags):
    assert ask(COUNTDOWN, *flags) == []


def test_a_loop_that_no_pass_lowers_keeps_casts(ask):
    (finding,) = ask(COUNTDOWN, ARITH, FUNC, CF, RECONCILE)
    assert_says(finding, "leftover-cast", "scf.while", "index", "i64", "for the scf dialect")
    assert set(finding.ops) == {"scf.while", "scf.condition", "scf.yield"}


def test_a_pass_that_ran_before_its_ops_were_made(ask):
    (finding,) = ask(COUNTDOWN, ARITH, FUNC, CF, SCF, RECONCILE)
    phrases = ("convert-scf-to-cf made it from scf.while", "convert-cf-to-llvm has a pattern")
    assert_says(finding, "leftover-cast", "cf.br", *phrases, "ran before")


def test_a_function_that_keeps_its_memref_argument(ask):
    (finding,) = ask(LOAD, MEMREF, RECONCILE)
    assert_says(finding, "leftover-cast", "func.func", "@at", "memref<?x4xi16>", "func dialect")


def test_reconciling_too_early(ask):
    (finding,) = ask(LOAD, MEMREF, RECONCILE, FUNC)
    phrase = "reconcile-unrealized-casts ran before convert-func-to-llvm"
    assert_says(finding, "leftover-cast", "builtin.unrealized_conversion_cast", phrase)


def test_passes_that_disagree_on_several_types_are_one_finding(ask):
    (finding,) = ask(LOAD, f"{MEMREF}=index-bitwidth=32", FUNC, RECONCILE)
    assert finding.kind == "leftover-cast"
    assert set(finding.passes) == {"finalize-memref-to-llvm", "convert-func-to-llvm"}
    assert "index-bitwidth=32" in finding.summary


def test_one_pass_at_odds_with_two_others_is_one_finding(ask):
    text = COUNTDOWN.replace("%n, %one", "%n, %from")
    (finding,) = ask(text, SCF, f"{ARITH}=index-bitwidth=16", FUNC, CF, RECONCILE)
    assert_says(finding, "leftover-cast", finding.op, "index-bitwidth=16", "i16", "i64")
    assert len(finding.passes) == 3


def test_a_subview_that_was_not_expanded(ask):
    text = """
    func.func @middle(%m: memref<8xf64>, %i: index) -> f64 {
      %part = memref.subview %m[2] [4] [1] : memref<8xf64> to memref<4xf64, strided<[1], offset: 2>>
      %v = memref.load %part[%i] : memref<4xf64, strided<[1], offset: 2>>
      return %v : f64
    }"""
    (finding,) = ask(text, MEMREF, FUNC, RECONCILE)
    assert_says(finding, "leftover-op", "memref.subview", "declined", "expand", "2 casts")
    assert finding.location.endswith(":3:11")


def test_one_type_that_stops_many_ops_is_one_finding(ask):
    function = """
    func.func @f{0}(%t: tensor<{0}xi8>) -> tensor<{0}xi8> {{
      %r = call @f{0}(%t) : (tensor<{0}xi8>) -> tensor<{0}xi8>
      return %r : tensor<{0}xi8>
    }}"""
    (finding,) = ask("".join(map(function.format, range(1, 71))), FUNC, RECONCILE)
    assert_says(finding, "leftover-op", "func.func", "tensor<1xi8>", "argument #0", "209 more ops")


def test_the_innermost_type_is_named(ask):
    text = """
    func.func @pass(%m: memref<4xCELL>) {
      cf.br ^next(%m : memref<4xCELL>)
    ^next(%n: memref<4xCELL>):
      return
    }""".replace("CELL", 'memref<2xi1, "far">')
    (finding,) = ask(text, CF)
    assert_says(finding, "unconvertible-type", "cf.br", 'type memref<2xi1, "far">', "operand #0")


def test_an_op_that_its_own_dialects_pass_does_not_lower(ask):
    text = """
    func.func @f(%x: f64) -> f64 {
      %e = math.erf %x : f64
      %r = math.sqrt %e : f64
      return %r : f64
    }"""
    (finding,) = ask(text, MATH, FUNC, RECONCILE)
    assert_says(finding, "leftover-op", "math.erf", "has no pattern for math.erf", "mlir-translate")


def test_an_op_in_a_block_that_cannot_be_reached(ask):
    text = """
    func.func @f(%x: i8) -> i8 {
      %a = arith.addi %x, %x : i8
      return %a : i8
    ^dead:
      %b = arith.muli %x, %x : i8
      return %b : i8
    }"""
    (finding,) = ask(text, ARITH, FUNC, RECONCILE)
    assert_says(finding, "error", "func.return", "never looked at", "cannot be reached")


def test_a_cast_of_the_input_that_nothing_undoes(ask):
    text = """
    func.func @f(%x: i32) -> f32 {
      %y = builtin.unrealized_conversion_cast %x : i32 to f32
      return %y : f32
    }"""
    (finding,) = ask(text, FUNC, RECONCILE)
    assert_says(finding, "leftover-cast", finding.op, "from i32 to f32 was already in the input")


def test_declined_ops_come_before_casts_and_those_before_untouched_ops(ask):
    text = """
    func.func @f(%x: f32, %i: index) -> (f32, index) {
      %r = math.sqrt %x : f32
      %j = "mine.step"(%i) : (index) -> index
      return %r, %j : f32, index
    }
    func.func private @g(tensor<2xf32>)"""
    found = ask(text, FUNC, RECONCILE)
    assert [(each.kind, each.op) for each in found] == [
        ("leftover-op", "func.func"),
        ("leftover-cast", "mine.step"),
        ("leftover-op", "math.sqrt"),
    ]


def test_a_call_stuck_with_its_function_is_no_finding_of_its_own(ask):
    text = """
    func.func private @sum(memref<*xf32>) -> f32
    func.func @total(%m: memref<3xf32>) -> f32 {
      %any = memref.cast %m : memref<3xf32> to memref<*xf32>
      %r = call @sum(%any) : (memref<*xf32>) -> f32
      return %r : f32
    }"""
    (finding,) = ask(text, MEMREF, f"{FUNC}=use-bare-ptr-memref-call-conv=1", RECONCILE)
    assert_says(finding, "leftover-op", "func.func", "@sum", "memref<*xf32>", "func.call")


def test_a_converted_call_of_a_function_that_was_not_converted():
    text = "func.func private @g()\nfunc.func @f() {\n call @g() : () -> ()\n return\n}"
    (finding,) = why(text, FUNC, disabled=("FuncOpConversion",))
    phrases = ("func.func @g, which it names, was not", "no pattern for func.func")
    assert_says(finding, "error", "llvm.call", *phrases)


def test_a_disabled_pattern_is_named_as_the_cause():
    (finding,) = why(COUNTDOWN, SCF, CF, disabled=("BranchOpLowering",))
    phrases = ("no pattern for cf.br", "without BranchOpLowering", "convert-scf-to-cf made it")
    assert_says(finding, "no-pattern", "cf.br", *phrases)
