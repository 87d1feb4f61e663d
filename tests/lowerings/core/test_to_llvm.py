import pytest

from rewritedbg.errors import UserError
from rewritedbg.ir.text import parse_module
from rewritedbg.lowerings.flags import parse_flags
from rewritedbg.lowerings.passes import Unsupported
from rewritedbg.lowerings.pipeline import patterns_of
from tests.running import assert_lowers_like_llvm, lower

PASS = "--convert-to-llvm"

EVERY_DIALECT = """
func.func @f(%m: memref<?xf32>, %n: index, %v: vector<2x3xf32>) -> (f32, vector<2x3xf32>) {
  %zero = arith.constant 0 : index
  %start = ub.poison : f32
  cf.br ^loop(%zero, %start : index, f32)
^loop(%i: index, %sum: f32):
  %x = memref.load %m[%i] : memref<?xf32>
  %z = complex.create %x, %sum : complex<f32>
  %size = complex.abs %z : complex<f32>
  %root = math.sqrt %size fastmath<afn> : f32
  %next = arith.ceildivsi %n, %i : index
  %more = arith.cmpi slt, %next, %n : index
  cf.cond_br %more, ^loop(%next, %root : index, f32), ^end
^end:
  %w = arith.mulf %v, %v : vector<2x3xf32>
  return %root, %w : f32, vector<2x3xf32>
}"""
SPLAT = """
func.func @f(%x: f32) {
  %0 = "vector.broadcast"(%x) : (f32) -> vector<4xf32>
  return
}"""


@pytest.mark.parametrize(
    "flag",
    [
        PASS,
        f"{PASS}=allow-pattern-rollback=0",
        f"{PASS}=dynamic=true",
        f"{PASS}=filter-dialects=arith,func",
        "--pass-pipeline=builtin.module(func.func(convert-to-llvm{filter-dialects=cf,math}))",
    ],
)
def test_lowers_like_llvm(flag):
    assert_lowers_like_llvm(EVERY_DIALECT, flag)


def test_llvm_constants_without_attributes_take_part_in_folds():
    text = """
    func.func @f(%x: i32) -> (i32, i32) {
      %zero = llvm.mlir.zero : i32
      %undef = llvm.mlir.undef : i32
      %0 = arith.addi %zero, %x : i32
      %1 = arith.muli %undef, %x : i32
      return %0, %1 : i32, i32
    }"""
    assert "llvm.add" not in lower(text, PASS)
    assert_lowers_like_llvm(text, PASS)


def test_one_pass_leaves_only_llvm():
    module = parse_module(lower(EVERY_DIALECT, PASS))
    assert {op.dialect for op in module.op.walk() if op is not module.op} == {"llvm"}


def test_a_filter_leaves_the_other_dialects():
    lowered = lower(EVERY_DIALECT, f"{PASS}=filter-dialects=math")
    assert "llvm.intr.sqrt" in lowered
    assert "arith.mulf" in lowered


def test_no_two_patterns_share_a_name():
    names = [each.name for each in patterns_of(parse_module("").op, parse_flags([PASS]))]
    assert [name for name in names if names.count(name) > 1] == []


def test_what_only_mlir_can_lower_is_refused():
    with pytest.raises(Unsupported, match=r"cannot lower 'vector\.broadcast'"):
        lower(SPLAT, PASS)
    with pytest.raises(Unsupported, match=r"cannot convert .*!ptr\.ptr"):
        lower("func.func private @f(!ptr.ptr<#ptr.generic_space>)", PASS)


def test_a_vector_too_large_to_unroll_is_refused_at_its_op():
    text = EVERY_DIALECT.replace("2x3xf32", "2000x2000x3xf32")
    with pytest.raises(Unsupported, match="4000000 rows") as raised:
        lower(text, PASS)
    assert raised.value.op.name == "arith.mulf"


def test_what_the_filter_leaves_out_is_not_refused():
    assert "llvm.func @f" in lower(SPLAT, f"{PASS}=filter-dialects=func")


def test_a_misspelt_dialect_gets_a_suggestion():
    with pytest.raises(UserError, match=r"'memerf' is no dialect.*'memref'"):
        lower(SPLAT, f"{PASS}=filter-dialects=memerf")
