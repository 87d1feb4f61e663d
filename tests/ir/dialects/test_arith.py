"""The syntax and the verification of arith, math, complex and ub."""

import re

import pytest

from rewritedbg.errors import SourceError
from rewritedbg.ir.registry import op_names
from rewritedbg.ir.text import parse_module, print_module
from tests.tools import LLVM_BIN, required, run_tool

ARGUMENTS = (
    "%a: i32, %i: index, %x: f32, %s: f8E8M0FNU, %v: vector<2xf32>, %m: vector<2xi1>,"
    " %z: complex<f32>, %r: memref<4xi32>"
)
VALID = """
arith.constant -3 : i32
arith.constant 7 : index
arith.constant true
arith.constant {note} 2.5 : f32
arith.addi %a, %a overflow<nuw, nsw> : i32
arith.shrui %i, %i exact : index
arith.negf %v fastmath<nnan, ninf> : vector<2xf32>
arith.truncf %x upward fastmath<none> : f32 to f16
arith.trunci %a overflow<nuw> : i32 to i8
arith.scaling_extf %x, %s : f32, f8E8M0FNU to f64
arith.scaling_truncf %x, %s toward_zero : f32, f8E8M0FNU to f4E2M1FN
arith.bitcast %r : memref<4xi32> to memref<4xf32>
arith.select %m, %v, %v : vector<2xi1>, vector<2xf32>
arith.cmpf "olt", %v, %v fastmath<fast> : vector<2xf32>
arith.addui_extended %a, %a : i32, i1
arith.mulsi_extended %a, %a : i32
math.sincos %x : f32
math.clampf %x to [%x, %x] fastmath<afn> : f32
math.isnan %x {fastmath = #arith.fastmath<fast>} : f32
math.fpowi %x, %a : f32, i32
math.fma %x, %x, %x : f32
complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
complex.create %x, %x : complex<f32>
complex.angle %z fastmath<contract> : complex<f32>
complex.powi %z, %a : complex<f32>, i32
complex.neq %z, %z : complex<f32>
complex.bitcast %z : complex<f32> to i64
ub.poison <#ub.poison> : i32
"""


def function(body):
    return f"func.func @f({ARGUMENTS}) {{\n{body}\nub.unreachable\n}}"


@pytest.mark.parametrize("generic", [False, True])
def test_prints_as_mlir_does(generic):
    theirs = run_tool("mlir-opt", function(VALID), *["--mlir-print-op-generic"] * generic)
    assert print_module(parse_module(function(VALID)), generic).strip() == theirs.strip()


def test_generic_form_reads_back():
    module = parse_module(function(VALID))
    assert print_module(parse_module(print_module(module, True))) == print_module(module)


@pytest.mark.parametrize("dialect", ["Arith", "Math", "Complex", "UB"])
def test_every_op_is_declared(dialect):
    header = LLVM_BIN.parent / f"include/mlir/Dialect/{dialect}/IR/{dialect}Ops.h.inc"
    with open(required(header)) as file:
        names = set(re.findall(rf'"({dialect.lower()}\.\w+)"', file.read()))
    assert set(op_names(dialect.lower())) == names


@pytest.mark.parametrize(
    ("op", "message"),
    [
        ("arith.addi %x, %x : f32", "must be a signless integer or index"),
        ("arith.addf %a, %a : i32", "must be a float"),
        ('"arith.addi"(%a, %i) : (i32, index) -> i32', "'rhs' must be 'i32'"),
        ("arith.constant 1 : ui8", "must be signless"),
        ('arith.constant "one" : i8', "must be an integer, a float"),
        ("arith.constant dense<[1, 2]> : vector<[2]xi8>", "with a splat"),
        ("arith.extsi %a : i32 to i32", "must be wider"),
        ("arith.extsi %i : index to i128", "must be a signless integer,"),
        ("arith.truncf %x : f32 to f64", "must be narrower"),
        ("arith.index_cast %a : i32 to i64", "exactly one must be 'index'"),
        ("arith.bitcast %a : i32 to f64", "widths differ"),
        ("arith.fptosi %v : vector<2xf32> to i32", "shapes differ"),
        ("arith.select %m, %x, %x : vector<2xi1>, f32", "condition of type 'i1'"),
        ("arith.addui_extended %a, %a : i32, vector<2xi1>", "of one shape"),
        ("arith.scaling_extf %x, %v : f32, vector<2xf32> to f64", "of one shape"),
        ("math.fpowi %v, %a : vector<2xf32>, i32", "of one shape"),
        ("complex.constant [1.0, 2.0] : complex<f32>", "no part of a 'complex<f32>'"),
        ("complex.bitcast %z : complex<f32> to i32", "widths differ"),
    ],
)
def test_rejects(op, message):
    with pytest.raises(SourceError, match=message):
        parse_module(function(op))
