"""What is shown of an op is what its tool prints: the tool reads it back as the same IR."""

import re
from pathlib import Path

import pytest

from rewritedbg.report.ir_text import op_line
from rewritedbg.report.show import Shown
from rewritedbg.trace import Snapshot
from rewritedbg.trace import events as ev
from rewritedbg.trace.file import encode
from tests.record.probe.runs import MLIR_OPTS, PROGRAMS, recorded, recorded_unchanged, run
from tests.tools import compiler, llvm_tool, required

DIALECTS = Path(__file__).with_name("dialects.mlir")
EVERY_MLIR = pytest.mark.parametrize("tool", MLIR_OPTS.values(), ids=MLIR_OPTS)


@pytest.fixture(autouse=True)
def own_caches(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "triton"))


def shown_at(trace, step):
    """The module as the op tree has it, below the aliases that it uses."""
    shown = Shown(trace, step, whole=True)
    shown.index.wording.spells_out = False
    text = shown.json()["ir"]
    return "\n".join([*shown.index.wording.aliases.definitions(text), text])


def reprinted(tool, text):
    Path("shown.mlir").write_text(re.sub(r"(%\w+)#(\d+)", r"\1_of_\2", text))
    ran = run(tool, "shown.mlir", text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def lines_at(trace, step):
    snapshot = Snapshot(trace, step)
    return [op_line(snapshot, op) for op in snapshot.walk(snapshot.root)]


@EVERY_MLIR
@pytest.mark.parametrize(
    "flags",
    [
        ("--symbol-privatize",),
        ("--gpu-kernel-outlining", "--linalg-generalize-named-ops", "--canonicalize"),
    ],
    ids=("as written", "rewritten"),
)
def test_mlir_opt_reads_back_what_is_shown(tool, flags):
    ran, trace = recorded_unchanged(required(tool), DIALECTS, *flags)
    shown = shown_at(trace, len(trace))
    assert reprinted(tool, shown) == reprinted(tool, ran.stdout.decode())
    assert not re.search(r'"\w+\.\w+"\(', shown)  # None is in the generic form.


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("torch-mlir-opt", (PROGRAMS / "sum.torch.mlir", "--canonicalize")),
        ("iree-opt", (PROGRAMS / "matmul.mlir", "--iree-dispatch-creation-pipeline")),
    ],
)
def test_a_compiler_reads_back_what_is_shown(tool, arguments):
    ran, trace = recorded_unchanged(tool := compiler(tool), *arguments)
    assert reprinted(tool, shown_at(trace, len(trace))) == reprinted(tool, ran.stdout.decode())


def test_ops_have_the_names_and_aliases_of_the_source():
    flags = "--cse", "--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-value-users"
    lines = [
        each.strip()
        for each in shown_at(recorded(llvm_tool("mlir-opt"), DIALECTS, *flags), 0).split("\n")
    ]
    for line in (
        "#row = affine_map<(d0, d1) -> (d1)>",
        "%square = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) "
        "outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>",
        '%biased = linalg.generic {indexing_maps = [#row, #same], iterator_types = ["parallel", '
        '"parallel"]} ins(%bias : tensor<4xf32>) outs(%product : tensor<4x4xf32>) {',
        "%y = affine.load %m[%i + symbol(%k), %i floordiv 2] : memref<?x?xf32>",
    ):
        assert line in lines


def test_triton_gives_its_own_syntax_and_aliases():
    trace = recorded(compiler("python"), PROGRAMS / "triton_matmul.py")
    step = next(n for n in trace.find("pass") if "to-llvm" in trace.texts[trace.form(n).detail])
    shown = shown_at(trace, step)
    assert re.search(r"tt\.func public @matmul\(%\w+: !tt\.ptr<f16>.* \{\n", shown)
    assert re.search(r"= tt\.dot %\w+, %\w+, %\w+.* -> tensor<32x32xf32, #mma>", shown)
    for alias in (r"#blocked\d* = #ttg.blocked<", "#smem = #ttg.shared_memory", "#shared = "):
        assert re.search(f"(?m)^{alias}", shown)


def test_jax_gives_its_own_syntax():
    trace = recorded(compiler("python"), PROGRAMS / "jax_tanh.py")
    assert any(
        re.fullmatch(r"%\w+ = stablehlo.tanh %\w+ : tensor<\w+>", each)
        for step in trace.steps_with(ev.Root)
        for each in lines_at(trace, step)
    )


def test_a_function_that_has_given_its_body_away_keeps_its_syntax():
    pipeline = "--pass-pipeline=builtin.module(gpu.module(convert-gpu-to-nvvm))"
    trace = recorded(llvm_tool("mlir-opt"), DIALECTS, pipeline)
    lines = lines_at(trace, next(trace.find("commit")) - 1)
    [old] = [each for each in lines if each.startswith("gpu.func")]
    assert old.startswith("gpu.func @scale(%data: memref<8xf32>, %by: f32) workgroup(%shared : ")


def test_an_op_that_is_not_valid_is_an_outline():
    text = """func.func @f(%a: tensor<4xf32>, %i: i32) {
      %x = "tensor.extract"(%a, %i) {note = "one that is too long to stand"}
          : (tensor<4xf32>, i32) -> f32
      return
    }"""
    flags = "--mlir-very-unsafe-disable-verifier-on-parsing", "--cse", "--verify-each=false"
    trace = recorded(llvm_tool("mlir-opt"), *flags, text=text)
    assert "= tensor.extract %1, %2 : (tensor<4xf32>, i32) -> f32 {note = …}" in shown_at(trace, 0)
    assert not trace.count(ev.Diagnostic)


def test_like_ops_are_printed_once_and_declared_ones_never():
    ops = (f"%e{n} = tensor.extract %t[%c{n}] : tensor<?xf32>" for n in range(50))
    constants = (f"%c{n} = arith.constant {n} : index" for n in range(50))
    text = "func.func @f(%t: tensor<?xf32>) {\n" + "\n".join([*constants, *ops]) + "\nreturn }"
    trace = recorded(llvm_tool("mlir-opt"), "--symbol-dce", text=text)
    assert [trace.shapes[each.shape].name for each in trace.each(ev.Syntax)] == ["tensor.extract"]
    assert lines_at(trace, 0)[-2] == "%101 = tensor.extract %1[%51] : tensor<?xf32>"


@EVERY_MLIR
def test_weights_stay_out_of_what_the_tool_prints(tool):
    data = "".join(f"{each:08X}" for each in range(0x5EC0_0000, 0x5EC0_0800))
    text = f'ml_program.global private @w(dense<"0x{data}"> : tensor<2048xi32>) : tensor<2048xi32>'
    trace = recorded(required(tool), "--cse", text=text)
    assert lines_at(trace, 0)[1].startswith("ml_program.global private @w(dense_resource<elided_")
    assert b"5EC00400" not in encode(list(trace.events))
