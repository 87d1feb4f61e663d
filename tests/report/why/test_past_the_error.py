"""The op that an error names is not always the cause."""

import json
import shlex

import pytest

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.why import findings
from tests.report.why.asking import (
    ARITH,
    FUNC,
    RECONCILE,
    assert_says,
    patterns_file,
    tool_why,
    why,
)
from tests.tools import compiler, llvm_tool

T = "!torch.vtensor<[3,7],f32>"
TO_LINALG = "--torch-backend-to-linalg-on-tensors-backend-pipeline"


def wheel_why(folder, program, text, *flags):
    (path := folder / "input.mlir").write_text(text)
    return findings(recording_of(Source(tool=(compiler(program), str(path), *flags))).trace())


def evidence(finding):
    return [line.text for _, line in finding.lines()]


@pytest.mark.parametrize(
    ("body", "culprit"),
    [
        (f"%r = torch.aten.logcumsumexp %t, %one : {T}, !torch.int -> {T}", "logcumsumexp"),
        (
            "%by = torch.prim.ListConstruct %n, %one : (!torch.int, !torch.int) -> !torch.list<int>"
            f"\n%r = torch.aten.tile %t, %by : {T}, !torch.list<int> -> {T}",
            "tile",
        ),
    ],
)
def test_a_constant_leads_to_the_op_that_keeps_it_alive(tmp_path, body, culprit):
    text = f"""func.func @f(%t: {T}, %n: !torch.int) -> {T} {{
      %one = torch.constant.int 1
      {body}
      return %r : {T}
    }}"""
    (finding,) = wheel_why(tmp_path, "torch-mlir-opt", text, TO_LINALG)
    said = "stopped at torch.constant.int (line 2)", "convert-torch-to-linalg"
    assert_says(finding, "no-pattern", f"torch.aten.{culprit}", *said)
    assert culprit in finding.excerpt[0]


def toy_why(folder, text, *patterns):
    code = f"""
    def declining(root, name, reason=""):
        return Pattern(root, lambda *_: Declined(reason), name)

    def making(root, name, product, *types):
        def rewrite(op, operands, rewriter):
            rewriter.replace_with_new(op, product, [], list(types))
        return Pattern(root, rewrite, name)

    @define_pass("mine")
    def run(lowering):
        lowering.target.illegal("toy", "bad").legal("good")
        lowering.add({", ".join(patterns)})
    """
    return why(text, patterns=(patterns_file(folder, code),))


def test_a_constant_that_lacks_a_pattern_of_its_own_is_the_cause(tmp_path):
    text = '%c = "toy.c"() : () -> i8\n"toy.use"(%c) : (i8) -> ()'
    (finding,) = toy_why(tmp_path, text, 'making("toy.use", "use", "good.use")')
    assert_says(finding, "no-pattern", "toy.c")


def test_what_feeds_an_op_is_all_but_its_constants(tmp_path):
    makers = ["good.constant", *(f"good.maker{n}" for n in range(6))]
    lines = [f'%v{n} = "{name}"() : () -> i8' for n, name in enumerate(makers)]
    values = ", ".join(f"%v{n}" for n in range(7))
    text = "\n".join([*lines, f'"toy.use"({values}) : ({", ".join(["i8"] * 7)}) -> ()'])
    (finding,) = toy_why(tmp_path, text, 'declining("toy.use", "use", "needs constants")')
    said = "fed by 2 earlier operands; and by %v3, the result of good.maker2", "good.maker5"
    assert_says(finding, "declined", "toy.use", *said)


WRAPPED = """
"toy.wrap"() ({
  "inner.xor"() : () -> ()
  "inner.yield"() : () -> ()
}) : () -> ()"""


@pytest.mark.parametrize(("reason", "is_told"), [("", True), ("odd body", True), ("no GPU", False)])
def test_a_wrappers_body_is_named_unless_it_was_declined_for_something_else(
    tmp_path, reason, is_told
):
    (finding,) = toy_why(tmp_path, WRAPPED, f'declining("toy.wrap", "wrap", "{reason}")')
    assert ("Its body holds inner.xor (line 3)." in finding.summary) == is_told
    assert ("inner.xor" in finding.excerpt[0]) == is_told


def test_a_log_has_the_body_in_its_note(tmp_path):
    text = """func.func @f(%a: i16 {secret.secret}) -> i16 {
      %b = arith.muli %a, %a : i16
      %c = arith.xori %b, %a : i16
      return %c : i16
    }"""
    flags = "--annotate-module=backend=openfhe", "--mlir-to-bgv"
    finding = wheel_why(tmp_path, "heir-opt", text, *flags)[0]
    assert_says(finding, "declined", "secret.generic", "Its body holds arith.xori")
    assert "arith.xori" in finding.excerpt[0] and len(evidence(finding)) < 10


def test_a_replacement_of_another_type_is_blamed_and_not_its_user(tmp_path):
    text = '%a = "toy.a"() : () -> i8\n"good.use"(%a) : (i8) -> ()'
    (finding,) = toy_why(tmp_path, text, 'making("toy.a", "widen", "good.a", I64)')
    assert_says(finding, "live-cast", "toy.a", "from i8 into i64", "no type converter called for")
    assert finding.pattern == "widen"


def test_patterns_that_disown_an_op_get_one_line_after_the_telling_reason(tmp_path):
    (finding,) = toy_why(
        tmp_path,
        '"toy.a"() : () -> ()',
        'declining(None, "mute")',
        'declining(None, "pointwise", "not a pointwise op")',
        'declining(None, "tidy", "no update necessary")',
        'declining(None, "reduce", "the axis is not constant")',
    )
    assert_says(finding, "declined", "toy.a", "the axis is not constant")
    assert "pointwise" not in finding.summary and finding.pattern == "reduce"
    assert [each for each in evidence(finding) if "pointwise" in each or "mute" in each] == [
        "mute, pointwise and tidy, for any op, declined"
    ]


