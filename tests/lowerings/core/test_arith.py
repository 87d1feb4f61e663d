"""The lowerings of arith, math, complex and ub."""

import pytest

from rewritedbg.conversion import ConversionFailed
from rewritedbg.ir.text import parse_module
from rewritedbg.lowerings.core import arith, complex, math, ub
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter
from tests.lowerings.core.random_arithmetic import Palette, functions
from tests.running import assert_lowers_like_llvm, lower

ARITH, MATH = "--convert-arith-to-llvm", "--convert-math-to-llvm"
COMPLEX = "--convert-complex-to-llvm"
ARGUMENTS = (
    "%a: i32, %i: index, %p: i1, %x: f32, %e: f8E5M2, %n: vector<2x4xi32>, %t: tensor<?xi32>,"
    " %m: memref<2xi64>, %z: complex<f32>, %w: complex<f32>"
)


def function(body):
    return f"func.func @f({ARGUMENTS}) {{\n{body}\nreturn\n}}"


def ops_after(body, *flags):
    """The names of the ops that are left in the function, but for casts."""
    names = [op.name for op in parse_module(lower(function(body), *flags)).op.walk()]
    return " ".join(name.removeprefix("llvm.") for name in names[2:-1] if "builtin" not in name)


@pytest.mark.parametrize(
    ("op", "flag", "expected"),
    [
        ("arith.maxui %a, %a : i32", ARITH, ""),
        ("arith.index_cast %i : index to i64", ARITH, ""),
        ("arith.index_cast %i : index to i64", f"{ARITH}=index-bitwidth=32", "sext"),
        ("arith.index_castui %a : i32 to index", ARITH, "zext"),
        ("arith.index_cast %m : memref<2xi64> to memref<2xindex>", ARITH, ""),
        ("arith.bitcast %e : f8E5M2 to i8", ARITH, ""),
        ("arith.addf %e, %e : f8E5M2", ARITH, "arith.addf"),
        ("arith.truncf %x upward : f32 to f16", ARITH, "intr.experimental.constrained.fptrunc"),
        (
            "arith.mului_extended %a, %a : i32",
            ARITH,
            "zext zext mul trunc mlir.constant lshr trunc",
        ),
        ("arith.mului_extended %n, %n : vector<2x4xi32>", ARITH, "arith.mului_extended"),
        (
            "arith.ceildivui %a, %a : i32",
            ARITH,
            "mlir.constant icmp mlir.constant sub udiv add select",
        ),
        ("arith.ceildivui %t, %t : tensor<?xi32>", ARITH, "arith.ceildivui"),
        ("math.log1p %x : f32", MATH, "mlir.constant fadd intr.log"),
        ("math.log1p %x : f32", f"{MATH}=approximate-log1p=false", "math.log1p"),
        ("math.erf %x : f32", MATH, "math.erf"),
        ("math.ctlz %n : vector<2x4xi32>", MATH, "math.ctlz"),
        (
            "math.ctpop %n : vector<2x4xi32>",
            MATH,
            "mlir.poison" + " extractvalue intr.ctpop insertvalue" * 2,
        ),
        ("complex.im %z : complex<f32>", COMPLEX, "extractvalue"),
        ("ub.poison : index", "--convert-ub-to-llvm", "mlir.poison"),
    ],
)
def test_what_an_op_becomes(op, flag, expected):
    assert ops_after(op, flag) == expected


def test_flags_and_attributes_carry_over():
    body = """
    arith.addi %a, %a overflow<nuw> {note} : i32
    arith.shrsi %a, %a exact : i32
    arith.cmpf ult, %x, %x fastmath<reassoc,nnan> : f32
    """
    lowered = lower(function(body), ARITH)
    assert "llvm.add %arg0, %arg0 overflow<nuw> {note} : i32" in lowered
    assert "llvm.ashr exact %arg0, %arg0 : i32" in lowered
    assert '"ult" %arg3, %arg3 {fastmathFlags = #llvm.fastmath<nnan, reassoc>}' in lowered


