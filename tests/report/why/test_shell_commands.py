"""Commands as tests and scripts have them: pipes, expected errors, and readers that leave early."""

import json
import textwrap

import pytest

from tests.report.why.asking import ARITH, FUNC, MATH, MEMREF, RECONCILE
from tests.tools import llvm_tool

SUBVIEW = """
func.func @s(%a: memref<8x8xf32>, %i: index) -> f32 {
  %s = memref.subview %a[%i, 0] [4, 4] [1, 1]
      : memref<8x8xf32> to memref<4x4xf32, strided<[8, 1], offset: ?>>
  %x = memref.load %s[%i, %i] : memref<4x4xf32, strided<[8, 1], offset: ?>>
  return %x : f32
}"""
REST = f"--expand-strided-metadata --lower-affine --convert-to-llvm {RECONCILE}"
ERF = "func.func @f(%a: f32) -> f32 {\n %0 = math.erf %a : f32\n return %0 : f32\n}"
DEALLOC = """
func.func @expected(%m: memref<4xf32>) {{
  {before}
  memref.dealloc %m : memref<4xf32> {beside}
  {after}
  return
}}"""
POINTER = """
func.func @unexpected(%m: memref<4xf32>) -> index {
  %p = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
  return %p : index
}"""
VERIFY = "opt in.mlir --convert-memref-to-emitc --split-input-file --verify-diagnostics"


@pytest.fixture
def ask(cli, tmp_path, monkeypatch):
    """Runs a shell command, in which `opt` is mlir-opt."""
    monkeypatch.chdir(tmp_path)

    def call(command, *cases):
        (tmp_path / "in.mlir").write_text("\n// -----\n".join(map(textwrap.dedent, cases)))
        words = (llvm_tool("mlir-opt") if each == "opt" else each for each in command.split())
        ran = cli("why", "--json", "--no-advice", "--", "bash", "-c", " ".join(words))
        answer = json.loads(ran.out)
        assert ran.status == (1 if answer["findings"] else 2 if answer["doubt"] else 0)
        return answer["findings"] or answer["doubt"]

    return call


def ops(found):
    return [each["op"] for each in found]


@pytest.mark.parametrize(
    "command",
    [
        f"opt in.mlir {MEMREF} | opt {REST}",
        f"opt in.mlir {MEMREF} --emit-bytecode | opt {REST}",
        f"opt in.mlir {MEMREF} -o half.mlir && opt half.mlir {REST}",
        f"opt in.mlir {MEMREF} {RECONCILE} | opt {FUNC} | opt {REST}",
    ],
)
def test_what_a_later_tool_lowers_is_no_finding(ask, command):
    assert ask(command, SUBVIEW) is None


def test_each_case_is_followed_through_a_pipe(ask):
    split = "--split-input-file"
    (finding,) = ask(f"opt in.mlir {split} {MEMREF} | opt {split} {REST}", SUBVIEW, ERF, SUBVIEW)
    assert finding["op"] == "math.erf"


def test_what_no_tool_of_a_pipe_lowers_is_traced_to_the_one_that_declined(ask):
    (finding,) = ask(f"opt in.mlir {MEMREF} | opt {FUNC} | opt {RECONCILE}", SUBVIEW)
    assert (finding["kind"], finding["location"]) == ("leftover-op", "in.mlir:3:8")
    assert "SubViewOpLowering, declined" in finding["summary"] and "3 casts" in finding["summary"]


def test_the_passes_of_all_the_tools_count(ask):
    (finding,) = ask(f"opt in.mlir {MATH} {FUNC} | opt {RECONCILE}", ERF)
    assert "convert-math-to-llvm takes other math ops" in finding["summary"]


def test_two_tools_that_disagree_on_a_type(ask):
    command = f"opt in.mlir {FUNC}=index-bitwidth=32 | opt {ARITH} {RECONCILE}"
    text = (
        "func.func @f(%i: index) -> index {\n %j = arith.addi %i, %i : index\n return %j : index}"
    )
    (finding,) = ask(command, text)
    assert set(finding["passes"]) == {"convert-func-to-llvm", "convert-arith-to-llvm"}


