"""The lowering gives what mlir-opt gives, and fails where it fails."""

import random
from pathlib import Path

import pytest

from rewritedbg.lowerings.spirv import elementwise, groups
from tests.lowerings.spirv.comparing import PASS, function, outcomes
from tests.lowerings.spirv.programs import Function, random_type
from tests.running import assert_lowers_like_llvm
from tests.tools import SAMPLES, run_tool

KERNELS = sorted((Path(__file__).parent / "kernels").glob("*.mlir"))


@pytest.mark.parametrize("client_api", ["Unknown", "OpenCL"])
@pytest.mark.parametrize("path", KERNELS, ids=lambda path: path.stem)
def test_a_whole_gpu_kernel(path, client_api):
    text = path.read_text()
    to_spirv = f"--convert-gpu-to-spirv=use-64bit-index={str('Int64' in text).lower()}"
    flags = [to_spirv, "--spirv-lower-abi-attrs", "--spirv-update-vce", "--mlir-print-op-generic"]
    spirv = run_tool("mlir-opt", text, *flags)
    assert "spirv.mlir.loop" in spirv
    assert_lowers_like_llvm(spirv, f"{PASS}=client-api={client_api}")


def test_random_functions():
    assert_lowers_like_llvm("".join(Function(seed).text for seed in range(60)), PASS)


def test_every_row_of_the_tables():
    def use(name):
        if name.startswith("Convert"):
            return "%f : f32 to i32" if name[7] == "F" else "%i : i32 to f32"
        if name.startswith("Logical"):
            return "%c, %d : i1"
        is_float = name.startswith(("F", "GL.")) and name not in ("GL.SMax", "GL.SMin")
        is_unary = name in ("FNegate", "BitCount", "BitReverse") or (
            name.startswith("GL.") and not name.endswith(("Max", "Min"))
        )
        values, type = (["%f", "%g"], "f32") if is_float else (["%i", "%j"], "i32")
        return f"{', '.join(values[: 2 - is_unary])} : {type}"

    names = {*elementwise.DIRECT, *elementwise.INTEGER_PREDICATES, *elementwise.FLOAT_PREDICATES}
    lines = [f"spirv.{name} {use(name)}" for name in sorted(names - {"Select", "Undef"})]
    for name in groups.REDUCTIONS:
        kind = name.removeprefix("Group").removeprefix("NonUniform")[0]
        value, type = {"F": ("%f", "f32"), "L": ("%c", "i1")}.get(kind, ("%i", "i32"))
        result = f" -> {type}" * ("NonUniform" in name)
        lines.append(f"spirv.{name} <Subgroup> <InclusiveScan> {value} : {type}{result}")
    arguments = "%i: i32, %j: i32, %f: f32, %g: f32, %c: i1, %d: i1"
    assert_lowers_like_llvm(function(arguments, *lines), PASS)


