"""Failures, and clean runs, that only a real tool has."""

import pytest

from tests.report.why.asking import ARITH, CF, FUNC, MEMREF, RECONCILE, assert_says, tool_why

SQUARE = """
func.func @square(%x: f32) -> f32 {
  %y = arith.mulf %x, %x : f32
  return %y : f32
}"""
FILL = """
func.func @fill(%m: memref<8x8xf32>, %v: f32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %r = math.sqrt %v : f32
      affine.store %r, %m[%i, %j] : memref<8x8xf32>
    }
  }
  return
}"""
TO_LLVM = ("--lower-affine", "--canonicalize", "--convert-scf-to-cf", "--cse", "--convert-to-llvm")


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (FILL, (*TO_LLVM, RECONCILE)),
        (FILL, ("--lower-affine",)),
        (FILL, ("--canonicalize", RECONCILE)),
        (FILL, ("--convert-math-to-libm", RECONCILE)),
        (SQUARE, ("--convert-arith-to-spirv", "--convert-func-to-spirv", RECONCILE)),
        (SQUARE, ("--convert-arith-to-emitc", "--convert-func-to-emitc", RECONCILE)),
        (SQUARE, ("--convert-arith-to-spirv", RECONCILE)),
    ],
)
def test_no_false_alarm(tmp_path, text, flags):
    assert tool_why(tmp_path, text, *flags) == []


def test_an_op_is_traced_to_the_pass_that_made_it_across_others(tmp_path):
    flags = ("--lower-affine", "--canonicalize", "--cse", "--convert-to-llvm", RECONCILE)
    (finding,) = tool_why(tmp_path, FILL, *flags)
    assert_says(finding, "leftover-cast", "scf.for", "lower-affine made it from affine.for")


def test_an_op_that_the_spirv_target_environment_forbids(tmp_path):
    text = """
    module attributes {
      spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>
    } {
      func.func @bits(%x: i32) -> i32 {
        %n = math.ctlz %x : i32
        return %n : i32
      }
    }"""
    (finding,) = tool_why(tmp_path, text, "--convert-math-to-spirv")
    assert_says(finding, "leftover-op", "math.ctlz", "rolled back", "spirv.GL.FindUMsb", "[Kernel]")


def test_each_case_of_a_split_file_is_looked_at(tmp_path):
    cases = [
        SQUARE,
        SQUARE.replace("arith.mulf %x, %x", "math.sin %x"),
        "func.func @g(%t: tensor<2xi1>) {\n cf.br ^b(%t : tensor<2xi1>)\n^b(%u: tensor<2xi1>):\n"
        " return\n}",
        SQUARE,
    ]
    text = "\n// -----\n".join(cases)
    found = tool_why(tmp_path, text, "--split-input-file", ARITH, FUNC, CF, RECONCILE)
    assert [(each.kind, each.op) for each in found] == [
        ("unconvertible-type", "cf.br"),
        ("leftover-op", "math.sin"),
    ]
    assert "not in the input" not in found[1].summary


def test_ops_declined_for_one_reason_are_one_finding(tmp_path):
    text = """
    memref.global @table : memref<4xi8, strided<[2]>> = uninitialized
    func.func @f(%x: f8E5M2) -> f8E5M2 {
      %t = memref.get_global @table : memref<4xi8, strided<[2]>>
      %sum = arith.addf %x, %x : f8E5M2
      %square = arith.mulf %sum, %sum : f8E5M2
      return %square : f8E5M2
    }"""
    found = tool_why(tmp_path, text, ARITH, MEMREF)
    assert [each.ops for each in found] == [
        ["arith.addf", "arith.mulf"],
        ["memref.global", "memref.get_global"],
    ]


def test_an_op_made_invalid_by_a_rewrite_inside_it(tmp_path):
    text = """
    func.func @f(%m: memref<4x4xf32>) {
      linalg.matmul ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
      return
    }"""
    (finding,) = tool_why(tmp_path, text, ARITH)
    assert_says(finding, "error", "linalg.matmul", "left llvm.fadd inside", "rewriting arith.addf")


def test_an_error_of_a_pass_that_converts_nothing(tmp_path):
    (finding,) = tool_why(tmp_path, SQUARE, "--transform-interpreter")
    assert finding.kind == "error" and "transform-interpreter failed" in finding.summary
