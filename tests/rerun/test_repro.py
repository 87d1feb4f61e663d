import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rewritedbg.rerun.repro.pipelines import MODULE, Placed, parsed, spelled
from rewritedbg.trace import Step, load
from tests.report.why.asking import ARITH, FUNC
from tests.rerun.reproducing import (
    FORTRAN_TASKLOOP,
    HEIR_XOR,
    IREE_F16,
    LIT_CONFIG,
    TO_BGV,
    TO_LINALG,
    TORCH_AXIS,
    TRITON_ADD,
    VMVX,
    run_line_of,
    run_test,
)
from tests.tools import SAMPLES, compiler, llvm_tool

POINTER = """
func.func @fine(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  return %0 : i32
}
func.func @pointer(%m: memref<4xf32>) -> index {
  %unused = arith.constant 7 : i32
  %p = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
  return %p : index
}"""
SCHEDULE = """
module {} attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !transform.any_op) {{ transform.yield }}
}}"""
EMITC = "--convert-memref-to-emitc"
ILLEGAL = "failed to legalize operation 'memref.extract_aligned_pointer_as_index'"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.mlir").write_text(POINTER)


def step_of(cli, name, *command, which=0):
    cli("record", "-o", "run.rwtrace", "--", *command)
    trace = load("run.rwtrace")
    return [n for n in trace.find("pass") if Step(trace, n).detail.startswith(name)][which]


def test_the_failing_pass_is_run_alone_on_what_the_earlier_ones_left(cli):
    ran = cli("repro", "--", llvm_tool("mlir-opt"), "in.mlir", "--canonicalize", EMITC, "--cse")
    assert ran.status == 0 and "// Checked: " in ran.out
    assert run_line_of(ran.out)[1:] == ["%s", f"--pass-pipeline=builtin.module({EMITC[2:]})"]
    assert "constant 7" not in ran.out and "func.func @pointer" in ran.out
    assert f"in.mlir:8:8: error: {ILLEGAL}" in run_test(ran.out).stderr


def test_a_step_gives_its_pass_with_its_options_and_nesting(cli):
    nested = "builtin.module(func.func(canonicalize{top-down=false max-iterations=3}))"
    command = llvm_tool("mlir-opt"), "in.mlir", f"--pass-pipeline={nested}", "-o", "own.mlir"
    number = step_of(cli, "canonicalize", *command, which=1)
    out = cli("repro", "--step", number + 1, "--", *command).out
    assert run_line_of(out)[2:] == [f"--pass-pipeline={nested}"]
    assert "constant 7" in out and "func.func @pointer," in out and "the same IR" in out


def test_a_saved_trace_runs_nothing_and_gives_a_file_that_still_serves(cli):
    Path("my-opt").write_text(f'#!/bin/sh\necho ran >> log\nexec {llvm_tool("mlir-opt")} "$@"')
    Path("my-opt").chmod(0o755)
    flags = "--allow-unregistered-dialect", "--cse", EMITC
    cli("record", "-o", "run.rwtrace", "--", "./my-opt", "in.mlir", *flags)
    ran = cli("repro", "run.rwtrace")
    assert ran.status == 0 and "// Unchecked: a saved trace" in ran.out
    assert Path("log").read_text() == "ran\n"
    tool, _, *rest = run_line_of(ran.out)
    assert (tool, rest[0]) == ("my-opt", flags[0])
    assert ILLEGAL in run_test(ran.out, "./my-opt").stderr


def test_an_op_that_the_pass_was_through_with_is_left_out_if_it_would_fail(cli):
    Path("in.mlir").write_text(SCHEDULE.format("@first") + SCHEDULE.format("@second"))
    passes = "transform-interpreter,symbol-privatize,symbol-dce"
    command = llvm_tool("mlir-opt"), "in.mlir", f"-p={MODULE}({MODULE}({passes}))"
    number = step_of(cli, "transform-interpreter", *command, which=1)
    out = cli("repro", "--step", number, "--", *command).out
    assert "// Checked" in out and "module @second attr" in out and "@first" not in out
    assert run_test(out).returncode == 0


def weights():
    values = ", ".join(map(str, range(5000)))
    Path("in.mlir").write_text(f"""func.func @f() -> (i32, tensor<5000xi32>) {{
      %all = arith.constant dense<[{values}]> : tensor<5000xi32>
      %at = arith.constant 4321 : index
      %one = tensor.extract %all[%at] : tensor<5000xi32>
      return %one, %all : i32, tensor<5000xi32>
    }}""")
    return llvm_tool("mlir-opt"), "in.mlir"


def test_constants_that_the_pass_depends_on_are_fetched(cli):
    out = cli("repro", "--", *weights(), "--canonicalize").out
    assert "// Checked" in out and "elided" not in out
    assert "arith.constant 4321 : i32" in run_test(out).stdout


def test_constants_that_are_left_out_are_owned_up_to(cli):
    cli("record", "-o", "run.rwtrace", "--", *weights(), "--canonicalize")
    for source in (["run.rwtrace"], ["--", *weights(), "--cse"]):
        ran = cli("repro", *source)
        assert "elided_20000_bytes" in ran.out and "// Incomplete: the data of 1 large" in ran.out
        assert "--keep-constants" in ran.err