NESTED = "!spirv.struct<(f32, !spirv.array<2 x !spirv.struct<(i8, vector<3xf32>)>>)>"
LOWERED = {
    "bound variables": """
        spirv.module @outer Logical GLSL450 {
          spirv.GlobalVariable @a bind(1, 2) {location = 3 : i32, x.y} : !spirv.ptr<f32, Input>
          spirv.GlobalVariable @half {binding = 1 : i32} : !spirv.ptr<si8, Private>
          spirv.func @f() "Inline|Pure" attributes {x.uses = [@a]} {
            %p = spirv.mlir.addressof @a : !spirv.ptr<f32, Input>
            %v = spirv.Load "Input" %p ["Nontemporal"] : f32
            %w = spirv.FNegate %v {x.near = {it = [@a, @half]}} : f32
            spirv.ControlBarrier <Workgroup>, <Device>, <Acquire|UniformMemory>
            spirv.INTEL.ControlBarrierWait <Subgroup> <Device> <None>
            spirv.ControlBarrier <Subgroup>, <Subgroup>, <None>
            spirv.Return
          }
          spirv.EntryPoint "GLCompute" @f, @a
          spirv.ExecutionMode @f "LocalSize", 1, 2, 3
          spirv.ExecutionMode @f "ContractionOff"
        }
        module @deeper {
          spirv.module Logical GLSL450 {
            spirv.GlobalVariable @a bind(1, 2) : !spirv.ptr<f32, UniformConstant>
          }
        }""",
    "signed and unsigned integers": function(
        "%s: si32, %u: ui8, %v: vector<2xsi16>, %w: vector<2xui8>",
        "%big = spirv.Constant 200 : ui8",
        "%mixed = spirv.Constant dense<[-1, 7]> : vector<2xsi16>",
        "%0 = spirv.IAdd %big, %u : ui8",
        "%1 = spirv.UDiv %big, %big : ui8",
        "%2 = spirv.IMul %mixed, %v : vector<2xsi16>",
        "%3 = spirv.ShiftLeftLogical %s, %u : si32, ui8",
        "%4 = spirv.ShiftRightLogical %v, %w : vector<2xsi16>, vector<2xui8>",
        "%5 = spirv.Bitcast %s : si32 to ui32",
        "%6 = spirv.ShiftRightArithmetic %s, %5 : si32, ui32",
        "%7 = spirv.SLessThan %big, %big : ui8",
        "%8 = spirv.Variable init(%mixed) : !spirv.ptr<vector<2xsi16>, Function>",
    ),
    "access chains": function(
        f"%p: !spirv.ptr<{NESTED}, Workgroup>, %i: ui64",
        "%one = spirv.Constant 1 : si32",
        f"%0 = spirv.AccessChain %p[%one, %i, %one, %i] : !spirv.ptr<{NESTED}, Workgroup>,"
        " si32, ui64, si32, ui64 -> !spirv.ptr<f32, Workgroup>",
        "%1 = spirv.Bitcast %0 : !spirv.ptr<f32, Workgroup> to !spirv.ptr<i32, Workgroup>",
        '%2 = spirv.Load "Workgroup" %1 ["Aligned", 16] : i32',
        'spirv.Store "Workgroup" %1, %2 ["Volatile"] : i32',
    ),
    "composites": function(
        f"%s: {NESTED}, %v: vector<3xf32>, %w: vector<2xf32>",
        "%0 = spirv.CompositeInsert %v, %s[1 : i32, 0 : i32, 1 : i32]"
        f" : vector<3xf32> into {NESTED}",
        f"%1 = spirv.CompositeExtract %0[1 : i32, 0 : i32, 1 : i32] : {NESTED}",
        f"%2 = spirv.CompositeExtract %0[1 : i32, 1 : i32] : {NESTED}",
        "%3 = spirv.VectorShuffle [4 : i32, 0xffffffff : i32, 0 : i32] %1, %w"
        " : vector<3xf32>, vector<2xf32> -> vector<3xf32>",
        "%4 = spirv.VectorShuffle [5 : i32, -1 : i32] %3, %v"
        " : vector<3xf32>, vector<3xf32> -> vector<2xf32>",
        "%5 = spirv.GL.InverseSqrt %4 : vector<2xf32>",
        "%6 = spirv.GL.Tanh %5 : vector<2xf32> {dropped}",
        f"%7 = spirv.Undef {{kept}} : {NESTED}",
    ),
    "ops with no pattern that fold away": function(
        "%x: i32",
        *(f"%c{n} = spirv.Constant {number} : i32" for n, number in enumerate((1, -7, 3))),
        "%0 = spirv.SMod %x, %c0 : i32",
        "%1 = spirv.SMod %c1, %c2 : i32",
        "%2 = spirv.SMod %c2, %c1 : i32",
        "%3 = spirv.SNegate %c1 : i32",
    ),
    "a chain of bitcasts": function(
        "%x: i64",
        "%0 = spirv.Bitcast %x : i64 to f64",
        "%1 = spirv.Bitcast %0 : f64 to vector<2xf32>",
        "%2 = spirv.Bitcast %1 : vector<2xf32> to i64",
        "%3 = spirv.IAdd %2, %x : i64",
    ),
    "bit fields": function(
        "%v: vector<3xi16>, %small: i8, %large: i64",
        "%0 = spirv.BitFieldInsert %v, %v, %small, %large : vector<3xi16>, i8, i64",
        "%1 = spirv.BitFieldUExtract %0, %large, %small : vector<3xi16>, i64, i8",
    ),
    "a clustered reduction": function(
        "%h: f16, %b: i8",
        "%four = spirv.Constant 4 : ui32",
        "%0 = spirv.GroupNonUniformFMax <Subgroup> <ClusteredReduce> %h cluster_size(%four)"
        " : f16, ui32 -> f16",
        "%1 = spirv.GroupSMin <Workgroup> <ExclusiveScan> %b : i8",
    ),
    "builtin types in a signature": function("%i: index, %m: memref<2x?xf32>, %z: complex<f32>"),
    "ops among those of other dialects": """
        func.func @f(%s: si32, %p: !spirv.ptr<f32, Function>, %x: i32) -> (si32, i32) {
          %zero = arith.constant 0 : i32
          %0 = spirv.IMul %s, %s : si32
          %1 = spirv.Load "Function" %p : f32
          %2 = spirv.IAdd %zero, %x : i32
          %3 = spirv.ISub %zero, %zero : i32
          %4 = arith.addi %2, %zero : i32
          return %0, %4 : si32, i32
        }""",
    "calls and block arguments": """
        spirv.func @f(%a: si32, %c: i1) -> si32 "Const" {
          %r = spirv.FunctionCall @f(%a, %c) {x.note} : (si32, i1) -> si32
          spirv.Branch ^next(%r : si32)
        ^next(%x: si32):
          spirv.ReturnValue %x : si32
        }""",
    "a selection with weights, and one that does nothing": function(
        "%c: i1, %x: i32",
        "spirv.mlir.selection { spirv.BranchConditional %c [3, 1], ^a(%x : i32), ^merge",
        "^a(%y: i32): spirv.Return",
        "^merge: spirv.mlir.merge }",
        "spirv.mlir.selection { %z = spirv.GL.SAbs %x : i32",
        "spirv.Branch ^merge",
        "^merge: spirv.mlir.merge }",
        "spirv.mlir.loop {}",
    ),
}


@pytest.mark.parametrize("client_api", ["Unknown", "OpenCL"])
@pytest.mark.parametrize("name", LOWERED)
def test_a_hard_case(name, client_api):
    assert_lowers_like_llvm(LOWERED[name], f"{PASS}=client-api={client_api}")


def test_random_types():
    generator, results = random.Random(5), []
    for type in dict.fromkeys(random_type(generator) for _ in range(40)):
        ours, theirs = outcomes(f"spirv.GlobalVariable @g : !spirv.ptr<{type}, Private>")
        assert ours == theirs, type
        results.append(ours)
    assert any(results) and not all(results)


@pytest.mark.parametrize("path", sorted((SAMPLES / "spirv").glob("*.mlir")), ids=lambda p: p.stem)
def test_a_sample(path):
    ours, theirs = outcomes(path.read_text())
    assert ours == theirs