def test_a_second_run_on_the_same_file_mends_nothing(ask):
    text = ERF.replace("math.erf %a", "arith.addf %a, %a").replace("f32", "f8E5M2")
    emulate = "--arith-emulate-unsupported-floats=source-types=f8E5M2"
    assert ops(ask(f"opt in.mlir {ARITH} ; opt in.mlir {emulate}", text)) == ["arith.addf"]
    assert ask(f"opt in.mlir {ARITH} | opt {emulate}", text) is None


def test_a_failure_that_the_pipe_hides_is_found(ask):
    found = ask("opt in.mlir --convert-memref-to-emitc | opt --cse", POINTER)
    assert ops(found) == ["memref.extract_aligned_pointer_as_index"]


def test_what_a_later_command_prints_is_not_called_the_passes_error(ask):
    command = f"opt in.mlir --convert-to-llvm | {llvm_tool('mlir-translate')} --mlir-to-llvmir"
    (error,) = ask(command, ERF)
    assert error["summary"].startswith("After the last pass") and error["op"] == "math.erf"
    assert "no pattern for math.erf" in error["summary"] and "note" not in error["summary"]


def test_a_crash_early_in_a_pipe_is_found(ask):
    text = """
    spirv.module Logical GLSL450 {
      spirv.func @f() "None" {
        %v = spirv.Variable :
            !spirv.ptr<!spirv.array<2 x !spirv.matrix<4 x vector<4xf32>>>, Function>
        spirv.Return
      }
    }"""
    (finding,) = ask("opt in.mlir --convert-spirv-to-llvm | opt --cse", text)
    assert (finding["kind"], finding["op"]) == ("crash", "spirv.Variable")


def test_a_reader_that_leaves_early_is_no_crash(ask):
    text = "".join(f"func.func private @{'f' * 200}{n}()\n" for n in range(1000))
    assert "what read its output had gone" in ask(
        f"set -o pipefail; opt in.mlir {FUNC} | true", text
    )


def dealloc(before="", beside="", after=""):
    return DEALLOC.format(before=before, beside=beside, after=after)


EXPECTED = [
    dealloc(before="// expected-error @below {{failed to legalize operation 'memref.dealloc'}}"),
    dealloc(before="// expected-error@+1 {{failed to legalize}}"),
    dealloc(beside="// expected-error {{'memref.dealloc'}}"),
    dealloc(after="// expected-error-re @above {{failed to {{.*}} operation}}"),
]


@pytest.mark.parametrize("ending", ["", "2>&1 | cat", "2>/dev/null"])
def test_expected_errors_are_no_findings(ask, ending):
    assert ask(f"{VERIFY} {ending}", *EXPECTED) is None
    found = ask(f"{VERIFY} {ending}", *EXPECTED, POINTER, EXPECTED[0])
    assert ops(found) == ["memref.extract_aligned_pointer_as_index"]


def test_expected_errors_of_a_piped_input(ask):
    command = "cat in.mlir | " + VERIFY.replace("in.mlir", "")
    assert ask(command, *EXPECTED) is None
    assert ops(ask(command, *EXPECTED, POINTER)) == ["memref.extract_aligned_pointer_as_index"]


def test_without_verifying_an_annotation_excuses_nothing(ask):
    assert ops(ask(VERIFY.removesuffix("--verify-diagnostics"), EXPECTED[0])) == ["memref.dealloc"]


def test_an_error_other_than_the_expected_one(ask):
    real, missed = ask(VERIFY, dealloc(beside="// expected-error {{out of memory}}"))
    assert (
        real["op"] == "memref.dealloc" and '"out of memory" was not produced' in missed["summary"]
    )


def test_an_expected_error_that_does_not_come(ask):
    (finding,) = ask(VERIFY, EXPECTED[0], "// expected-error @below {{no}}\nfunc.func private @f()")
    assert "was not produced" in finding["summary"] and finding["location"] == "in.mlir:9:4"
