"""The same mistakes in a patterns file. Each body marks the line that is to blame."""

import textwrap
from pathlib import Path

import pytest

from rewritedbg.report.why import findings
from rewritedbg.trace import events as ev
from rewritedbg.trace import steps
from rewritedbg.views.sites import actor_frame, frame_at, maker_frame
from tests.report.why.asking import ARITH, assert_says, patterns_file
from tests.running import trace_of

PROGRAM = """
func.func @f(%a: f64, %b: f64) -> f64 {
  %s = "toy.add"(%a, %b) : (f64, f64) -> f64
  return %s : f64
}"""
LOWERING = """
def sum_of(rewriter, operands):
    return rewriter.value("arith.addf", operands, F32)

@pattern("toy.add")
def add(op, operands, rewriter):
    rewriter.replace(op, sum_of(rewriter, operands))

@pattern("toy.add", benefit=2)
def hasty(op, operands, rewriter):
    return Declined("never")

@pattern("func.func")
def function(op, operands, rewriter):
    rewriter.convert_region_types(op.regions[0])
    retype(op, rewriter)

def retype(op, rewriter):
    narrow = FunctionType((F32, F32), (F32,))
    rewriter.modify(op, properties={{**op.properties, "function_type": narrow}})

@pattern("func.return")
def end(op, operands, rewriter):
    rewriter.replace_with_new(op, "func.return", operands)

def is_narrow(op):
    return F64 not in op.get("function_type").inputs

{changes}

@define_pass("narrow", rollback={rollback})
def narrow(lowering):
    converter = lowering.converter
    converter.rule(FloatType)(lambda type: F32)
    converter.source_materialization(lambda builder, cast: KEEP_CAST)
    converter.target_materialization(lambda builder, cast: KEEP_CAST)
    lowering.target.illegal("toy").legal("arith").dynamic("func.func", is_narrow)
    lowering.target.dynamic("func.return", converter.is_legal)
    lowering.add(add, hasty, function, end)
"""
ADD, HASTY = (
    f'@pattern("toy.add", benefit={benefit})\ndef {name}(op, operands, rewriter):\n'
    for name, benefit in (("add", 1), ("hasty", 2))
)
FUNCTION = '@pattern("func.func")\ndef function(op, operands, rewriter):\n'


@pytest.fixture(params=[True, False], ids=["rollback", "immediate"])
def rollback(request):
    return request.param


def traced(folder, changes="", *flags, rollback=True, program=PROGRAM):
    path = patterns_file(folder, LOWERING.format(changes=changes, rollback=rollback))
    return trace_of(program, "--narrow", *flags, patterns=(path,))


def function(head, *lines):
    return head + textwrap.indent("\n".join(lines), "    ")


def text_at(source):
    file, _, line = str(source).rpartition(":")
    return Path(file).read_text().split("\n")[int(line) - 1].strip()


def test_the_lowering_itself_is_clean(tmp_path, rollback):
    assert findings(traced(tmp_path, rollback=rollback)) == []


def test_a_misuse_is_found_after_many_harmless_attempts_of_its_pattern(tmp_path):
    harmless = "".join(
        f'  %h{n} = "toy.add"(%a, %a) : (f32, f32) -> f32\n  arith.negf %h{n} : f32\n'
        for n in range(300)
    )
    program = PROGRAM.replace("%a: f64", "%a: f32").replace(
        '  %s = "toy.add"(%a', harmless + '  %s = "toy.add"(%b'
    )
    changes = function(ADD, "op.result.replace_uses(operands[0])", "rewriter.erase(op)")
    [found] = findings(traced(tmp_path, changes, rollback=False, program=program))
    assert_says(found, "misuse", "func.return", "(line 604) without the rewriter")