def test_a_pass_that_needs_what_another_set_up_is_not_called_checked(cli):
    Path("library.mlir").write_text(SCHEDULE.format(""))
    passes = "--transform-preload-library=transform-library-paths=library.mlir"
    command = llvm_tool("mlir-opt"), "in.mlir", passes, "--transform-interpreter"
    ran = cli("repro", "--step", step_of(cli, "transform-interpreter", *command), "--", *command)
    assert ran.status == 1 and "// Not reproduced: in the run the pass succeeds, but" in ran.out
    assert run_test(ran.out).returncode == 1


def test_a_users_patterns_are_on_the_run_line(cli):
    path = SAMPLES / "failing" / "declined.mlir"
    patterns = str(path.with_suffix(".py"))
    disabled = "--disable-pattern", "scale_by_shifting"
    out = cli("repro", path, "--patterns", patterns, *disabled).out
    _, command, _, *rest = run_line_of(out)
    assert "// Checked: run with the engine" in out and {patterns, *disabled} < set(rest)
    Path("test.mlir").write_text(out)
    assert "toy.scale" in cli(command, "test.mlir", *rest).err


def test_a_clean_run_needs_a_step_and_leaves_the_output_alone(cli):
    Path("kept.mlir").write_text("kept")
    ran = cli("repro", "-o", "kept.mlir", "in.mlir", ARITH, "--convert-scf-to-cf")
    assert ran.status == 2 and "--step N" in ran.err and Path("kept.mlir").read_text() == "kept"


def test_it_is_not_written_over_its_own_input(cli):
    before = Path("in.mlir").read_text()
    ran = cli("repro", "-o", "./in.mlir", "--", llvm_tool("mlir-opt"), "in.mlir", EMITC)
    assert ran.status == 2 and "over in.mlir" in ran.err and Path("in.mlir").read_text() == before


def test_lit_runs_it_whatever_its_strings_hold(cli):
    Path("in.mlir").write_text('func.func @f() attributes {note = "RUN: false %s"} { return }')
    Path("lit.cfg.py").write_text(LIT_CONFIG)
    cli("repro", "-o", "test.mlir", "--", llvm_tool("mlir-opt"), "in.mlir", FUNC)
    assert "RUN: false" in Path("test.mlir").read_text()
    assert subprocess.run([compiler("lit"), "test.mlir"], capture_output=True).returncode == 0


def test_torch_mlir(cli):
    Path("in.mlir").write_text(TORCH_AXIS)
    out = cli("repro", "--", compiler("torch-mlir-opt"), "in.mlir", TO_LINALG).out
    assert "(func.func(convert-torch-to-linalg" in out and "= torch.aten.sum.dim_IntList %" in out
    assert "failed to legalize operation 'torch.aten.sum.dim_IntList'" in run_test(out).stderr


def test_iree_from_python_is_checked_with_its_opt_tool(cli):
    Path("in.mlir").write_text(IREE_F16)
    script = f"import iree.compiler as c; c.compile_file('in.mlir', extra_args={VMVX})"
    out = cli("repro", "--", compiler("python"), "-c", script).out
    assert run_line_of(out)[0].endswith("iree-opt") and "// Checked" in out
    assert "hal.executable(hal.executable.variant(builtin.module(iree-vm-conversion{" in out
    assert "in.mlir:3:8: error: 'vm.add.f32' op" in run_test(out).stderr


def test_a_stripped_tool_prints_the_ir_itself(cli):
    Path("in.mlir").write_text(HEIR_XOR)
    out = cli("repro", "--", compiler("heir-opt"), "in.mlir", *TO_BGV).out
    assert "builtin.module(secret-to-bgv{" in out and "// Checked" in out
    assert "failed to legalize operation 'secret.generic'" in run_test(out).stderr


def test_flang_has_its_passes_in_fir_opt_and_its_translation_in_mlir_translate(cli):
    Path("in.f90").write_text(FORTRAN_TASKLOOP)
    command = llvm_tool("flang"), "-fopenmp", "-fopenmp-version=50", "-c", "in.f90"
    assert "Unhandled clause reduction" in run_test(cli("repro", "--", *command).out).stderr
    out = cli("repro", "--step", step_of(cli, "cg-rewrite", *command), "--", *command).out
    assert run_line_of(out)[0].endswith("fir-opt") and "the same IR" in out
    assert "fir.declare" in out and "fir.declare" not in run_test(out).stdout


def test_triton_has_no_opt_tool_so_its_file_is_unchecked(cli, monkeypatch):
    monkeypatch.setenv("TRITON_ALWAYS_COMPILE", "1")
    disabled = "--disable-pattern", "StoreOpConversion"
    ran = cli("repro", *disabled, "--", compiler("python"), TRITON_ADD)
    words = run_line_of(ran.out)
    assert ran.status == 0 and "// Unchecked" in ran.out and "triton-opt" in words
    assert "builtin.module(convert-triton-gpu-to-llvm{compute-capability=80" in words[-1]
    assert '"tt.store"' in ran.out and f'loc("{TRITON_ADD}":' in ran.out


_ANCHORS = st.lists(st.sampled_from(["func.func", MODULE, "gpu.module"]), max_size=3)
_OPTIONS = st.lists(st.sampled_from(["a=1", "b={x,y(z)}", 'c="p, q)"', "d"]), max_size=3)


@given(st.lists(st.tuples(_ANCHORS, st.sampled_from(["cse", "my-pass"]), _OPTIONS)))
def test_a_pipeline_is_read_as_it_was_spelled(rows):
    passes = tuple(Placed((MODULE, *around), name, tuple(own)) for around, name, own in rows)
    assert parsed(spelled(passes) + "\n(more)") == passes
