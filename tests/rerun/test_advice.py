import json
import shlex
from pathlib import Path

import pytest

from rewritedbg.rerun.tool_help import listed_passes
from tests.report.why.asking import ARITH, CF, FUNC, MEMREF, RECONCILE, SCF, patterns_file
from tests.rerun.reproducing import REPORTED
from tests.tools import LLVM_BIN, SAMPLES, compiler, llvm_tool, run_tool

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


UPLOAD = """
module attributes {gpu.container_module} {
  func.func @f(%host: memref<4xf32>) {
    %device = gpu.alloc () : memref<4xf32>
    gpu.memcpy %device, %host : memref<4xf32>, memref<4xf32>
    return
  }
}"""
PARALLEL = """
func.func @f(%m: memref<?xf32>, %n: index, %end: index, %c: i1, %x: f32) {
  scf.parallel (%i) = (%n) to (%end) step (%n) {
    scf.if %c { memref.store %x, %m[%i] : memref<?xf32> }
  }
  return
}"""
KERNEL = """
gpu.module @dev attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.func @f(%m: memref<8xf32, #spirv.storage_class<StorageBuffer>>, %i: index, %x: f32) {
    memref.store %x, %m[%i] : memref<8xf32, #spirv.storage_class<StorageBuffer>>
    gpu.return
  }
}"""
RUNNING_SUM = """
func.func @f(%t: !torch.vtensor<[3],f32>) -> !torch.vtensor<[3],f32> {
  %axis = torch.constant.int 0
  %r = torch.aten.logcumsumexp %t, %axis : !torch.vtensor<[3],f32>, !torch.int
      -> !torch.vtensor<[3],f32>
  return %r : !torch.vtensor<[3],f32>
}"""
TENSOR_SUM = """
func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
  %s = arith.addf %a, %a : tensor<4xf32>
  return %s : tensor<4xf32>
}"""
FRESH_YIELD = (
    Path(__file__).parents[1] / "report/why/reported/bufferize_yield_not_equivalent.mlir"
).read_text()
BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"
TO_SPIRV = "--convert-memref-to-spirv"


@pytest.mark.parametrize(
    ("text", "flags", "change"),
    [
        (UPLOAD, ["--gpu-to-llvm", RECONCILE], "add gpu-async-region before gpu-to-llvm"),
        (UPLOAD, [f"--pass-pipeline=builtin.module(gpu-to-llvm,{RECONCILE[2:]})"], "add gpu-async"),
        (PARALLEL, ["--convert-scf-to-openmp", SCF], "add canonicalize before convert-scf-to-cf"),
        (KERNEL, ["--cse", TO_SPIRV], "run convert-memref-to-spirv on the gpu.module"),
        (KERNEL, [f"--pass-pipeline=builtin.module(cse,{TO_SPIRV[2:]})"], "on the gpu.module"),
        (
            RUNNING_SUM,
            ["--torch-backend-to-linalg-on-tensors-backend-pipeline"],
            "add torch-decompose-complex-ops",
        ),
        (TENSOR_SUM, [BUFFERIZE], "add convert-elementwise-to-linalg"),
        (FRESH_YIELD, [BUFFERIZE], "give allow-return-allocs-from-loops to one-shot-bufferize"),
    ],
    ids=["async", "nested", "cleanup", "nesting", "textual", "decompose", "elementwise", "option"],
)
def test_advice_comes_from_what_the_tool_lists(cli, advice, tmp_path, text, flags, change):
    (path := tmp_path / "in.mlir").write_text(text)
    tool = compiler("torch-mlir-opt") if "torch" in text else llvm_tool("mlir-opt")
    found = advice("--", tool, path, *flags)
    assert found["checked"] and change in "; ".join(found["changes"])
    assert cli("why", "--", *shlex.split(found["command"])).status == 0


@pytest.mark.parametrize(
    ("case", "passes", "change"),
    [
        ("dealloc_needs_module", "func.func({})", "on the whole module, and not on func.func"),
        ("bufferization_to_tensor_left", "one-shot-bufferize,{}", "give bufferize-function-bound"),
    ],
)
def test_a_pass_that_is_there_is_moved_out_or_given_an_option(advice, case, passes, change):
    path = REPORTED / f"{case}.mlir"
    pipeline = f"builtin.module({passes.format('convert-bufferization-to-memref')})"
    found = advice("--", llvm_tool("mlir-opt"), path, "-p", pipeline)
    assert found["checked"] and change in found["changes"][0]


@pytest.mark.parametrize(
    "failing", ["ownership-based-buffer-deallocation", "buffer-deallocation-pipeline"]
)
def test_a_pass_that_made_what_an_error_objects_to_is_run_later(advice, failing):
    path = REPORTED / "dealloc_after_scf_to_cf.mlir"
    found = advice("--", llvm_tool("mlir-opt"), path, SCF, f"--{failing}")
    assert found["checked"] and found["changes"] == [f"run {SCF[2:]} after {failing}"]


def test_a_pass_that_is_nested_on_the_wrong_op_is_run_on_the_module(advice, tmp_path):
    (path := tmp_path / "in.mlir").write_text(LOOP.read_text())
    passes = f"{SCF[2:]},{FUNC[2:]},func.func({ARITH[2:]}),{CF[2:]},{RECONCILE[2:]}"
    found = advice("--", llvm_tool("mlir-opt"), path, f"--pass-pipeline=builtin.module({passes})")
    assert found["checked"] and "on the whole module too" in found["changes"][0]


@pytest.mark.parametrize("root", ["arith.addi", "arith.muli"], ids=["declined", "no pattern"])
def test_taking_the_ops_away_from_the_users_own_pass_is_no_cure(cli, advice, tmp_path, root):
    code = f"""
    @define_pass("mine-to-llvm")
    def run(lowering):
        lowering.target.illegal("arith")
        lowering.add(Pattern("{root}", lambda *_: Declined("not yet"), "only"))
    """
    (path := tmp_path / "in.mlir").write_text(
        "func.func @f(%a: i32) -> i32 {\n %b = arith.addi %a, %a : i32\n return %b : i32\n}"
    )
    source = path, "--patterns", patterns_file(tmp_path, code), "--mine-to-llvm"
    cli("record", "-o", tmp_path / "run.rwtrace", *source)
    assert advice(*source) is None and advice(tmp_path / "run.rwtrace") is None


def test_the_tools_list_has_passes_pipelines_and_switches():
    listed = listed_passes(run_tool("mlir-opt", "", "--help"))
    assert listed["gpu-async-region"].summary and not listed["gpu-async-region"].is_pipeline
    assert listed["buffer-deallocation-pipeline"].is_pipeline and "version" not in listed
    switches = listed["one-shot-bufferize"].switches
    assert "allow-unknown-ops" in switches and "buffer-alignment" not in switches