@pytest.mark.parametrize(
    ("changes", "line", "phrase"),
    [
        (function(ADD, "pass"), "@pattern", "reported success, but neither"),
        (function(ADD, "rewriter.erase(op)"), "rewriter.erase", "func.return (line 4) still used"),
        (
            function(ADD, "op.result.replace_uses(sum_of(rewriter, operands))", "op.erase()"),
            "@pattern",
            "erased toy.add (line 3) without the rewriter",
        ),
        (
            function(ADD, "op.result.replace_uses(operands[0])", "rewriter.erase(op)"),
            "@pattern",
            "changed the operands of func.return (line 4) without the rewriter",
        ),
        (
            function(HASTY, "op.attributes = {'seen': I1}", "return Declined('no')"),
            "@pattern",
            "changed the attributes of toy.add and then declined",
        ),
        (
            function(HASTY, "op.block.insert(Op('low.mark'), op)", "return Declined('no')"),
            "@pattern",
            "built low.mark and then declined",
        ),
    ],
    ids=["idle", "erase-used", "raw-erase", "raw-uses", "raw-change-fails", "raw-build-fails"],
)
def test_a_misuse(tmp_path, rollback, changes, line, phrase):
    [found] = findings(traced(tmp_path, changes, rollback=rollback))
    assert found.kind == "misuse" and phrase in found.summary, found.summary
    assert found.pattern in changes and text_at(found.source).startswith(line)


def test_building_and_declining_is_a_misuse_only_without_rollback(tmp_path):
    changes = function(HASTY, "sum_of(rewriter, operands)", "return Declined('no')")
    assert findings(traced(tmp_path, changes)) == []
    [found] = findings(traced(tmp_path, changes, rollback=False))
    assert_says(found, "misuse", "toy.add", "built arith.addf and then declined")
    assert text_at(found.source).startswith("return rewriter.value")


@pytest.mark.parametrize(
    ("changes", "line", "phrase"),
    [
        (
            function(ADD, "rewriter.replace_with_new(op, 'arith.addf', op.operands, [F32])"),
            "rewriter.replace_with_new",
            "The converted operands had it as f32",
        ),
        (function(FUNCTION, "retype(op, rewriter)"), "rewriter.modify", "its block arguments"),
        (function("def is_narrow(op):\n", "return True"), "def is_narrow", "callback passed"),
    ],
    ids=["own-operand", "old-arguments", "lax"],
)
def test_a_slip(tmp_path, rollback, changes, line, phrase):
    [found] = findings(traced(tmp_path, changes, rollback=rollback))
    assert found.kind == "error" and phrase in found.summary, found.summary
    assert text_at(found.source).startswith(line)


def test_a_callback_that_passes_nothing(tmp_path):
    [found] = findings(traced(tmp_path, function("def is_narrow(op):\n", "return False")))
    assert_says(found, "illegal-result", "func.func", "passed no op at all")
    assert text_at(found.source) == "def is_narrow(op):"


def test_invalid_ir_is_traced_back_over_a_later_pass(tmp_path):
    changes = function(ADD, "rewriter.replace_with_new(op, 'arith.addi', operands, [F32])")
    [found] = findings(traced(tmp_path, changes, "--convert-func-to-llvm"))
    assert_says(found, "error", "arith.addi", "add built that arith.addi")
    assert found.passes[0] == "narrow" and "'arith.addi'" in text_at(found.source)


def test_edits_and_conversions_have_the_users_frames(tmp_path):
    trace = traced(tmp_path)
    [attempt] = (each for each in steps(trace) if each.detail == "add")
    [made] = attempt.events(ev.Create)
    assert [each.function for each in trace.frames(made.site)] == ["sum_of", "add"]
    [replace], [answer] = attempt.events(ev.Replace), attempt.events(ev.ConvertType)
    assert text_at(frame_at(trace, replace.site)).startswith("rewriter.replace(op, sum_of")
    assert text_at(frame_at(trace, answer.site)).startswith("converter.rule(FloatType)")
    verdict = next(each for each in steps(trace) if each.op_name == "func.func")
    assert actor_frame(verdict).function == "is_narrow"


def test_built_in_patterns_have_no_sites(tmp_path):
    trace = traced(tmp_path, "", ARITH)
    made = [each.id for each in trace.events if isinstance(each, ev.Create)]
    sited = {trace.op_name(op) for op in made if maker_frame(trace, op)}
    assert sited == {"arith.addf", "func.return"} and "llvm.fadd" in trace.op_names