def test_a_fold_is_undone_if_its_constant_cannot_be_lowered():
    body = "%c = arith.constant 4.0 : f32\nmath.sqrt %c : f32"
    assert ops_after(body, MATH) == "arith.constant intr.sqrt"
    assert ops_after(body, ARITH) == "mlir.constant mlir.constant"


def test_a_complex_op_without_a_pattern_fails_the_pass():
    with pytest.raises(ConversionFailed, match=r"complex\.neg"):
        lower(function("complex.neg %z : complex<f32>"), COMPLEX)


def test_pattern_names_are_unique_across_the_dialects():
    converter = LLVMTypeConverter()
    names = [each.name for part in (arith, math, complex, ub) for each in part.patterns(converter)]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("complex_range", ["basic", "improved", "none"])
def test_complex_arithmetic_lowers_like_llvm(complex_range):
    body = """
    %one = complex.constant [1.0 : f32, -0.0 : f32] : complex<f32>
    %zero = complex.constant [0.0 : f32, -0.0 : f32] : complex<f32>
    %0 = complex.div %z, %w fastmath<nnan> : complex<f32>
    %1 = complex.mul %0, %w : complex<f32>
    %2 = complex.add %1, %z fastmath<fast> : complex<f32>
    %3 = complex.sub %2, %z : complex<f32>
    %4 = complex.sub %3, %w : complex<f32>
    %5 = complex.add %w, %4 : complex<f32>
    %6 = complex.mul %5, %one : complex<f32>
    %7 = complex.div %6, %one : complex<f32>
    %8 = complex.add %7, %zero : complex<f32>
    %9 = complex.sub %8, %zero : complex<f32>
    %re = complex.re %9 : complex<f32>
    %im = complex.im %9 : complex<f32>
    %same = complex.create %re, %im : complex<f32>
    %size = complex.abs %same fastmath<afn> : complex<f32>
    %part = complex.re %one : complex<f32>
    %new = complex.create %size, %part : complex<f32>
    "test.use"(%new) : (complex<f32>) -> ()
    """
    assert_lowers_like_llvm(function(body), f"{COMPLEX}=complex-range={complex_range}")


def test_rarer_ops_lower_like_llvm():
    body = """
    math.sincos %x fastmath<fast> {note} : f32
    math.fpowi %x, %a : f32, i32
    arith.select %p, %m, %m : memref<2xi64>
    arith.select %p, %z, %w : complex<f32>
    arith.bitcast %m : memref<2xi64> to memref<2xf64>
    arith.mulsi_extended %i, %i : index
    arith.truncf %x to_nearest_away : f32 to f16
    arith.cmpf oeq, %e, %e : f8E5M2
    ub.poison : vector<2x2xindex>
    ub.poison : tensor<2xf32>
    """
    assert_lowers_like_llvm(function(body), MATH, ARITH, "--convert-ub-to-llvm")


# MLIR does not read back the floats wider than `f64` that it prints, so those cannot be compared.
_USUAL = Palette(
    floats=["f16", "bf16", "f32", "f64"], integers=["i1", "i8", "i32", "i128", "index"]
)


@pytest.mark.parametrize(
    ("seed", "palette", "flags"),
    [
        (1, _USUAL, [ARITH, MATH]),
        (2, _USUAL, [MATH, f"{ARITH}=index-bitwidth=32"]),
        (3, _USUAL._replace(poison=0), ["--convert-to-llvm=allow-pattern-rollback=0"]),
        (4, _USUAL._replace(shapes=["tensor<3x{}>", "vector<2x[2]x{}>"]), [ARITH, MATH]),
    ],
)
def test_random_functions_lower_like_llvm(seed, palette, flags):
    assert_lowers_like_llvm("".join(functions(seed, 120, palette)), *flags)
