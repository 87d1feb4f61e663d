import pytest

from rewritedbg.errors import SourceError
from rewritedbg.ir.dialects.llvm.types import PTR, ArrayType, StructType, is_compatible, member_type
from rewritedbg.ir.text import parse_type
from rewritedbg.ir.types import I64


def test_nested_types_may_have_their_prefix_but_print_without():
    type = parse_type("!llvm.struct<(!llvm.ptr<0>, !llvm.array<2xi64>)>")
    assert type is StructType((PTR, ArrayType(I64, 2)))
    assert type.text == "!llvm.struct<(ptr, array<2 x i64>)>"


def test_a_member_of_a_recursive_struct_stands_on_its_own():
    outer = parse_type('!llvm.struct<"a", (struct<"b", (i8, struct<"a">)>)>')
    assert member_type(outer, [0]).text == '!llvm.struct<"b", (i8, struct<"a", (struct<"b">)>)>'
    assert member_type(outer, [0, 1]) is outer


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("vector<[4]xf32>", True),
        ("!llvm.func<void (ptr, ...)>", True),
        ("!llvm.token", True),
        ("vector<2x2xf32>", False),
        ("si32", False),
        ("tf32", False),
        ("!llvm.array<2 x struct<(index)>>", False),
    ],
)
def test_compatibility_looks_inside(text, expected):
    assert is_compatible(parse_type(text)) is expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!llvm.ptr<f32>", "a pointer has no element type"),
        ("!llvm.array<4, i8>", "expected 'x'"),
        ("!llvm.array<-1 x i8>", "negative size"),
        ("!llvm.func<void (..., i8)>", "must come last"),
        ("!llvm.struct<i8>", "expected '[(]'"),
    ],
)
def test_a_malformed_type_is_refused(text, message):
    with pytest.raises(SourceError, match=message):
        parse_type(text)
