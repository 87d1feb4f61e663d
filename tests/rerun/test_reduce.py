import json
from pathlib import Path

import pytest

from rewritedbg.bundled import samples
from rewritedbg.ir import Block, Op, Region
from rewritedbg.ir.attributes import OpaqueAttr
from rewritedbg.ir.text import parse_module, parse_type
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.why import findings
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.reduce.reduction import Reduction
from rewritedbg.rerun.reduce.signatures import retype
from rewritedbg.rerun.reduce.starts import start_of
from tests.report.why.asking import ARITH, CF, FUNC, MEMREF, RECONCILE, SCF
from tests.rerun.reproducing import (
    FORTRAN_TASKLOOP,
    HEIR_XOR,
    REPORTED,
    TO_BGV,
    TO_LINALG,
    TORCH_AXIS,
    TRITON_ADD,
    VMVX,
    run_line_of,
    run_test,
)
from tests.tools import COMPILERS_BIN, SAMPLES, compiler, llvm_tool

FAILING = [each for each in samples() if each.name.startswith("failing/")]
FLAGS = (SCF, ARITH, MEMREF, FUNC, CF, RECONCILE)
HAYSTACK = """
func.func @f{n}(%x: f32 {{my.note}}, %n: index, %c: i1) -> f32 {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %y = call @f{callee}(%x, %n, %c) : (f32, index, i1) -> f32
  cf.cond_br %c, ^loop(%y : f32), ^exit(%x : f32)
^loop(%start: f32):
  %sum = scf.for %i = %zero to %n step %one iter_args(%total = %start) -> f32 {{
    %term = {op} %total : f32
    %next = arith.addf %term, %x : f32
    scf.yield %next : f32
  }}
  cf.br ^exit(%sum : f32)
^exit(%result: f32):
  return %result : f32
}}"""


@pytest.fixture
def haystack(tmp_path):
    ops = {n: "math.cos" if n == 13 else "arith.negf" for n in range(30)}
    functions = (HAYSTACK.format(n=n, callee=(n + 1) % 30, op=op) for n, op in ops.items())
    (tmp_path / "big.mlir").write_text("".join(functions))
    return tmp_path / "big.mlir"


def assert_is_the_needle(text):
    module, function, *ops = parse_module(text).op.walk()
    assert (module.name, function.name) == ("builtin.module", "func.func")
    assert [each.name for each in ops] == ["math.cos", "func.return"]
    assert str(function.get("function_type")) == "(f32) -> ()"


def test_one_op_is_found_among_functions_loops_and_blocks(cli, haystack):
    ran = cli("reduce", haystack, *FLAGS)
    assert ran.status == 0 and "reduced to 4 ops of 331" in ran.err
    assert_is_the_needle(ran.out)


def test_a_real_tools_input_is_reduced_and_its_files_are_left_alone(cli, haystack, tmp_path):
    before, output = haystack.read_text(), tmp_path / "out.mlir"
    assert_is_the_needle(
        cli("reduce", "--", llvm_tool("mlir-opt"), haystack, *FLAGS, "-o", output).out
    )
    assert haystack.read_text() == before and "@f29" in output.read_text()


@pytest.mark.parametrize("sample", FAILING, ids=lambda each: each.path.stem)
def test_a_reduced_sample_fails_for_the_same_cause(cli, sample, tmp_path):
    options = sample.path.read_text().split("\n")[1].partition("%s")[2].split()
    options += ["--patterns", sample.patterns] if sample.patterns else []
    assert cli("reduce", "-o", tmp_path / "small.mlir", sample.path, *options).status == 0
    before, after = (
        json.loads(cli("why", "--json", "--no-advice", path, *options).out)["findings"][0]
        for path in (sample.path, tmp_path / "small.mlir")
    )
    assert [before[key] == after[key] for key in ("kind", "op", "cause")] == [True] * 3


def test_an_interrupted_reduction_keeps_its_best_so_far(haystack):
    source = Source(str(haystack), FLAGS)
    recording = recording_of(source)
    reduction = Reduction(start_of(FirstRun(source, recording, recording.trace())))

    def interrupt(_):
        if reduction.size < 300:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reduction.run(interrupt)
    assert 4 < reduction.size < 300
    again = recording_of(Source("best.mlir", FLAGS, text=reduction.text)).trace()
    assert findings(again)[0].op == "math.cos"


