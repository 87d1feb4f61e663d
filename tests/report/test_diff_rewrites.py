"""`diff` on what is dropped, and on the steps outside conversions."""

import pytest

from rewritedbg.report.diff import compare
from rewritedbg.report.diff.identical import identical_steps
from rewritedbg.report.diff.spelling import is_same
from rewritedbg.report.diff.text import comparison_lines
from rewritedbg.trace import Trace, load
from rewritedbg.trace import events as ev
from tests.report.test_history import ADD, LOWERING, MATMUL, VECTORIZING
from tests.tools import llvm_tool

SUMS = """func.func @f(%x: i32, %y: i32) -> (i32, i32, i32) {
  %c = arith.constant 1 : i32
  %a = arith.addi %x, %c : i32
  %b = arith.addi %a, %c : i32
  %m = arith.muli %x, %y : i32
  %n = arith.muli %x, %y : i32
  return %b, %m, %n : i32, i32, i32
}
"""


@pytest.fixture
def lowered(cli, tmp_path):
    def record(*kept):
        (tmp_path / "a.mlir").write_text(ADD)
        (code := tmp_path / f"{len(kept)}.py").write_text(LOWERING.replace("KEPT", repr(kept)))
        trace = code.with_suffix(".rwtrace")
        assert cli("record", "-o", trace, tmp_path / "a.mlir", "--patterns", code).status == 0
        return load(trace)

    return record


@pytest.fixture
def run(cli, tmp_path):
    def record(text, *flags, options=()):
        (tmp_path / "a.mlir").write_text(text)
        trace = tmp_path / f"{len(list(tmp_path.iterdir()))}.rwtrace"
        tool = llvm_tool("mlir-opt"), tmp_path / "a.mlir", *flags
        assert cli("record", "-o", trace, *options, "--", *tool).status == 0
        return load(trace)

    return record


def marked(comparison):
    lines = comparison_lines(comparison, "AB")
    return [each.partition("> ")[2] for each in lines if each[10:12] == "> "]


def test_a_dropped_attribute_is_found_at_its_step(lowered):
    whole, lossy = lowered("fastmath", "my.tag"), lowered("fastmath")
    found = compare(whole, lossy)
    assert found.parting.kind == "dropped"
    assert "only B drops its attribute my.tag" in found.parting.summary
    assert ["my.tag" in each for each in marked(found)] == [True, False]
    assert "only A drops" in compare(lossy, whole).parting.summary


def test_a_dropped_location_is_found_at_its_step(lowered):
    whole = lowered()
    events = list(Trace(whole.header, whole.events).events)
    made = [each for each in events if type(each) is ev.Create][-1]
    made.file = made.line = made.column = 0
    found = compare(lowered(), Trace(whole.header, events))
    assert "only B drops its location" in found.parting.summary
    assert [each[-11:] for each in marked(found)] == ["a.mlir:2:8)", "oc(unknown)"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("dense<[1.0, 1.0]> : vector<2xf32>", "dense<1.000000e+00> : vector<2xf32>", True),
        ("dense<[1.0, 2.0]> : vector<2xf32>", "dense<[1.0, 3.0]> : vector<2xf32>", False),
        ('dense<"0x01FF"> : vector<2xi8>', "dense<[1, -1]> : vector<2xi8>", True),
        ("affine_map<(i) -> (2 * i)>", "affine_map<(d0) -> (d0 * 2)>", True),
        ("[affine_map<(i, j) -> (j)>]", "[affine_map<(d0, d1) -> (d0)>]", False),
        ("affine_set<(i)[n]: (n-i >= 0)>", "affine_set<(d0)[s0] : (s0 - d0 >= 0)>", True),
        ("affine_set<(i) : (i >= 0)>", "affine_set<(d0) : (d0 - 1 >= 0)>", False),
        ("dense<[", "dense<[1", False),
    ],
)
def test_attributes_are_compared_by_meaning(one, other, same):
    assert is_same(one, other) == same


def test_the_times_of_passes_are_no_difference(run):
    a = run(SUMS, "--canonicalize", "--cse")
    slower = [
        ev.Measure(each.depth, each.ops_before, each.ops_after, each.microseconds + 1000)
        if type(each) is ev.Measure
        else each
        for each in a.events
    ]
    assert a.count(ev.Measure) == 2
    assert identical_steps(a, Trace(a.header, slower)) == len(a)


def test_greedy_runs_part_at_the_op_that_one_leaves_alone(run):
    without = "--disable-pattern", "AddIAddConstant"
    found = compare(run(SUMS, "--canonicalize"), run(SUMS, "--canonicalize", options=without))
    a, b = found.parting.a, found.parting.b
    assert (a.pattern, b.does) == ("AddIAddConstant", "it is left alone")
    assert a.text == b.text == "%b = arith.addi %a, %c : i32"


def test_runs_part_at_a_rewrite_with_no_driver(run):
    found = compare(run(SUMS, "--cse", "--canonicalize"), run(SUMS, "--canonicalize"))
    assert (found.agreed, found.parting.a.within) == (0, "cse")
    assert found.parting.a.text.startswith("%n = arith.muli")


def test_work_in_another_order_is_no_difference_if_the_result_is_the_same(run):
    orders = "--canonicalize=top-down=true", "--canonicalize=top-down=false"
    text = SUMS.replace("  return", "  %d = arith.subi %x, %y : i32\n  return")
    a, b = (run(text, each) for each in orders)
    assert compare(a, b).same
    assert "leave the same IR" in compare(a, b).notes[0]


def test_two_runs_of_bufferization_do_not_part(run):
    assert compare(run(MATMUL, *VECTORIZING), run(MATMUL, *VECTORIZING)).same
