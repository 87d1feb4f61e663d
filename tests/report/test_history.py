import json

import pytest

from tests.tools import SAMPLES, compiler, llvm_tool

DOT = [SAMPLES / "dot.mlir", "--convert-scf-to-cf", "--convert-to-llvm"]
CLONED = """func.func private @square(%x: f32) -> f32 {
  %m = arith.mulf %x, %x : f32
  return %m : f32
}
func.func @main(%a: f32, %buffer: memref<4xf32>) -> f32 {
  %p = call @square(%a) : (f32) -> f32
  %q = call @square(%p) : (f32) -> f32
  affine.for %i = 0 to 2 {
    %w = math.exp %q : f32
    affine.store %w, %buffer[%i] : memref<4xf32>
  }
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %s = math.sin %q : f32
    memref.store %s, %buffer[%tx] : memref<4xf32>
    gpu.terminator
  }
  return %q : f32
}
"""
CLONING = (
    "--pass-pipeline=builtin.module(inline,func.func(affine-loop-unroll{unroll-factor=-1}),"
    "gpu-kernel-outlining,convert-math-to-llvm,convert-arith-to-llvm)"
)
MATMUL = """!T = tensor<8x8xf32>
func.func @f(%a: !T, %b: !T, %c: !T) -> !T {
  %m = linalg.matmul {my.tag = "hot"} ins(%a, %b : !T, !T) outs(%c : !T) -> !T
  return %m : !T
}
!H = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !H) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!H) -> !H
    %t, %loop = transform.structured.tile_using_for %m tile_sizes [4] : (!H) -> (!H, !H)
    %f = transform.structured.match ops{["func.func"]} in %root : (!H) -> !H
    %v = transform.structured.vectorize_children_and_apply_patterns %f : (!H) -> !H
    transform.yield
  }
}
"""
VECTORIZING = [
    "--transform-interpreter",
    "--canonicalize",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--cse",
    "--convert-vector-to-llvm",
]
ADD = """func.func @f(%x: f32) -> f32 {
  %r = "toy.add"(%x) {fastmath = #arith.fastmath<fast>, my.tag = 1} : (f32) -> f32
  return %r : f32
}
"""
LOWERING = """
from rewritedbg.api import *

@pattern("toy.add")
def lower_add(op, operands, rewriter):
    kept = {key: op.get(key) for key in KEPT}
    rewriter.replace_with_new(op, "arith.addf", [operands[0]] * 2, [F32], kept)

@define_pass("lower")
def lower(lowering):
    lowering.target.illegal("toy").legal("arith")
    lowering.add(lower_add)
"""


def histories(cli, what, *source):
    ran = cli("history", "--json", "--limit", "99", "--of", what, *source)
    assert ran.status == 0, ran.err
    return json.loads(ran.out)["ops"]


def dropped(hops):
    return [(each["kind"], each["name"]) for hop in hops for each in hop["dropped"]]


@pytest.fixture
def tool(tmp_path):
    def source(text, *flags):
        (tmp_path / "a.mlir").write_text(text)
        return "--", llvm_tool("mlir-opt"), tmp_path / "a.mlir", *flags

    return source


def test_an_op_is_followed_both_ways(cli):
    (compare,) = histories(cli, "llvm.icmp", *DOT)
    assert [(hop["op"], hop["link"]) for hop in compare["came_from"]] == [
        ("arith.cmpi", "replacement"),
        ("scf.for", "rewrite"),
    ]
    assert compare["reaches_input"]
    (loop,) = histories(cli, "scf.for", *DOT)
    assert loop["left"] == {"llvm.br": 2, "llvm.add": 1, "llvm.icmp": 1, "llvm.cond_br": 1}


def test_a_name_a_value_and_a_line_mean_the_same_op(cli):
    (loop,) = histories(cli, "scf.for", *DOT)
    assert histories(cli, loop["text"].split()[0], *DOT) == [loop]
    assert histories(cli, f"dot.mlir:{loop['location'].split(':')[-2]}", *DOT) == [loop]
    (compare,) = histories(cli, "llvm.icmp", *DOT)
    assert histories(cli, compare["text"].split()[0], *DOT) == [compare]


@pytest.mark.parametrize(
    ("what", "message"),
    [
        ("llvm.icpm", "did you mean 'llvm.icmp'"),
        ("%none", "no value is called %none"),
        ("%99999999999999", "no value is called"),
        ("other.mlir:5", "no op is located at other.mlir:5"),
        ("dot.mlir:0", "no op is located"),
        ("", "no op is called ''"),
    ],
)
def test_what_is_not_in_the_run_is_an_error(cli, what, message):
    ran = cli("history", "--of", what, *DOT)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_the_ops_that_are_not_told_of_are_counted(cli):
    ran = cli("history", "--of", "llvm.br", "--limit", "1", *DOT)
    assert ran.out.count("Came from") == 1
    assert "1 of 2" in ran.err


