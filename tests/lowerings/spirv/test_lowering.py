"""What the lowering emits, checked without MLIR."""

import pytest

from rewritedbg.ir.text import parse_type
from rewritedbg.lowerings.spirv import patterns
from rewritedbg.lowerings.spirv.converter import SPIRVTypeConverter
from tests.lowerings.spirv.comparing import PASS, function
from tests.running import lower
from tests.tools import SAMPLES


def body(text):
    return [line.strip() for line in lower(text, PASS).splitlines()[2:-3]]


@pytest.mark.parametrize(
    ("type", "client_api", "converted"),
    [
        ("ptr<f32, Workgroup>", "Vulkan", "ptr"),
        ("ptr<f32, Workgroup>", "OpenCL", "ptr<3>"),
        ("ptr<!spirv.matrix<2 x vector<2xf32>>, Input>", "OpenCL", "ptr<1>"),
        ("array<4 x vector<3xsi16>, stride=6>", "Unknown", "array<4 x vector<3xi16>>"),
        ("rtarray<ui8>", "Unknown", "array<0 x i8>"),
        ("struct<(i8, f64), Block>", "Unknown", "struct<packed (i8, f64)>"),
        ("struct<(i8 [0], vector<2xf32> [8])>", "Unknown", "struct<(i8, vector<2xf32>)>"),
        ("struct<n, (!spirv.ptr<!spirv.struct<n>, Uniform>)>", "Unknown", "struct<packed (ptr)>"),
    ],
)
def test_types(type, client_api, converted):
    converter = SPIRVTypeConverter(client_api)
    assert converter.convert(parse_type(f"!spirv.{type}")) is parse_type(f"!llvm.{converted}")


@pytest.mark.parametrize(
    ("op", "left", "right", "last"),
    [
        ("SDiv", -7, 2, "llvm.mlir.constant(-3 : i8) : i8"),
        ("SRem", -7, 2, "llvm.mlir.constant(-1 : i8) : i8"),
        ("SMod", -7, 2, "llvm.mlir.constant(1 : i8) : i8"),
        ("UDiv", -7, 2, "llvm.mlir.constant(124 : i8) : i8"),
        ("IMul", 100, 3, "llvm.mlir.constant(44 : i8) : i8"),
        ("ULessThan", -1, 2, "llvm.mlir.constant(false) : i1"),
        ("SDiv", -128, -1, "llvm.sdiv %0, %1 : i8"),
        ("UMod", 5, 0, "llvm.urem %0, %1 : i8"),
    ],
)
def test_constants_fold_unless_the_result_is_undefined(op, left, right, last):
    text = function(
        "",
        f"%a = spirv.Constant {left} : i8",
        f"%b = spirv.Constant {right} : i8",
        f"spirv.{op} %a, %b : i8",
    )
    assert body(text)[-1] == f"%2 = {last}"


def test_a_loop_becomes_plain_blocks():
    text = function(
        "%c: i1",
        "spirv.mlir.loop { spirv.Branch ^header",
        "^header: spirv.BranchConditional %c, ^body, ^merge",
        "^body: spirv.Branch ^header",
        "^merge: spirv.mlir.merge }",
    )
    assert " ".join(body(text)) == (
        "llvm.br ^bb1 ^bb1: llvm.cond_br %arg0, ^bb2, ^bb3 ^bb2: llvm.br ^bb1 "
        "^bb3: llvm.br ^bb4 ^bb4:"
    )


def test_bindings_and_execution_modes_become_names():
    lowered = lower((SAMPLES / "spirv/saxpy.mlir").read_text(), PASS)
    assert "llvm.mlir.addressof @blas_y_descriptor_set0_binding1" in lowered
    assert "constant @__spv__blas_saxpy_execution_mode_info_17" in lowered
    assert "spirv." not in lowered


def test_every_pattern_has_its_own_name_and_op():
    listed = patterns(SPIRVTypeConverter())
    assert len({each.name for each in listed}) == len({each.root for each in listed}) == len(listed)
