"""How one op reads, whatever the trace says of its syntax."""

import pytest

from rewritedbg.ir import Op
from rewritedbg.ir.text import parse_module, print_op
from rewritedbg.report.ir_text import op_line, op_text
from rewritedbg.report.ir_text.brackets import folded
from rewritedbg.trace import Snapshot, Trace
from rewritedbg.trace import events as ev
from tests.running import trace_of

WIDE = "a.b {m = [affine_map<(d0) -> (d0)>]} %x : tensor<4x#t.layout<{by = [1, 2]}>> {%size_of} {…}"
OUTLINE = "%3 = a.b %1, %2 : i8"


def line_with(*syntaxes, operands=(1, 2)):
    events = [
        *(ev.Text("i8"), ev.Text("7 : i8"), ev.Shape("builtin.module", regions=1)),
        *(ev.Shape("a.b", (1,)), *syntaxes, ev.Create(1, 0, 1), ev.Block(3, 2, (1, 2), (1, 1))),
        *(ev.Create(4, 3, 2, (3,), operands), ev.Root(1)),
    ]
    trace = Trace(ev.Header(producer="probe", producer_version="", command=[]), events)
    return op_line(Snapshot(trace, 0), 4)


def test_holes_are_filled_and_the_rest_stays_text():
    syntax = ev.Syntax(2, (1, 1), "a.b {0} ``\x1b `v1`,\n    `v0` `u` : `t`", (2, 1))
    assert line_with(syntax) == "%3 = a.b {0} `\\x1b %2, %1 7 : i8"


def test_a_form_for_equal_operands_serves_no_others():
    syntax = ev.Syntax(2, (1, 1), "a.b `v0` by `v0`", repeats=(0, 0))
    assert line_with(syntax, operands=(2, 2)) == "%3 = a.b %2 by %2"
    assert line_with(syntax) == OUTLINE


def test_an_op_with_no_syntax_of_its_own_is_in_the_generic_form():
    assert line_with(ev.Syntax(2, (1, 1))) == '%3 = "a.b"(%1, %2) : (i8, i8) -> i8'


@pytest.mark.parametrize("form", ["`v2`", "`vx`", "`b0`", "`r0`", "`m0`", "`e0;;d1`", "`q`"])
def test_a_damaged_form_is_passed_over(form):
    assert line_with(ev.Syntax(2, (1, 1), f"a.b {form}")) == OUTLINE


def test_an_outline_has_names_and_types_first_and_may_fold_the_rest():
    text = """"toy.func"() <{function_type = (i8) -> i8, sym_name = "f"}> ({
    }) {kernel, sizes = [1000, 2000, 3000, 4000, 5000], small = 1} : () -> ()"""
    snapshot = Snapshot(trace_of(text, "--convert-arith-to-llvm"), 0)
    op = list(snapshot.walk(snapshot.root))[1]
    start = "toy.func @f : (i8) -> i8 {kernel, sizes = "
    assert op_line(snapshot, op) == start + "[1000, 2000, 3000, 4000, 5000], small = 1 : i64} {…}"
    assert op_text(snapshot, op, folds=True).pieces == [start + "…, small = 1 : i64} {", "}"]


@pytest.mark.parametrize(
    ("width", "wanted"),
    [
        (len(WIDE), WIDE),
        (80, "a.b {…} %x : tensor<4x#t.layout<{by = [1, 2]}>> {%size_of} {…}"),
        (10, "a.b {…} %x : tensor<4x#t.layout<…>> {%size_of} {…}"),
    ],
)
def test_attributes_give_way_to_names_in_a_narrow_line(width, wanted):
    assert folded(WIDE, width) == wanted


def test_a_loop_that_has_given_its_body_away_still_names_its_arguments():
    text = """func.func @f(%n: index) {
      %r = scf.for %i = %n to %n step %n iter_args(%sum = %n) -> index { scf.yield %i : index }
      return
    }"""
    trace = trace_of(text, "--convert-scf-to-cf")
    step = next(trace.find("pattern", outcome="applied"))
    line = op_line(Snapshot(trace, step), trace.op_at(step))
    assert line == "%r = scf.for %i = %n to %n step %n iter_args(%sum = %n) -> (index) {…}"


def test_a_string_of_fortran_has_its_own_syntax():
    line = '%0 = fir.string_lit "xy"(2) : !fir.char<1,2>'
    assert line in print_op(parse_module(line).op)


def test_a_value_that_a_pattern_made_has_no_internal_name():
    i8 = parse_module("%c = arith.constant 1 : i8").op.regions[0].first.first.result.type
    made = Op("a.make", (), [i8]).result
    assert repr(made) == "a result of 'a.make' : i8"
    assert print_op(Op("a.use", [made], [i8])) == '%0 = "a.use"(%1) : (i8) -> i8'
