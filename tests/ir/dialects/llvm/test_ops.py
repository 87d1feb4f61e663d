import re
from pathlib import Path

import pytest

from rewritedbg.errors import SourceError
from rewritedbg.ir.text import parse_module, print_module
from tests.tools import normalized, run_tool

EVERY_OP = (Path(__file__).parent / "every_op.mlir").read_text()


def without_comments(text):
    return re.sub(r" *(//.*)?$", "", text, flags=re.MULTILINE).strip()


def in_function(line):
    arguments = "%i: i32, %x: f32, %p: !llvm.ptr, %n: index, %s: !llvm.struct<(i32, f32)>"
    return f"llvm.func @callee(i32, ...)\nfunc.func @f({arguments}) {{\n{line}\nreturn\n}}"


def test_custom_syntax_prints_as_it_was_read():
    assert print_module(parse_module(EVERY_OP)) == EVERY_OP


def test_generic_form_loses_nothing():
    generic = print_module(parse_module(EVERY_OP), generic=True)
    assert print_module(parse_module(generic)) == EVERY_OP


def test_custom_syntax_is_mlirs():
    assert without_comments(normalized(EVERY_OP)) == EVERY_OP.strip()


def test_properties_and_defaults_are_mlirs():
    theirs = run_tool("mlir-opt", EVERY_OP, "--mlir-print-op-generic")
    ours = print_module(parse_module(EVERY_OP), generic=True)
    assert re.findall("<{.*}>", ours) == re.findall("<{.*}>", theirs)


def test_an_attribute_named_like_a_native_property_stays_an_attribute():
    line = "%0 = llvm.add %i, %i {overflowFlags = #llvm.overflow<nsw>} : i32"
    generic = print_module(parse_module(in_function(line)), generic=True)
    assert "<{overflowFlags = 0 : i32}> {overflowFlags = #llvm.overflow<nsw>}" in generic


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%0 = llvm.add %n, %n : index", "must be a signless integer"),
        ("%0 = llvm.add %i, %i overflow<nws> : i32", "'nws' is not one of"),
        ("%0 = llvm.sext %i : i32 to i8", "cannot extend 'i32' to 'i8'"),
        ("%0 = llvm.zext %i : i32 to vector<1xi64>", "cannot extend"),
        (
            "%0 = llvm.mlir.undef : !llvm.struct<(index, i8)>"
            " %1 = llvm.extractvalue %0[1] : !llvm.struct<(index, i8)>",
            "expected a type that LLVM has",
        ),
        ("%0 = llvm.bitcast %p : !llvm.ptr to i64", "only cast pointers from and to pointers"),
        ("%0 = llvm.mlir.constant(1.0 : f64) : f32", "cannot have the type 'f32'"),
        ('%0 = llvm.mlir.constant("abc") : !llvm.array<2 x i8>', "cannot have the type"),
        ("%0 = llvm.extractvalue %s[2] : !llvm.struct<(i32, f32)>", "[2] is out of bounds"),
        (
            "%0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>",
            "expected index 1 to be the number of a field",
        ),
        ("%0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, i8", "cannot be indexed"),
        ("%0 = llvm.cmpxchg %p, %x, %x acq_rel monotonic : !llvm.ptr, f32", "a signless integer"),
        ("%0 = llvm.atomicrmw fadd %p, %i acq_rel : !llvm.ptr, i32", "needs a float"),
        ("llvm.call @callee(%i) : (i32) -> ()", "needs 'vararg("),
        ("llvm.call @calee(%i) : (i32) -> ()", "not defined"),
        ("%0 = llvm.mlir.addressof @f : !llvm.ptr", "not to a 'func.func'"),
    ],
)
def test_a_mistake_is_named_with_its_line(line, message):
    with pytest.raises(SourceError, match=re.escape(message)) as raised:
        parse_module(in_function(line))
    assert raised.value.line == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("llvm.func @f(index)", "cannot take or give 'index'"),
        ("llvm.func @f() -> (i32, i32)", "one result at most"),
        ("llvm.func internal @f()", "has no body"),
        ("llvm.func @f() -> i32 { llvm.return }", "has 0 operands"),
        ("llvm.mlir.global @g() : i8 { llvm.return }", "does not return one 'i8'"),
    ],
)
def test_a_bad_symbol_is_refused(text, message):
    with pytest.raises(SourceError, match=re.escape(message)):
        parse_module(text)
