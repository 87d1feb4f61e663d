"""What the lowering refuses, and the reasons that it gives."""

import re

import pytest

from rewritedbg.conversion import ConversionFailed, Hook, Unconvertible
from rewritedbg.ir.text import parse_module, parse_type
from rewritedbg.lowerings.flags import parse_flags
from rewritedbg.lowerings.pipeline import run_pipeline
from rewritedbg.lowerings.spirv.converter import SPIRVTypeConverter
from tests.lowerings.spirv.comparing import PASS, function, outcomes
from tests.running import lower

TYPES = {
    "struct<(f32 [0], i32 [16])>": "member #1, 'i32', is at offset 16 instead of 4",
    "struct<(f32 [0], vector<3xf32> [4])>": "is at offset 4 instead of 16",
    "struct<(f32 [0, NonWritable])>": "decorated with NonWritable",
    "struct<(f32 [0]), Block>": "no decoration, such as Block",
    "struct<named, (f32 [0])>": "a struct with a name",
    "struct<(!spirv.array<2 x f32> [0])>": "would have stride=4",
    "struct<(!spirv.rtarray<f32> [0])>": "would have stride=4",
    "struct<(!spirv.struct<(f32)> [0])>": "would have offsets too",
    "struct<(!spirv.ptr<f32, Private> [0])>": "knows no layout",
    "rtarray<f32, stride=4>": "only without a stride",
    "array<2 x f32, stride=16>": "its stride is 16 bytes",
    "array<2 x !spirv.array<2 x f32, stride=4>, stride=8>": "to be 16",
    "array<2 x !spirv.struct<(f32)>, stride=4>": "has no size",
    "array<2 x !spirv.rtarray<f32, stride=4>>": "has no LLVM type",
    "matrix<2 x vector<2xf32>>": "matrices",
}

POINTER = "%p: !spirv.ptr<f32, Function>"
PAIRS = "!spirv.array<2 x vector<2xf32>>"
MERGE = "^a: spirv.Branch ^merge\n^merge: spirv.mlir.merge }"
LOOP = "spirv.Branch ^h\n^h: spirv.BranchConditional %c, ^b, ^m\n^b: spirv.Branch ^h\n^m:"
DECLINED = {
    "storage class Workgroup": "spirv.GlobalVariable @g : !spirv.ptr<f32, Workgroup>",
    "with an initializer": "spirv.GlobalVariable @a : !spirv.ptr<i32, Private>"
    "\nspirv.GlobalVariable @b initializer(@a) : !spirv.ptr<i32, Private>",
    "only scalar and vector constants": function(
        "", "spirv.Constant [1 : i32] : !spirv.array<1 x i32>"
    ),
    "access 'Volatile|Aligned'": function(
        POINTER, 'spirv.Load "Function" %p ["Aligned|Volatile", 4] : f32'
    ),
    "wider than the base": function("%a: i8, %b: i32", "spirv.ShiftLeftLogical %a, %b : i8, i32"),
    "reduction of scalars": function(
        "%v: vector<2xf32>", "spirv.GroupFAdd <Subgroup> <Reduce> %v : vector<2xf32>"
    ),
    "lead into a vector": function(
        f"%a: {PAIRS}", f"spirv.CompositeExtract %a[0 : i32, 1 : i32] : {PAIRS}"
    ),
    "cannot go": function(
        f"%a: {PAIRS}, %f: f32",
        f"spirv.CompositeInsert %f, %a[0 : i32, 1 : i32] : f32 into {PAIRS}",
    ),
    "control(Unroll)": function(
        "%c: i1", f"spirv.mlir.loop control(Unroll) {{ {LOOP} spirv.mlir.merge }}"
    ),
    "with results": function(
        "%c: i1", f"spirv.mlir.loop -> i1 {{ {LOOP} spirv.mlir.merge %c : i1 }}"
    ),
    "control(Flatten)": function("", "spirv.mlir.selection control(Flatten) {}"),
    "ends in 'spirv.Switch'": function(
        "%i: i32", "spirv.mlir.selection { spirv.Switch %i : i32, [default: ^merge, 1: ^a]", MERGE
    ),
    "holds 'spirv.LogicalNot'": function(
        "%c: i1",
        "spirv.mlir.selection { %n = spirv.LogicalNot %c : i1",
        "spirv.BranchConditional %n, ^a, ^merge",
        MERGE,
    ),
    "argument #0": function("%m: !spirv.matrix<2 x vector<2xf32>>"),
}

INVALID = {
    "llvm.icmp": function("%a: si32, %b: si32", "spirv.SLessThan %a, %b : si32"),
    "llvm.xor": function("%a: ui32", "spirv.Not %a : ui32"),
    "llvm.lshr": function(
        "%a: ui32, %n: i32", "spirv.BitFieldUExtract %a, %n, %n : ui32, i32, i32"
    ),
    "llvm.zext": function("%a: i32, %n: ui8", "spirv.BitFieldSExtract %a, %n, %n : i32, ui8, ui8"),
    "llvm.call": function("%a: si32", "spirv.GroupSMin <Subgroup> <Reduce> %a : si32"),
    "llvm.cond_br": function(
        "%c: i1, %a: si32",
        "spirv.BranchConditional %c, ^a(%a : si32), ^a(%a : si32)\n^a(%x: si32):",
    ),
    "spirv.mlir.merge": function(
        "%c: i1",
        "spirv.mlir.selection { spirv.BranchConditional %c, ^a, ^a",
        "^a: spirv.Return\n^unreachable: spirv.mlir.merge }",
    ),
}


class Reasons(Hook):
    def __init__(self):
        self.given = []

    def step_ended(self, step):
        if step.kind == "pattern" and step.outcome == "declined":
            self.given.append(step.reason)


@pytest.mark.parametrize("type", TYPES)
def test_a_type_is_refused_with_its_reason(type):
    answer = SPIRVTypeConverter().answer(parse_type(f"!spirv.{type}"))
    assert isinstance(answer, Unconvertible)
    assert TYPES[type] in answer.reason


@pytest.mark.parametrize("reason", DECLINED)
def test_a_pattern_declines_with_its_reason(reason):
    reasons = Reasons()
    with pytest.raises(ConversionFailed, match="failed to legalize operation 'spirv"):
        run_pipeline(parse_module(DECLINED[reason]).op, parse_flags([PASS]), reasons)
    assert len(reasons.given) == 1
    assert reason in reasons.given[0]


@pytest.mark.parametrize("op", INVALID)
def test_what_mlir_lowers_to_invalid_ir_does_not_verify(op):
    with pytest.raises(ConversionFailed, match=re.escape(f"'{op}' op")):
        lower(INVALID[op], PASS)


def test_mlir_opt_refuses_all_of_these_too():
    variables = [f"spirv.GlobalVariable @g : !spirv.ptr<!spirv.{type}, Private>" for type in TYPES]
    for text in [*variables, *DECLINED.values(), *INVALID.values()]:
        assert outcomes(text) == (None, None), text
