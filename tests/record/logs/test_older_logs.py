"""What MLIR 15 to 20 print and 22 does not, and what pasting does to a log."""

import pytest

from rewritedbg.report.why import doubt, findings
from rewritedbg.trace.steps import steps
from tests.record.logs.reading import attempts, look_everywhere, opened, outline

RULE = "//===-------------------------------------------===//\n"
DECLINED = "} -> FAILURE : pattern failed to match\n"
STUCK = "} -> FAILURE : no matched legalization pattern\n"
LEGAL = "} -> SUCCESS : operation marked legal by the target\n"
APPLIED = "} -> SUCCESS : pattern applied successfully\n"
ERROR = "failed to legalize operation 'toy.mul' that was explicitly marked illegal"


def op(name):
    return f"'{name}'(0x{name.encode().hex()})"


def turn(name, inside="", ending=STUCK):
    printed = f'%0 = "{name}"() : () -> i8\n'
    return f"{RULE}Legalizing operation : {op(name)} {{\n{printed}{inside}{ending}{RULE}"


def pattern(name, inside="", ending=DECLINED):
    return f"* Pattern : '{name} -> ()' {{\n{inside}{ending}"


def lowered(name, new="low.op"):
    inside = f"** Insert  : {op(new)}\n** Replace : {op(name)}\n{turn(new, ending=LEGAL)}"
    return turn(name, pattern(name, inside, APPLIED), "} -> SUCCESS\n")


@pytest.mark.parametrize(("after", "last"), [("rewrite", DECLINED), ("block action", "")])
def test_an_op_around_a_new_block_can_undo_a_pattern(after, last):
    undoing = f"}} -> FAILURE : operation {op('toy.func')} became illegal after {after}\n"
    tried = pattern("toy.mul", turn("toy.func") + undoing, last)
    trace = opened(turn("toy.func") + turn("toy.mul", tried) + f"error: {ERROR}")
    [finding] = findings(trace)
    assert (attempts(trace), trace.header.notes) == ([("toy.mul", "rolled-back")], [])
    assert finding.kind == "illegal-result"
    assert "rewrote toy.mul and changed toy.func" in finding.summary


def test_the_line_after_a_detached_block_is_read():
    block = "** Insert Block into detached Region (nullptr parent op)'    "
    text = lowered("toy.mul").replace("** Replace", block + "** Replace")
    trace = opened(text + turn("toy.add", pattern("toy.add", block)))
    assert trace.replacing_steps(next(steps(trace)).op)
    assert attempts(trace) == [("toy.mul", "applied"), ("toy.add", "declined")]


def test_an_op_that_a_pattern_touched_begins_no_new_conversion():
    touching = pattern("toy.loop", turn("toy.yield", ending=LEGAL), APPLIED)
    trace = opened(turn("toy.loop", touching, "} -> SUCCESS\n") + turn("toy.yield", ending=LEGAL))
    assert len(trace.conversions) == 1


@pytest.mark.parametrize("address", ["(0x...)", " (0x…)", ""])
def test_addresses_may_be_struck_out(address):
    text = struck = lowered("toy.mul") + lowered("toy.add")
    for name in ("toy.mul", "toy.add", "low.op"):
        struck = struck.replace(op(name), f"'{name}'{address}")
    assert outline(opened(struck)) == outline(opened(text))
    twice = opened(struck * 2)
    assert (len(twice.conversions), len(attempts(twice))) == (1, 4)


@pytest.mark.parametrize(
    "says", ['Trying to match "{anonymous}::LowerAny"\n', "** Failure : not one of ours\n"]
)
def test_a_pattern_for_any_op_leaves_nothing_behind(says):
    others = "".join(turn(name, pattern(name, says)) for name in ("toy.none", "toy.list"))
    own = pattern("toy.mul", says) + pattern("toy.mul", "** Failure : too wide\n")
    [finding] = findings(opened(others + turn("toy.mul", own) + lowered("toy.add")))
    assert (finding.kind, finding.ops) == ("leftover-op", ["toy.mul"])
    assert "pattern toy.mul#2, tried on toy.mul, declined" in finding.summary


