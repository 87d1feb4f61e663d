"""What the folders of arith, math and complex answer. The expected values are MLIR 22's."""

import pytest

from rewritedbg.ir.definition import InPlace
from rewritedbg.ir.folding import fold
from rewritedbg.ir.graph import Value
from rewritedbg.ir.registry import DEFINITIONS
from rewritedbg.ir.text import parse_module

ARGUMENTS = "%a: i8, %b: i8, %p: i1, %x: f32, %h: f16, %z: complex<f32>, %t: tensor<?xi8>"


def describe(folded):
    if isinstance(folded, InPlace):
        return f"in place {describe(list(folded.operands))}"
    if isinstance(folded, list):
        return ", ".join(map(describe, folded))
    return folded.name if isinstance(folded, Value) else folded and folded.text


def last_folds_to(*lines):
    body = "\n".join(lines)
    module = parse_module(f"func.func @f({ARGUMENTS}) {{\n{body}\nreturn\n}}")
    op = list(module.op.walk())[-2]
    return describe(fold(op, DEFINITIONS[op.name]))


@pytest.mark.parametrize(
    ("name", "type", "literals", "expected"),
    [
        ("arith.addi", "i8", "127 1", "-128"),
        ("arith.muli", "index", "4294967296 4294967296", "0"),
        ("arith.divsi", "i8", "-7 2", "-3"),
        ("arith.divsi", "i8", "-128 -1", None),
        ("arith.divui", "i8", "-2 2", "127"),
        ("arith.divui", "i8", "3 0", None),
        ("arith.ceildivsi", "i8", "-7 2", "-3"),
        ("arith.ceildivsi", "i8", "-128 2", None),
        ("arith.floordivsi", "i8", "-7 2", "-4"),
        ("arith.remsi", "i8", "-7 2", "-1"),
        ("arith.shrsi", "i8", "-128 7", "-1"),
        ("arith.shli", "i8", "1 8", None),
        ("arith.minui", "i8", "-2 3", "3"),
        ("arith.addi", "vector<2xi8>", "dense<[1,2]> dense<3>", "dense<[4, 5]>"),
        ("arith.shli", "vector<2xi8>", "dense<1> dense<[9,1]>", "dense<[0, 2]>"),
        ("arith.addf", "f16", "2048.0 1.0", "2.048000e+03"),
        ("arith.addf", "f16", "2050.0 1.0", "2.052000e+03"),
        ("arith.mulf", "f16", "300.0 300.0", "0x7C00"),
        ("arith.subf", "f32", "0x7F800000 0x7F800000", "0x7FC00000"),
        ("arith.addf", "f32", "1.0 0xFF800001", "0xFFC00001"),
        ("arith.divf", "f32", "1.0 -0.0", "0xFF800000"),
        ("arith.remf", "f64", "-4.0 2.0", "-0.000000e+00"),
        ("arith.minimumf", "f32", "0.0 -0.0", "-0.000000e+00"),
        ("arith.maxnumf", "f32", "0x7FC00000 2.0", "2.000000e+00"),
        ("math.sqrt", "f32", "2.0", "1.41421354"),
        ("math.sqrt", "f16", "4.0", None),
        ("math.log", "f64", "-1.0", None),
        ("math.exp", "f64", "1000.0", "0x7FF0000000000000"),
        ("math.round", "f32", "2.5", "3.000000e+00"),
        ("math.roundeven", "f16", "2.5", "2.000000e+00"),
        ("math.ceil", "f32", "-0.5", "-0.000000e+00"),
        ("math.atan2", "f32", "0.0 0.0", "0x7FC00000"),
        ("math.ipowi", "i8", "-1 -3", "-1"),
        ("math.ipowi", "i8", "0 -1", None),
        ("math.ipowi", "i8", "3 5", "-13"),
        ("math.ctlz", "i8", "5", "5"),
        ("math.cttz", "i8", "0", "8"),
    ],
)
def test_arithmetic_on_constants(name, type, literals, expected):
    constants = {f"%c{at}": each for at, each in enumerate(literals.split())}
    lines = [f"{value} = arith.constant {each} : {type}" for value, each in constants.items()]
    folded = last_folds_to(*lines, f"%r = {name} {', '.join(constants)} : {type}")
    assert folded == (expected and f"{expected} : {type}")