@pytest.mark.parametrize("how", ["--case", "tool"])
def test_the_failing_case_of_a_split_file_is_the_one_reduced(cli, tmp_path, how):
    path = tmp_path / "cases.mlir"
    cases = (HAYSTACK.format(n=0, callee=0, op=op) for op in ("arith.negf", "math.cos"))
    path.write_text("\n// -----\n".join(cases))
    source = ["--case", 2, path]
    if how == "tool":
        source = ["--", llvm_tool("mlir-opt"), "--split-input-file", path]
    assert_is_the_needle(cli("reduce", *source, *FLAGS).out)


def test_a_clean_run_and_a_saved_trace_are_refused(cli, tmp_path):
    clean = cli("reduce", SAMPLES / "at.mlir")
    assert clean.status == 2 and "nothing to reduce" in clean.err
    cli("record", "-o", tmp_path / "run.rwtrace", SAMPLES / "failing" / "missing_pass.mlir")
    saved = cli("reduce", tmp_path / "run.rwtrace")
    assert saved.status == 2 and "reruns its source" in saved.err


def test_an_output_that_cannot_be_written_is_refused_before_the_work(cli, haystack, tmp_path):
    ran = cli("reduce", "-o", tmp_path / "nowhere" / "small.mlir", haystack, *FLAGS)
    assert (ran.status, "cannot write" in ran.err, "reducing" in ran.err) == (2, True, False)


def test_an_expected_error_is_not_the_one_reduced(cli, tmp_path):
    (path := tmp_path / "test.mlir").write_text("""
func.func @expected(%m: memref<4xf32>) {
  // expected-error @below {{failed to legalize operation 'memref.dealloc'}}
  memref.dealloc %m : memref<4xf32>
  return
}
// -----
func.func @unexpected(%m: memref<4xf32>) -> index {
  %p = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
  return %p : index
}""")
    flags = ("--convert-memref-to-emitc", "--split-input-file", "--verify-diagnostics")
    out = cli("reduce", "--", llvm_tool("mlir-opt"), path, *flags).out
    assert "memref.extract_aligned_pointer_as_index" in out and "dealloc" not in out


def test_large_constants_that_a_trace_leaves_out_are_reduced_as_they_are(cli, tmp_path):
    values = ", ".join(map(str, range(5000)))
    (path := tmp_path / "weights.mlir").write_text(f"""func.func @f() -> vector<5000xi32> {{
      %c = arith.constant dense<[{values}]> : vector<5000xi32>
      return %c : vector<5000xi32>
    }}""")
    disabled = ("--disable-pattern", "ConstantOpLowering")
    for source in ([path], ["--", llvm_tool("mlir-opt"), path]):
        ran = cli("reduce", *disabled, *source, ARITH, FUNC, RECONCILE)
        assert "4998, 4999]" in ran.out or "8613000087130000" in ran.out  # The same, in hex.


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_passes_and_options_that_do_not_matter_go(cli, here):
    Path("in.mlir").write_text("""func.func @f(%n: index, %c: i1, %m: memref<f32>, %x: f32) {
      scf.parallel (%i) = (%n) to (%n) step (%n) {
        scf.if %c { memref.store %x, %m[] : memref<f32> }
      }
      return
    }""")
    needed = "convert-scf-to-openmp", "convert-scf-to-cf"
    flags = "--symbol-dce", f"--{needed[0]}=num-threads=3", ARITH, f"--{needed[1]}", FUNC
    out = cli("reduce", "--", llvm_tool("mlir-opt"), "in.mlir", *flags).out
    assert run_line_of(out)[2:] == [f"--pass-pipeline=builtin.module({','.join(needed)})"]
    assert "'memref.alloca_scope' op expects region #0" in run_test(out).stderr


WRONG = """
func.func @unrelated(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}
func.func @main(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %y = arith.addi %x, %one : i32
  %z = arith.subi %y, %x : i32
  %w = arith.xori %z, %x : i32
  return %w : i32
}"""


@pytest.mark.parametrize("passes", [["--cse", "--canonicalize"], ["--canonicalize", ARITH]])
def test_wrong_code_is_reduced_to_what_the_passes_break_and_not_to_nothing(cli, here, passes):
    """The test wants the addition, which an empty module lacks too."""
    Path("in.mlir").write_text(WRONG)
    test = "grep -q 'arith.addi'" if "--cse" in passes else "grep -q 'llvm.add '"
    ran = cli("reduce", "--test", test, "--", llvm_tool("mlir-opt"), "in.mlir", *passes)
    assert ran.status == 0 and "and passes without canonicalize" in ran.err
    assert "arith.addi" in ran.out and not any(op in ran.out for op in ("muli", "xori"))
    assert "canonicalize" in run_line_of(ran.out)[2] and "cse" not in run_line_of(ran.out)[2]
    assert "add" not in run_test(ran.out).stdout


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("true", "the test passes"),
        ("exit 125", "cannot tell"),
        ("./nothing", "cannot run the test"),
    ],
)
def test_a_test_that_shows_no_failure_is_refused(cli, test, message):
    ran = cli("reduce", "--test", test, SAMPLES / "at.mlir")
    assert ran.status == 2 and message in ran.err


