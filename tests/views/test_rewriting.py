"""The steps outside conversions, as `steps`, `show` and `stats` word them."""

import json
import re
from pathlib import Path

import pytest

from rewritedbg.lessons.lesson import BUNDLED
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.show import Shown
from rewritedbg.report.stats import stats
from rewritedbg.report.steps import step_list
from rewritedbg.session.breakpoints import breakpoint_at
from rewritedbg.session.scanning import finished
from rewritedbg.session.search import search
from rewritedbg.trace import Sort, Step, Trace, load
from rewritedbg.trace import events as ev
from rewritedbg.views.effects import effect_words
from rewritedbg.views.index import Index
from rewritedbg.views.lines import plain
from rewritedbg.views.tried import tried_lines
from tests.tools import SAMPLES, llvm_tool

LESSON = BUNDLED / "12-greedy"
RECORDED = str(LESSON / "run.jsonl")
TWINS = """
func.func @f(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %c = arith.addi %a, %b : i32
  return %c : i32
}
"""


def run(file, *flags):
    return recording_of(Source(tool=(llvm_tool("mlir-opt"), str(file), *flags))).trace()


def listed(trace):
    return [line.split(maxsplit=1)[1] for line in step_list(trace, as_json=False)]


def objects(trace, kind):
    return [e for e in map(json.loads, step_list(trace, as_json=True)) if e["kind"] == kind]


@pytest.fixture
def twins(tmp_path):
    (path := tmp_path / "twins.mlir").write_text(TWINS)
    return path


def test_a_drivers_steps_name_their_ops():
    rows = listed(load(RECORDED))
    assert rows[1:3] == ["✓ greedy driver in builtin.module  converged", "◆ iteration 1"]
    assert rows[4:9] == [
        "· visit func.func @f  unchanged",
        "− arith.muli  dead, erased",
        "· visit arith.constant  unchanged",
        "◇ visit arith.addi  changed",
        "✓ fold arith.addi  folded",
    ]
    assert rows[41] == "· iteration 2  no change"


def test_the_lessons_trace_is_what_the_tool_does_today():
    assert listed(run(LESSON / "input.mlir", "--canonicalize")) == listed(load(RECORDED))
    assert not re.search(r"/\w", Path(RECORDED).read_text("utf-8"))


def test_an_attempt_names_its_driver_and_source(twins):
    greedy = objects(load(RECORDED), "pattern")
    assert {each["driver"] for each in greedy} == {"greedy"}
    engine = recording_of(Source(str(SAMPLES / "at.mlir"))).trace()
    first = objects(engine, "pattern")[0]
    assert first["driver"] == "conversion"
    assert re.fullmatch(r".*\.py:\d+", first["source"])
    twins.write_text(TWINS.replace("addi", "divsi").replace("muli %x, %x", "andi %x, %x"))
    walked = objects(run(twins, "--arith-unsigned-when-equivalent"), "pattern")
    assert {each["driver"] for each in walked} == {"walk"}


def test_a_pass_with_no_driver_says_what_replaced_what(twins):
    first = objects(run(twins, "--cse"), "rewrite")[0]
    assert first["detail"] == "replaces arith.muli with arith.muli %a"
    assert first["replaced"] == [{"op": "arith.muli", "from": ["%b"], "to": [["%a"]]}]


@pytest.mark.parametrize(("step", "words"), [(9, "%x"), (21, "arith.addi; makes arith.constant")])
def test_a_replacement_that_was_not_told_is_read_off_its_users(step, words):
    told = load(RECORDED)
    untold = Trace(told.header, [each for each in told.events if type(each) is not ev.Replace])
    for trace in (told, untold):
        assert effect_words(Step(trace, step)) == f"replaces arith.addi with {words}"


def test_outside_a_conversion_nothing_is_mapped_or_waits():
    shown = Shown(load(RECORDED), 21)
    assert shown.json()["mapping"] == []
    assert re.search(r"becomes +%\w+ = arith.addi %x, ", text := shown.text())
    assert not any(word in text for word in ("commit", "operands", "types"))


def test_what_never_ended_is_not_said_to_have_changed_nothing():
    whole = load(RECORDED)
    start = next(at for at in range(len(whole.events)) if whole.step_at(at) == 45)
    cut = Trace(whole.header, [*whole.events[: start + 1], ev.Step("fold", 4, whole.op_at(45))])
    rows = listed(cut)
    assert (rows[41], rows[44]) == ("◆ iteration 2", "? visit arith.addi  unknown")
    looping = Trace(whole.header, [*whole.events[: start + 1], ev.Repeating(2000)])
    assert listed(looping)[1] == "∞ greedy driver in builtin.module  loops"


def test_a_success_that_changes_nothing_is_called_so():
    whole = load(RECORDED)
    start = next(at for at in range(len(whole.events)) if whole.step_at(at) == 21)
    empty = Trace(whole.header, [*whole.events[: start + 1], ev.Outcome(4, "applied")])
    said = "it claims success, and no op changed"
    assert said in Shown(empty, 21).text()
    assert said not in Shown(whole, 21).text()


@pytest.mark.parametrize(
    ("spec", "steps"),
    [
        ("rewrite", [6, 9, 10, 21, 22, 23, 24]),
        ("AddIAddConstant", [14, 21, 26, 46]),
        ("arith.subi", [33, 51]),
        ("gave-up", []),
    ],
)
def test_breakpoints(spec, steps):
    assert finished(breakpoint_at(Index(load(RECORDED)), spec)).steps == steps


def test_search_finds_folded_steps():
    assert finished(search(Index(load(RECORDED)), "AddIAddConstant declined")).steps == [14, 26, 46]


def test_a_driver_that_gives_up_is_marked():
    trace = run(LESSON / "input.mlir", "--canonicalize=max-iterations=1")
    assert trace.sorts[2] == Sort.GAVE_UP
    assert listed(trace)[1] == "∞ greedy driver in builtin.module  gave up"


def test_an_op_shows_why_it_was_not_vectorized():
    trace = run(Path(__file__).parent / "programs/no_vectorize.mlir", "--transform-interpreter")
    ops = {trace.op_name(op): op for op in map(trace.op_at, trace.find("visit"))}
    named, inner = (plain(tried_lines(Index(trace), ops[n], 1)) for n in ("linalg.exp", "math.exp"))
    assert re.search(r"VectorizationPattern  declined at step \d+, and gave no reason", named)
    assert "Unsupported Op, cannot vectorize" in inner


def test_stats_measure_each_place_in_the_pipeline(twins):
    twins.write_text(TWINS + TWINS.replace("@f", "@g"))
    counts = stats(run(twins, "--pass-pipeline=builtin.module(func.func(cse,cse),cse,cse)"))
    stages = [(each.runs, each.ops_before, each.ops_after) for each in counts.pipeline]
    assert stages == [(2, 10, 8), (2, 8, 8), (1, 9, 9), (1, 9, 9)]


def test_stats_name_the_patterns_tried_most_in_vain():
    first = stats(load(RECORDED)).in_vain[0]
    assert (first.pattern, first.declines, first.successes) == ("AddIAddConstant", 3, 1)