def test_a_reason_that_was_given_for_another_patterns_op_tells_nothing(tmp_path):
    text = '"toy.a"() : () -> ()\n"toy.b"() : () -> ()'
    general = 'Pattern(None, lambda *_: Declined("pass"), "general", benefit=2)'
    (finding,) = toy_why(tmp_path, text, general, 'making("toy.a", "a", "good.a")')
    assert_says(finding, "no-pattern", "toy.b", "general, for any op, declined")


def test_the_summary_names_what_each_rolled_back_pattern_made(tmp_path):
    patterns = (f'making("toy.a", "to_{each}", "bad.{each}")' for each in "xyz")
    (finding,) = toy_why(tmp_path, '"toy.a"() : () -> ()', *patterns)
    made = (f"to_{each} rewrote toy.a and made bad.{each}" for each in "xyz")
    assert_says(finding, "illegal-result", "toy.a", *made)


def test_an_op_is_followed_back_through_several_passes(tmp_path):
    text = """
    func.func @f(%n: index) {
      affine.for %i = 0 to %n {}
      return
    }"""
    flags = "--lower-affine", "--convert-scf-to-cf", ARITH, FUNC, RECONCILE
    finding = tool_why(tmp_path, text, *flags)[0]
    assert "made it from scf.for, and it goes back to affine.for (line 3)" in finding.summary


SUM = """// CHECK: arith.addi
// NONE-NOT: math.erf
// NEVER: arith.shli
func.func @f(%a: i32, %x: f32) -> (i32, f32) {
  %zero = arith.constant 0 : i32
  %b = arith.addi %a, %zero : i32
  %e = math.erf %x : f32
  return %b, %e : i32, f32
}"""


@pytest.fixture
def piped(cli, tmp_path, monkeypatch):
    def ask(flags, reader, *arguments):
        (tmp_path / "in.mlir").write_text(SUM)
        monkeypatch.chdir(tmp_path)
        first, second = [llvm_tool("mlir-opt"), "in.mlir", *flags], [llvm_tool(reader), *arguments]
        command = f"{shlex.join(first)} | {shlex.join(second)}"
        answer = json.loads(cli("why", "--json", "--", "sh", "-c", command).out)
        return answer["findings"][0], answer["advice"]

    return ask


@pytest.mark.parametrize(
    ("flag", "prefix", "line", "op", "words"),
    [
        ("--canonicalize", "CHECK", 1, "arith.addi", "a fold of canonicalize removed the last"),
        ("--convert-math-to-llvm", "NONE", 2, "math.erf", "has no pattern for math.erf"),
        ("--cse", "NEVER", 3, None, "No op of this run was ever called arith.shli"),
    ],
)
def test_filecheck_is_answered_with_what_became_of_the_op(piped, flag, prefix, line, op, words):
    finding, _ = piped([flag], "FileCheck", "in.mlir", f"--check-prefix={prefix}")
    assert finding["location"].startswith(f"in.mlir:{line}:") and words in finding["summary"]
    assert op in (None, finding["op"]) and "Input was" not in finding["summary"]


def test_what_a_translation_refuses_is_traced_and_mended(piped):
    finding, advice = piped(["--convert-to-llvm"], "mlir-translate", "--mlir-to-llvmir")
    assert (finding["op"], finding["location"]) == ("math.erf", "in.mlir:7:8")
    assert advice["checked"] and "mlir-translate" not in advice["command"]


def test_a_pipe_with_no_reconciling_is_mended_for_its_translation(piped):
    finding, advice = piped([FUNC], "mlir-translate", "--mlir-to-llvmir")
    assert finding["op"] == "arith.constant" and "the arith dialect" in finding["summary"]
    assert advice["checked"] and RECONCILE in advice["command"]


def test_a_decomposition_that_declined_says_why_the_op_is_left(tmp_path):
    text = f"""func.func @f(%t: {T}, %l: !torch.list<int>) -> {T} {{
      %r = torch.aten.roll %t, %l, %l : {T}, !torch.list<int>, !torch.list<int> -> {T}
      return %r : {T}
    }}"""
    flag = "--torch-function-to-torch-backend-pipeline"
    (finding,) = wheel_why(tmp_path, "torch-mlir-opt", text, flag)
    assert_says(finding, "error", "torch.aten.roll", "DecomposeAtenRollOp of torch-decompose")


def test_an_error_on_a_function_leads_to_what_its_words_fit(tmp_path):
    text = """func.func @f() {
      %small = memref.alloca() : memref<4xf32>
      %large = memref.alloca() : memref<65536xf32>
      return
    }"""
    flag = "--pass-pipeline=builtin.module(func.func(iree-llvmcpu-check-ir-before-llvm-conversion))"
    (finding,) = wheel_why(tmp_path, "iree-opt", text, flag)
    assert_says(
        finding, "error", "func.func", "memref.alloca (line 3) of the type memref<65536xf32>"
    )


def test_an_error_that_quotes_only_its_own_op_fits_nothing_inside_it(tmp_path):
    text = """spirv.module @shader Logical GLSL450 {
      spirv.func @idle() "None" { spirv.Return }
    }"""
    (finding,) = tool_why(tmp_path, text, "--spirv-lower-abi-attrs")
    assert_says(finding, "error", "spirv.module", "missing SPIR-V target env")
    assert "spirv.func" not in finding.summary
