# ruff: noqa: E501
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rewritedbg.errors import SourceError
from rewritedbg.ir.attributes import FloatAttr, IntegerAttr, StringAttr
from rewritedbg.ir.floats import FORMATS
from rewritedbg.ir.text import parse_attribute, parse_module, parse_type
from rewritedbg.ir.types import F16, F32, I8, FloatType, IntegerType, MemRefType, OpaqueType
from tests.tools import normalized

# What is written, and its one spelling.
SPELLINGS = {
    "memref< 4 x ? x f32 , affine_map<(i, j) -> (i, j)>, 0>": "memref<4x?xf32>",
    "memref<0x2xi8, strided<[?, -1], offset: ?>, 3 : i64>": "memref<0x2xi8, strided<[?, -1], offset: ?>, 3>",
    "memref<*xf32, #gpu.address_space<workgroup>>": None,
    'tensor<?xcomplex<f16>, "enc">': None,
    "vector<2x[4]xbf16>": None,
    "tuple<>": None,
    "(i1, (si8) -> ui8) -> (() -> ())": None,
    '!x.y<"a>b", (i1) -> i2, <<>>>': None,
    "255 : i8": "-1 : i8",
    "255 : ui8": None,
    "0x10": "16 : i64",
    "1 : i1": "true",
    "0.1 : f32": "1.000000e-01 : f32",
    "0.33333334 : f32": "0.333333343 : f32",
    "3.4028235e38 : f32": "3.40282347E+38 : f32",
    "0x7FC00001 : f32": None,
    "16777216.0 : f32": "0x4B800000 : f32",
    "-0.0": "-0.000000e+00 : f64",
    '"café\\n\\22"': '"caf\\C3\\A9\\0A\\22"',
    '{b, "a b" = [1, 2.5, unit], a = @x::@"y z"}': '{a = @x::@"y z", "a b" = [1, 2.500000e+00, unit], b}',
    "array<i1: true, false>": None,
    "array<f32: 1.5>": "array<f32: 1.500000e+00>",
    "array<i64>": None,
    "#arith<overflow <nsw>>": "#arith.overflow<nsw>",
    "dense<[[1, 2], // two rows\n [3, 4]]> : tensor<2x2xi8>": "dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>",
    'dense<[1, // a > "b\n 2]> : tensor<2xi8>': "dense<[1, 2]> : tensor<2xi8>",
    "dense<[[], []]> : tensor<2x0xi8>": None,
    "affine_map<(i)[n] -> ((i + n) floordiv 2, i mod 3)>": "affine_map<(d0)[s0] -> ((d0 + s0) floordiv 2, d0 mod 3)>",
    "memref<4x2xf32, affine_map<(i, j) -> (i * 1, j + 0)>>": "memref<4x2xf32>",
    "memref<4xf32, affine_map<(i) -> ((i * 2 + 1) floordiv 2)>>": "memref<4xf32>",
    "memref<4x2xf32, affine_map<(d0, d1) -> (d0 + d1 - d1, d1)>>": None,
    "affine_map<(d0, d1) -> ((d0 - d0) * d1)>": "affine_map<(d0, d1) -> (0)>",
    "#x.y<affine_set<(d0) : (d0>=0)>> : i8": None,
    'loc(callsite("f"("a.c":1:2) at fused["b.c":3:4, "c.c":5:6]))': None,
}  # fmt: skip


@pytest.mark.parametrize("written", SPELLINGS)
def test_equal_things_are_one_object_with_one_spelling(written):
    spelled = SPELLINGS[written] or written
    assert parse_attribute(written).text == spelled
    assert parse_attribute(written) is parse_attribute(spelled)


@pytest.mark.parametrize(
    ("one", "other", "are_same"),
    [
        ('!gpu.mma_matrix<16x16xf16,"AOp">', '!gpu.mma_matrix<16 x 16 x f16, "AOp">', True),
        ("memref<f32, #gpu<address_space< private >>>", "memref<f32, #gpu.address_space<private>>", True),
        ("!async<token>", "!async.token", True),
        ("!llvm< struct<(i32)> >", "!llvm.struct<(i32)>", True),
        ("!emitc.ptr<\n i32 // pointee\n>", "!emitc.ptr<i32>", True),
        ('!emitc.opaque<"a b">', '!emitc.opaque<"ab">', False),
        ("!toy.pair<a,b>", "!toy.pair<a, b>", False),
    ],
)  # fmt: skip
def test_spellings_of_a_dialect_type_are_one_type_where_they_are_in_mlir(one, other, are_same):
    text = f'%0:2 = "x.op"() : () -> ({one}, {other})'
    for each in (text, normalized(text)):
        (op,) = parse_module(each).op.children()
        assert (op.results[0].type is op.results[1].type) == are_same


def test_mlir_reads_our_spelling_as_it_reads_the_original():
    def module(texts):
        usable = (each for each in texts if "affine_set" not in each)
        return "".join(f'"x.op"() {{a = {each}}} : () -> ()\n' for each in usable)

    ours = [parse_attribute(each).text for each in SPELLINGS]
    assert normalized(module(ours)) == normalized(module(SPELLINGS))