@pytest.mark.parametrize(
    ("kept", "lost"),
    [([], ["fastmath", "my.tag"]), (["fastmath"], ["my.tag"]), (["fastmath", "my.tag"], [])],
)
def test_a_dropped_attribute_is_marked_at_its_step(cli, tmp_path, kept, lost):
    (tmp_path / "a.mlir").write_text(ADD)
    (tmp_path / "a.py").write_text(LOWERING.replace("KEPT", repr(kept)))
    source = tmp_path / "a.mlir", "--patterns", tmp_path / "a.py"
    expected = [("attribute", each) for each in lost]
    assert dropped(histories(cli, "arith.addf", *source)[0]["came_from"]) == expected
    assert dropped(histories(cli, "toy.add", *source)[0]["became"]) == expected
    assert cli("history", "--of", "%r", *source).out.count("! dropped the attr") == len(lost)


def test_what_a_lowering_uses_up_or_renames_is_not_dropped(cli, tmp_path):
    (file := tmp_path / "a.mlir").write_text(
        "func.func @f(%x: f32) -> i1 {\n"
        "  %r = arith.cmpf olt, %x, %x fastmath<fast> : f32\n  return %r : i1\n}"
    )
    (found,) = histories(cli, "llvm.fcmp", file, "--convert-to-llvm")
    assert [hop["dropped"] for hop in found["came_from"]] == [[]]


@pytest.mark.parametrize(
    ("op", "line", "links"),
    [
        ("llvm.fmul", 2, [["replacement", "copy"], ["replacement"]]),
        ("llvm.intr.exp", 9, [["replacement"], ["replacement", "copy"]]),
        ("llvm.intr.sin", 15, [["replacement", "copy"]]),
    ],
    ids=["inlined", "unrolled", "outlined"],
)
def test_a_clone_leads_to_its_original(cli, tool, op, line, links):
    source = tool(CLONED, CLONING)
    found = histories(cli, op, *source)
    assert [[hop["link"] for hop in each["came_from"]] for each in found] == links
    assert all(f"a.mlir:{line}:" in each["came_from"][-1]["location"] for each in found)
    assert histories(cli, f"a.mlir:{line}", *source)[0]["left"] == {op: len(links)}


def test_history_is_unbroken_through_tiling_vectors_and_buffers(cli, tool):
    source = tool(MATMUL, *VECTORIZING)
    found = histories(cli, "llvm.intr.vector.reduce.fadd", *source)[0]
    ops = list(dict.fromkeys(hop["op"] for hop in found["came_from"]))
    assert ops == ["vector.reduction", "vector.contract", "vector.multi_reduction", "linalg.matmul"]
    assert found["reaches_input"]
    (hop,) = (each for each in found["came_from"] if each["dropped"])
    assert hop["pattern"] == "VectorizationPattern"
    assert dropped([hop]) == [("attribute", "my.tag"), ("location", "")]
    assert histories(cli, "a.mlir:3", *source)[0]["left"]["llvm.intr.vector.reduce.fadd"] == 32
    text = cli("history", "--of", "llvm.intr.vector.reduce.fadd", *source).out
    assert "linked only by their name and location" in text


@pytest.mark.parametrize("flag", ["--strip-debuginfo", "--canonicalize"])
def test_a_location_cleared_in_place_is_dropped_there_and_not_later(cli, tool, flag):
    text = """func.func @f(%x: i32) -> i32 {
      %c = arith.constant 7 : i32
      %a = arith.muli %x, %c : i32
      %d = arith.constant 7 : i32
      %b = arith.divsi %a, %d : i32
      return %b : i32
    }"""
    source = tool(text, flag, "--convert-arith-to-llvm")
    found = histories(cli, "llvm.mlir.constant", *source)[0]
    hops = {hop["link"]: dropped([hop]) for hop in found["came_from"]}
    assert hops == {"replacement": [], "change": [("location", "")]}


@pytest.mark.parametrize(("flag", "links"), [("--cse", "users merge"), ("--canonicalize", "merge")])
def test_an_op_that_is_merged_leads_to_the_one_that_stays(cli, tool, flag, links):
    text = """func.func @f() -> (i32, i32) {
      %a = arith.constant 1 : i32
      %b = arith.constant 1 : i32
      return %a, %b : i32, i32
    }"""
    hop = histories(cli, "%b", *tool(text, flag))[0]["became"][0]
    assert hop["link"] in links.split()
    assert hop["text"].startswith("%a =")


def test_a_module_that_comes_in_later_is_input_too(cli, tmp_path):
    (script := tmp_path / "a.py").write_text(
        "import jax, jax.numpy as jnp\nprint(jax.jit(lambda x: jnp.tanh(x))(jnp.ones(4)))\n"
    )
    found = histories(cli, "stablehlo.tanh", "--", compiler("python"), script)
    assert all(each["reaches_input"] and each["step"] for each in found)


def test_what_an_ops_body_becomes_is_left_of_the_op(cli, tool):
    text = """func.func @f(%m: memref<4xf32>) {
      linalg.map ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) (%x: f32, %o: f32) {
        %y = math.exp %x : f32
        linalg.yield %y : f32
      }
      return
    }"""
    source = tool(text, "--convert-linalg-to-loops")
    assert {"scf.for", "math.exp"} <= histories(cli, "linalg.map", *source)[0]["left"].keys()
    assert histories(cli, "%y", *source)[0]["left"] == {"math.exp": 1}