def test_a_named_pipeline_of_a_wheel_shrinks_and_the_ops_are_in_its_syntax(cli, here):
    Path("in.mlir").write_text(TORCH_AXIS)
    out = cli("reduce", "--", compiler("torch-mlir-opt"), "in.mlir", TO_LINALG).out
    assert run_line_of(out)[2].endswith("(func.func(convert-torch-to-linalg))")
    assert "= torch.aten.sum.dim_IntList %" in out and "tanh" not in out
    assert "failed to legalize operation 'torch.aten.sum.dim_IntList'" in run_test(out).stderr


def test_a_stripped_tools_input_is_reduced(cli, here):
    Path("in.mlir").write_text(HEIR_XOR)
    out = cli("reduce", "--", compiler("heir-opt"), "in.mlir", *TO_BGV).out
    assert "arith.xori" in out and "arith.addi" not in out and "secret-to-bgv" in out
    assert "failed to legalize operation 'secret.generic'" in run_test(out).stderr


def test_fortran_is_reduced_from_the_ir_on_which_it_failed(cli, here):
    Path("in.f90").write_text(FORTRAN_TASKLOOP)
    flags = "-fopenmp", "-fopenmp-version=50", "-c", "in.f90"
    out = cli("reduce", "--", llvm_tool("flang"), *flags).out
    assert "omp.taskloop" in out and "llvm.mul" not in out and "llvm.alloca" not in out
    assert "Unhandled clause reduction" in run_test(out).stderr


def test_triton_runs_the_pass_itself_and_its_script_goes_no_further(cli, here, monkeypatch):
    monkeypatch.setenv("TRITON_ALWAYS_COMPILE", "1")
    disabled = "--disable-pattern", "GenericOpPattern<StoreOp>"
    out = cli("reduce", *disabled, "--", compiler("python"), TRITON_ADD).out
    assert "triton-opt" in run_line_of(out) and "RUN line is unchecked" in out
    assert "tt.store %arg" in out and "tt.load" not in out and "arith" not in out


def test_invalid_ir_is_reduced_inside_triton(cli, here, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(Path.cwd()))
    out = cli("reduce", "--", compiler("python"), REPORTED / "triton_fp8_compare.py").out
    assert "= arith.cmpf ogt, %arg" in out and "tt.load" not in out and "arith.select" not in out


def test_an_op_that_must_stay_in_use_is_returned(cli, here):
    Path("in.mlir").write_text("""
    func.func @f(%a: f32) -> i64 {
      %b = math.cos %a : f32
      %c = arith.fptosi %b : f32 to i32
      %d = arith.extsi %c : i32 to i64
      return %d : i64
    }""")
    out = cli("reduce", "--", llvm_tool("mlir-opt"), "in.mlir", "--canonicalize", *FLAGS).out
    assert (
        "(%arg0: f32) -> f32" in out and "math.cos" in out and "arith" not in out.split("\n\n")[1]
    )


def test_a_run_line_names_a_wheels_program_as_its_users_do(cli, here, monkeypatch):
    monkeypatch.setenv("PATH", str(COMPILERS_BIN), prepend=":")
    tool = compiler("iree-compile"), REPORTED / "iree_vmvx_tangent.mlir", *VMVX, "-o", "out"
    assert run_line_of(cli("reduce", "--", *tool).out)[:2] == ["iree-compile", "%s"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(i8, (i1) -> i1) -> (i8, i8)", "(i32, f32) -> ()"),
        ("() -> ((i1) -> i1)", "(i32, f32) -> ()"),
        ("!llvm.func<struct<(i8, i8)> (ptr, ...)>", "!llvm.func<void (i32, f32, ...)>"),
    ],
)
def test_any_dialects_function_type_follows_its_block(old, new):
    body = Region([Block(map(parse_type, ("i32", "f32")))])
    own = {"function_type": OpaqueAttr(old), "arg_attrs": OpaqueAttr('[{}, {a = "}, {", b}]')}
    retype(function := Op("my.func", properties=own, regions=[body]), kept=[1], results=())
    assert str(function.get("function_type")) == new
    assert str(function.get("arg_attrs")) == '[{a = "}, {", b}, {}]'