@pytest.mark.parametrize(
    ("written", "column", "message"),
    [
        ("256 : i8", 1, "out of range"),
        ("[1, 2 : f32]", 5, "needs a decimal point"),
        ("1.5 : i32", 1, "not a value of type 'i32'"),
        ("memref<4xf33>", 10, "unknown type 'f33'"),
        ("memref<4x>", 10, "expected a type, found '>'"),
        ("memref<4xf32", 7, "never closed"),
        ("vector<?xf32>", 1, "must be constants"),
        ("{a = 1, a = 2}", 9, "duplicate key 'a'"),
        ("affine_map<(i, j) -> (i * j)>", 25, "multiplies two dimensions"),
        ("affine_map<(i, j) -> ((i mod 2) * -j)>", 33, "multiplies two dimensions"),
        ("affine_map<(i)[n] -> (n floordiv (i + 1))>", 25, "divides by a dimension"),
        ("affine_map<() -> (-9223372036854775808)>", 20, "too large for an index"),
        ("affine_map<(i) -> (j)>", 20, "undeclared identifier 'j'"),
        ("dense<[1, 2]> : tensor<3xi8>", 1, "has 2 elements"),
        ("dense<[1, x]> : tensor<2xi8>", 1, "'x' is not"),
        ("dense<1> : tensor<2xf32>", 1, "needs a decimal point"),
        ("dense<[1, 2, 3, 4]> : tensor<2x2xi8>", 1, "do not have the shape"),
        ("dense<[[1, 2, 3], [4]]> : tensor<2x2xi8>", 1, "do not have the shape"),
        ("dense<[[]]> : tensor<4000000000x0xi8>", 1, "do not have the shape"),
        ("dense<[1]> : tensor<0xi8>", 1, "has elements, but"),
        ("dense<> : tensor<2xi8>", 1, "has no elements"),
        ("dense<1, 2> : tensor<2xi8>", 1, "square brackets"),
        ("dense<[1 2]> : tensor<1xi8>", 1, "'1 2' is not a number"),
        ("dense<[1, ]> : tensor<2xi8>", 1, "'' is not a number"),
        ('dense<"0xZZZZ"> : tensor<2xi8>', 1, "must be hexadecimal"),
        ("dense<true> : tensor<2xi8>", 1, "not a value of type 'i8'"),
        ("affine_map<(i, i) -> (i)>", 16, "redefinition of identifier 'i'"),
        ("memref<2xf32, 1, 2>", 1, "one memory space"),
        ("memref<2xtensor<f32>>", 1, "cannot have 'tensor<f32>' as its element"),
        ("tensor<2xmemref<f32>>", 1, "cannot have 'memref<f32>'"),
        ("vector<2xvector<2xf32>>", 1, "cannot have 'vector<2xf32>'"),
        ("complex<index>", 1, "cannot have 'index'"),
        ("[#nowhere]", 2, "undefined alias '#nowhere'"),
        ('"\\q"', 1, "unknown escape"),
    ],
)
def test_a_mistake_is_named_with_its_place(written, column, message):
    with pytest.raises(SourceError, match=message) as error:
        parse_attribute(written)
    assert error.value.column == column


@pytest.mark.parametrize(
    "number", ["255 : i8", "-3", "007 : index", "1. : f32", "-2.5e-3", "1 : i1"]
)
def test_a_number_is_the_same_alone_and_in_a_list(number):
    assert parse_attribute(f"[{number}]").elements == (parse_attribute(number),)


def test_a_number_in_custom_syntax_must_fit_its_type():
    op = "%0 = memref.assume_alignment %m, 4294967312 : memref<f32>"
    with pytest.raises(SourceError, match="out of range for type 'i32'"):
        parse_module(f"func.func @f(%m: memref<f32>) {{ {op} return }}")


def test_interned_objects_cannot_be_changed():
    assert MemRefType((4,), F32) is parse_type("memref<4xf32>")
    with pytest.raises(AttributeError):
        IntegerType(8).width = 9


def test_a_part_kept_as_text_never_stands_in_for_a_parsed_one():
    assert MemRefType((41,), OpaqueType("f32")).text == "memref<41xf32>"
    assert parse_type("memref<41xf32>").element is F32


def test_dense_elements_are_read_from_lists_splats_and_bytes():
    numbers = tuple(IntegerAttr(each, I8) for each in (1, -1))
    for body in ("[1, -1]", '"0x01FF"'):
        assert parse_attribute(f"dense<{body}> : vector<2xi8>").elements == numbers
    assert parse_attribute("dense<[1, 1]> : vector<2xi8>").splat_value is numbers[0]


@given(st.floats(allow_nan=False, min_value=-65000, max_value=65000))
def test_rounding_agrees_with_the_c_library(value):
    assert FloatAttr.of(value, F32).value == struct.unpack("f", struct.pack("f", value))[0]
    assert FloatAttr.of(value, F16).value == struct.unpack("e", struct.pack("e", value))[0]


@pytest.mark.parametrize("name", [name for name, each in FORMATS.items() if each.width <= 8])
def test_every_small_float_is_spelled_so_that_mlir_reads_the_same_bits(name):
    values = [FloatAttr(bits, FloatType(name)) for bits in range(1 << FORMATS[name].width)]
    assert [parse_attribute(each.text) for each in values] == values
    spelled = ", ".join(each.text for each in values)
    in_hex = ", ".join(f"0x{each.bits:X} : {name}" for each in values)
    op = '"x.op"() {{a = [{}]}} : () -> ()'
    assert normalized(op.format(spelled)) == normalized(op.format(in_hex))


@given(st.binary())
def test_any_bytes_survive_as_a_string(data):
    string = StringAttr(data.decode("utf-8", "surrogateescape"))
    assert string.text.isascii() and parse_attribute(string.text) is string