@pytest.mark.parametrize(
    ("name", "constant", "target", "expected"),
    [
        ("extui", "-1 : i8", "i32", "255"),
        ("trunci", "384 : i32", "i8", "-128"),
        ("index_castui", "-1 : i8", "index", "255"),
        ("truncf", "0.5 : f64", "f16", "5.000000e-01"),
        ("truncf", "0.1 : f64", "f32", None),
        ("sitofp", "16777219 : i32", "f32", "0x4B800002"),
        ("fptoui", "-0.5 : f32", "i8", "0"),
        ("fptosi", "128.0 : f32", "i8", None),
        ("bitcast", "1.0 : f32", "i32", "1065353216"),
    ],
)
def test_casts_of_constants(name, constant, target, expected):
    cast = f"%r = arith.{name} %c : {constant.split()[-1]} to {target}"
    folded = last_folds_to(f"%c = arith.constant {constant}", cast)
    assert folded == (expected and f"{expected} : {target}")


@pytest.mark.parametrize(
    ("before", "op", "expected"),
    [
        ("arith.constant 0 : i8", "arith.addi %a, %v : i8", "%a"),
        ("arith.constant 0 : i8", "arith.addi %v, %a : i8", "in place %a, %v"),
        ("arith.constant 0 : i8", "arith.muli %a, %v : i8", "%v"),
        ("arith.constant 0 : i8", "arith.cmpi slt, %v, %a : i8", "in place %a, %v"),
        ("arith.constant 0 : i8", "arith.addui_extended %a, %v : i8, i1", "%a, false"),
        ("arith.constant 0.0 : f32", "arith.addf %x, %v : f32", None),
        ("arith.constant -0.0 : f32", "arith.addf %x, %v : f32", "%x"),
        ("arith.constant 0.0 : f32", "arith.mulf %x, %v : f32", None),
        ("arith.constant 0.0 : f32", "arith.mulf %x, %v fastmath<fast> : f32", "%v"),
        ("arith.constant 0x7FC00000 : f32", "arith.cmpf ult, %x, %v : f32", "true"),
        ("ub.poison : i8", "arith.subi %a, %v : i8", "#ub.poison"),
        ("ub.poison : i8", "arith.shli %a, %v : i8", None),
        ("ub.poison : i8", "arith.select %p, %v, %a : i8", "%a"),
        ("arith.subi %a, %b : i8", "arith.addi %b, %v : i8", "%a"),
        ("arith.xori %a, %b : i8", "arith.xori %a, %v : i8", "%b"),
        ("arith.andi %a, %b : i8", "arith.andi %a, %v : i8", "%v"),
        ("arith.andi %a, %b : i8", "arith.ori %v, %v : i8", "%v"),
        ("arith.muli %a, %b overflow<nsw> : i8", "arith.divsi %v, %b : i8", "%a"),
        ("arith.muli %a, %b overflow<nsw> : i8", "arith.divui %v, %b : i8", None),
        ("arith.addi %t, %t : tensor<?xi8>", "arith.subi %v, %v : tensor<?xi8>", None),
        ("arith.cmpi eq, %a, %b : i8", "arith.select %v, %a, %b : i8", "%b"),
        ("arith.extsi %a : i8 to i32", "arith.trunci %v : i32 to i8", "%a"),
        ("arith.extsi %a : i8 to i32", "arith.trunci %v : i32 to i4", "in place %a"),
        ("arith.extsi %a : i8 to i32", "arith.extui %v : i32 to i64", None),
        ("arith.extf %h : f16 to f32", "arith.truncf %v : f32 to f16", "%h"),
        ("arith.truncf %x : f32 to f16", "arith.extf %v : f16 to f32", None),
        ("complex.create %x, %x : complex<f32>", "complex.im %v : complex<f32>", "%x"),
        ("complex.conj %z : complex<f32>", "complex.conj %v : complex<f32>", "%z"),
    ],
)
def test_identities(before, op, expected):
    assert last_folds_to(f"%v = {before}", op) == expected
