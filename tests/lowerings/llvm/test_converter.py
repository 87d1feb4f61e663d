import pytest

from rewritedbg.conversion import Unconvertible
from rewritedbg.ir.text import parse_type
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter
from tests.running import assert_lowers_like_llvm
from tests.tools import run_tool

CONVERTED = {
    "index": "i64",
    "si8": "i8",
    "f8E5M2": "i8",
    "f4E2M1FN": "i4",
    "complex<ui8>": "!llvm.struct<(i8, i8)>",
    "vector<f32>": "vector<1xf32>",
    "vector<2x3x[4]xindex>": "!llvm.array<2 x array<3 x vector<[4]xi64>>>",
    "memref<f32, 3>": "!llvm.struct<(ptr<3>, ptr<3>, i64)>",
    "memref<2xf32, strided<[3], offset: 5>>": (
        "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>"
    ),
    "memref<?xmemref<f32>>": "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>",
    "memref<*xf32, 3>": "!llvm.struct<(i64, ptr)>",
    "(tensor<f32>) -> ()": "!llvm.ptr",
    "!llvm.struct<packed (index)>": "!llvm.struct<packed (i64)>",
    '!llvm.struct<"kept", (i8)>': '!llvm.struct<"kept", (i8)>',
    '!llvm.struct<"list", (index, array<2 x struct<"list">>)>': (
        '!llvm.struct<"_Converted.list", (i64, array<2 x struct<"_Converted.list">>)>'
    ),
}
REFUSED = {
    "tf32": "no such float",
    "tuple<i32>": "no rule",
    "tensor<2xf32>": "bufferize",
    "vector<[2]x4xf32>": "only the last dimension",
    "memref<2xtf32>": "element type 'tf32'",
    'memref<2xf32, "shared">': 'memory space "shared"',
    "memref<2x2xf32, affine_map<(i, j) -> (j, i)>>": "is not strided",
}


@pytest.mark.parametrize(("source", "expected"), CONVERTED.items())
def test_what_a_type_becomes(source, expected):
    assert LLVMTypeConverter().convert(parse_type(source)) is parse_type(expected)


@pytest.mark.parametrize(("source", "reason"), REFUSED.items())
def test_a_refusal_says_why(source, reason):
    answer = LLVMTypeConverter().answer(parse_type(source))
    assert isinstance(answer, Unconvertible)
    assert reason in answer.reason


def test_a_refusal_names_the_innermost_type():
    answer = LLVMTypeConverter().answer(parse_type("memref<2xvector<2xtf32>>"))
    assert answer.inner[1].inner[0].text == "tf32"


def test_the_index_width_reaches_into_descriptors():
    converted = LLVMTypeConverter(index_bitwidth=16).convert(parse_type("memref<*xindex>"))
    assert converted.text == "!llvm.struct<(i16, ptr)>"


@pytest.mark.parametrize(
    "flag",
    [
        "--convert-func-to-llvm",
        "--convert-func-to-llvm=index-bitwidth=32",
        "--convert-func-to-llvm=use-bare-ptr-memref-call-conv",
    ],
)
def test_every_type_crosses_calls_as_in_llvm(flag):
    text = "".join(
        f"""
        func.func @f{number}(%a: {type}) -> ({type}, {type}) {{
          "test.use"(%a) : ({type}) -> ()
          %b = "test.make"() : () -> ({type})
          %c:2 = call @f{number}(%b) : ({type}) -> ({type}, {type})
          %f = constant @f{number} : ({type}) -> ({type}, {type})
          %d:2 = call_indirect %f(%c#0) : ({type}) -> ({type}, {type})
          return %c#1, %d#1 : {type}, {type}
        }}"""
        for number, type in enumerate(CONVERTED)
        if "bare" not in flag or not type.startswith(("memref<*", "memref<?"))
    )
    assert_lowers_like_llvm(text, flag)


@pytest.mark.parametrize("type", REFUSED)
def test_llvm_refuses_them_too(type):
    text = f"func.func private @f({type})"
    assert "func.func" in run_tool("mlir-opt", text, "--convert-func-to-llvm")