def test_two_ops_declined_for_one_reason_are_both_left():
    stuck = (turn(name, pattern(name, "** Failure : too wide\n")) for name in ("toy.a", "toy.b"))
    [finding] = findings(opened("".join(stuck) + lowered("toy.add")))
    assert finding.ops == ["toy.a", "toy.b"]


@pytest.mark.parametrize("rest", [RULE, RULE[:20], RULE + "Legalizing oper"])
def test_an_op_that_the_driver_went_past_ended_nothing(rest):
    trace = opened(turn("toy.mul") + rest)
    assert (findings(trace), "cut short" in doubt(trace)) == ([], True)


def test_a_failure_with_no_error_is_not_called_certain():
    assert "whether the op was allowed to stay" in findings(opened(turn("toy.mul")))[0].summary
    assert "allowed" not in findings(opened(turn("toy.mul") + f"error: {ERROR}"))[0].summary


def test_the_greedy_drivers_lines_do_not_make_a_log_cut():
    greedy = f"{RULE}Processing operation : {op('toy.mul')} {{\n}} -> failure : no match\n{RULE}"
    assert opened(lowered("toy.add") + greedy * 2).end.status == "succeeded"
    alone = opened(greedy)
    assert (len(alone), "no dialect conversion" in alone.header.notes[0]) == (0, True)


@pytest.mark.parametrize(
    ("opening", "location"),
    [
        ("error: unknown: ", None),
        ('error: "layer1": ', None),
        ('error: "net.py":3:0: ', "net.py:3:0"),
        ('error: "layer1"("net.py":3:0): ', "net.py:3:0"),
        ('error: callsite("net.py":3:0 at "main.py":9:0): ', "net.py:3:0"),
        ('E       error: "net.py":3:0: ', "net.py:3:0"),
        ('builder ERR| loc("net.py":3:0): error: ', "net.py:3:0"),
        ("RuntimeError: error: ", None),
    ],
)
def test_the_error_is_found_however_it_is_introduced(opening, location):
    trace = opened(turn("toy.mul") + opening + ERROR)
    [finding] = findings(trace)
    assert (finding.kind, finding.op, finding.location) == ("no-pattern", "toy.mul", location)
    assert trace.end.status == "failed"


@pytest.mark.parametrize(
    ("error", "note"),
    [
        (
            "failed to materialize conversion for result #0 of operation 'toy.mul' that remained "
            "live after conversion",
            "see existing live user here:",
        ),
        (
            "failed to legalize operation 'toy.mul' marked as erased",
            "found live user of result #0:",
        ),
    ],
)
@pytest.mark.parametrize("user", [' "toy.show"(%0) : (i8) -> ()', '\n"toy.show"(%0) ({\n})'])
def test_a_replaced_op_that_is_still_used(error, note, user, tmp_path):
    said = f"a.mlir:2:3: error: {error}\na.mlir:4:3: note: {note}{user}"
    [finding] = look_everywhere(opened(lowered("toy.mul") + said), tmp_path)
    assert (finding.kind, finding.op) == ("live-cast", "toy.show")
    assert "Pattern toy.mul#1 rewrote toy.mul" in finding.summary


def test_an_abort_after_the_error_is_not_the_cause():
    trace = opened(turn("toy.mul") + f"error: {ERROR}\nLLVM ERROR: lowering failed\nStack dump:")
    assert [each.kind for each in findings(trace)] == ["no-pattern", "crash"]


def test_a_pass_class_as_gcc_spells_it():
    banner = "// -----// IR Dump After {anonymous}::LowerToy Failed () //----- //"
    [finding] = findings(opened(turn("toy.mul") + f"error: {ERROR}\n{banner}"))
    assert finding.passes == ["{anonymous}::LowerToy"]
