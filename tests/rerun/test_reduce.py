import json

import pytest

from rewritedbg.bundled import samples
from rewritedbg.ir.text import parse_module
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.why import findings
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.reduce.reduction import Reduction
from rewritedbg.rerun.reduce.starts import start_of
from tests.report.why.asking import ARITH, CF, FUNC, MEMREF, RECONCILE, SCF
from tests.tools import SAMPLES, llvm_tool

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
