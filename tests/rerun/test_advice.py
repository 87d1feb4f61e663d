import json
import shlex

import pytest

from tests.report.why.asking import ARITH, CF, FUNC, MEMREF, RECONCILE, SCF
from tests.tools import LLVM_BIN, SAMPLES, llvm_tool

LOOP = SAMPLES / "failing" / "missing_pass.mlir"
SUBVIEW = """
func.func @f(%m: memref<8xf32>, %i: index) -> f32 {
  %part = memref.subview %m[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %v = memref.load %part[%i] : memref<4xf32, strided<[1], offset: 2>>
  return %v : f32
}"""


@pytest.fixture
def advice(cli):
    return lambda *source: json.loads(cli("why", "--json", *source).out)["advice"]


@pytest.fixture
def subview(tmp_path):
    (tmp_path / "subview.mlir").write_text(SUBVIEW)
    return [tmp_path / "subview.mlir", MEMREF, FUNC, RECONCILE]


@pytest.mark.parametrize(
    ("flags", "change"),
    [
        ([SCF, ARITH, FUNC, RECONCILE], "add convert-cf-to-llvm before reconcile"),
        ([ARITH, RECONCILE], "add convert-scf-to-cf"),
        ([ARITH, FUNC, CF, SCF, RECONCILE], "run convert-cf-to-llvm after convert-scf-to-cf"),
        ([SCF, ARITH, CF, RECONCILE, FUNC], "run reconcile-unrealized-casts last"),
        ([SCF, f"{ARITH}=index-bitwidth=16", FUNC, CF, RECONCILE], "index-bitwidth=16"),
        ([SCF, CF, "--disable-pattern", "BranchOpLowering"], "do not disable BranchOpLowering"),
        (
            [f"--pass-pipeline=builtin.module({SCF[2:]},func.func({ARITH[2:]}),{RECONCILE[2:]})"],
            "add convert-func-to-llvm",
        ),
    ],
)
def test_the_advised_command_is_clean(cli, advice, flags, change):
    found = advice(LOOP, *flags)
    assert found["checked"] and change in "; ".join(found["changes"])
    _, _, *source = shlex.split(found["command"])
    assert cli("why", *source).status == 0


def test_a_change_that_does_not_help_is_not_advised(advice, tmp_path):
    path = tmp_path / "mixed.mlir"
    path.write_text(LOOP.read_text().replace("return", '"mine.op"() : () -> ()\n  return'))
    assert advice(path, SCF, ARITH, FUNC, RECONCILE) is None


def test_a_pass_that_the_engine_lacks_is_a_hint_without_a_tool(advice, subview, monkeypatch):
    monkeypatch.setenv("PATH", "")
    found = advice(*subview)
    assert not found["checked"] and "no mlir-opt" in found["untried_because"]
    assert "add expand-strided-metadata" in found["changes"][0]


def test_a_pass_that_the_engine_lacks_is_tried_with_the_real_tool(advice, subview, monkeypatch):
    llvm_tool("mlir-opt")
    monkeypatch.setenv("PATH", str(LLVM_BIN), prepend=":")
    found = advice(*subview)
    assert found["checked"] and found["command"].startswith("mlir-opt ")
    assert "--expand-strided-metadata" in found["command"]


def test_a_pipeline_for_another_target_is_not_advised_to_lower_to_llvm(advice, tmp_path):
    path = tmp_path / "aligned.mlir"
    path.write_text(
        "func.func @f() {\n memref.alloca() {alignment = 8} : memref<2xi32>\n return\n}"
    )
    assert advice("--", llvm_tool("mlir-opt"), path, "--convert-memref-to-emitc") is None


def test_a_saved_trace_gets_only_a_hint(cli, advice, tmp_path):
    cli("record", "-o", tmp_path / "run.rwtrace", LOOP)
    found = advice(tmp_path / "run.rwtrace")
    assert not found["checked"] and "add convert-cf-to-llvm" in found["changes"][0]


def test_rerunning_a_tool_leaves_its_output_file_as_the_first_run_wrote_it(advice, tmp_path):
    output = tmp_path / "out.mlir"
    found = advice("--", llvm_tool("mlir-opt"), LOOP, SCF, ARITH, FUNC, RECONCILE, "-o", output)
    assert found["checked"] and found["command"].endswith(f"{CF} {RECONCILE} -o {output}")
    assert "cf.br" in output.read_text()
