import re
import subprocess
from functools import cache
from pathlib import Path

import pytest

from rewritedbg.cli.learning import course_of
from rewritedbg.lessons.lesson import bundled, find_lesson
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.explain import conversion, explain
from rewritedbg.trace import Step, Trace, steps
from rewritedbg.trace import events as ev
from tests.tools import LLVM_BIN, SAMPLES, llvm_tool, required
from tests.tui.driving import SMALL, debugging


@cache
def run_of(lesson):
    return course_of(find_lesson(lesson)).tour().record(lambda _: None)


@pytest.mark.parametrize(
    ("lesson", "step", "says", "function"),
    [
        ("legality", "pass builtin.module", "with a partial conversion", "applyPartialConversion"),
        ("legality", "verdict arith.constant", "legal (dialect 'arith' is legal)", "isLegal"),
        ("legality", "verdict arith.addi", "lower_add made arith.addi", "isLegal"),
        ("legality", "verdict log.note", "stays, as a partial conversion allows", "convert"),
        ("legality", "pattern toy.add", "The old op stays until the commit", "replaceOp"),
        ("patterns", "fold arith.addi", "folds to a value that already exists", "legalizeWithFold"),
        (
            "patterns",
            "pattern toy.scale declined",
            "3 is not a power of two. The next pattern",
            "legalizeWithPattern",
        ),
        (
            "types",
            "pattern toy.add",
            "stood for %tip, so the driver made a target cast",
            "remapValues",
        ),
        ("types", "commit", "makes 1 source cast", "applyRewrites"),
        (
            "types",
            "cast",
            "target materialization builds toy.to_cents",
            "materializeTargetConversion",
        ),
        (
            "signatures",
            "pattern func.func",
            "changes func.func in place",
            "applySignatureConversion",
        ),
        ("signatures", "verdict func.func legal", "in place, so it is judged again", "isLegal"),
        (
            "one-to-n",
            "pattern toy.product",
            "takes one value for each operand",
            "getOneToOneAdaptorOperands",
        ),
        ("one-to-n", "cast", "from nothing to tuple<> has no user", "reconcileUnrealizedCasts"),
        ("rollback", "verdict math.ipowi", "the work of as_power is undone", "legalize"),
        ("rollback", "rollback", "All that as_power did to toy.square is undone", "resetState"),
        ("passes", "rollback", "undoes the whole conversion", "undoRewrites"),
    ],
)
def test_a_step_is_explained_in_its_own_terms(lesson, step, says, function):
    found = next(
        s for s in steps(run_of(lesson)) if f"{s.kind} {s.op_name} {s.outcome}".startswith(step)
    )
    explanation = explain(found)
    assert says in explanation.text
    assert explanation.function.split("::")[-1] == function


def test_no_rule_ends_only_a_full_conversion():
    *_, partial, full = (
        explain(s).text for s in steps(run_of("passes")) if s.op_name == "log.note"
    )
    assert "so it stays" in partial
    assert "the conversion fails: a full one" in full


@pytest.mark.parametrize("lesson", [each.name for each in bundled()])
def test_the_last_step_of_a_trace_cut_anywhere_is_explained(lesson):
    whole = run_of(lesson)
    for start in (at for at, each in enumerate(whole.events) if type(each) is ev.Step):
        cut = Trace(whole.header, whole.events[: start + 1])
        explanation = explain(Step(cut, len(cut)))
        assert explanation.function
        assert explanation.text.endswith(".")
        assert "there is no pattern" not in explanation.text  # It cannot know that yet.


def test_a_real_tools_steps_get_the_engines_explanations():
    file, flags = str(SAMPLES / "at.mlir"), ("--finalize-memref-to-llvm", "--convert-func-to-llvm")
    sources = Source(file, flags), Source(tool=(llvm_tool("mlir-opt"), file, *flags))
    ours, theirs = ([explain(s).function for s in steps(recording_of(x).trace())] for x in sources)
    assert sorted(ours) == sorted(theirs)


def test_call_lowering_names_the_backends_function():
    pytest.importorskip("llvmlite")
    trace = recording_of(Source(str(SAMPLES / "calls/saxpy.ll"))).trace()
    explanation = explain(next(each for each in steps(trace) if each.detail == "DefaultPointee"))
    assert "%unused points to i8" in explanation.text
    assert explanation.function == "getArgSPIRVType"


def test_llvm_has_the_functions_that_are_named():
    libraries = [
        required(LLVM_BIN.parent / f"lib/libMLIR{each}.a") for each in ("TransformUtils", "Pass")
    ]
    symbols = subprocess.run(["nm", "-C", *libraries], capture_output=True, text=True).stdout
    named = {explain(step).function for each in bundled() for step in steps(run_of(each.name))}
    source = Path(conversion.__file__).read_text().replace("{_IMPL}", conversion._IMPL)
    named |= set(re.findall(r'"((?!SPIRV|IRTranslator)\w+::\w+|apply\w+)"', source))
    assert len(named) > 18
    # These two are virtual or inline, so only the header has them.
    header = (LLVM_BIN.parent / "include/mlir/Pass/Pass.h").read_text()
    unknown = {each for each in named if f"::{each}(" not in symbols}
    assert {each for each in unknown if f" {each.removeprefix('Pass::')}(" not in header} == set()


async def test_the_toggle_follows_the_step():
    async with debugging("at", SMALL) as user:
        assert "EXPLAIN" not in user.sees()
        await user.press("x")
        assert "This is the input" in user.sees("#explanation")
        await user.press("f", "s")
        assert "In LLVM: applyPartialConversion" in user.sees("#explanation")
        await user.go(next(s.number for s in steps(user.session.cursor.trace) if s.pattern))
        assert "ConversionPatternRewriterImpl::remapValues" in user.sees("#explanation")
        await user.press("x")
        assert "EXPLAIN" not in user.sees()
