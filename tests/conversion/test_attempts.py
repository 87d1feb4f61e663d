import threading

import pytest

from rewritedbg.conversion import (
    Conversion,
    ConversionFailed,
    Declined,
    FatalError,
    Hook,
    Misuse,
    Pattern,
    apply_conversion,
    pattern,
    with_converter,
)
from rewritedbg.ir.attributes import UNIT
from rewritedbg.ir.types import I32
from tests.conversion.toy import Run, converter, declining, rename, target

A = '"other.a"() : () -> ()'
CASTS = """
%0 = "new.v"() : () -> i32
%1 = builtin.unrealized_conversion_cast %0 : i32 to i64
%2 = builtin.unrealized_conversion_cast %1 : i64 to i32
"new.use"(%2) : (i32) -> ()"""


def order(*patterns):
    run = Run(A).convert(patterns)
    return [name for name, _ in run.steps.attempts]


def test_ties_go_to_the_pattern_added_last():
    low, high = declining("other.a", "low"), declining("other.a", "high", benefit=2)
    assert order(high, low, declining("other.a", "later")) == ["high", "later", "low"]


def test_any_rootless_pattern_turns_ties_round_and_loses_its_own():
    first, second = declining("other.a", "first"), declining("other.a", "second")
    assert order(declining(None, "any"), first, second) == ["first", "second", "any"]
    assert order(first, declining(None, "any", benefit=2)) == ["any", "first"]


def test_depth_beats_benefit():
    far = declining("other.a", "far", benefit=9, generates=["old.b"])
    near = declining("other.a", "near", generates=["new.a"])
    assert order(near, far, rename("old.b", "new.b")) == ["near", "far"]


def test_hopeless_patterns_come_first_unless_all_are_hopeless():
    hopeless = declining("other.a", "hopeless", generates=["old.nowhere"])
    assert order(hopeless) == []
    assert order(declining("other.a", "viable", benefit=5), hopeless) == ["hopeless", "viable"]


def test_products_are_legalized_in_turn():
    run = Run(A).convert([rename("other.a", "old.b"), rename("old.b", "new.c")])
    assert run.names == ["new.c"]


def test_a_product_with_no_rule_rolls_back_and_the_next_pattern_runs():
    run = Run(A).convert([rename("other.a", "new.a", "good"), rename("other.a", "odd.a", "bad")])
    assert run.steps.attempts == [("bad", "rolled-back"), ("good", "applied")]
    assert run.steps.of("pattern")[0].reason == "failed to legalize generated operation 'odd.a'"
    assert run.names == ["new.a"]


def test_an_illegal_product_is_fatal_without_rollback():
    with pytest.raises(
        FatalError, match=r"'bad' produced IR .* new ops: \{odd.a\}, modified ops: \{\}"
    ):
        Run(A).convert([rename("other.a", "odd.a", "bad")], rollback=False)


def test_a_pattern_is_not_tried_on_its_own_product():
    run = Run(A).convert([rename("other.a", "other.a", "again")])
    assert run.steps.attempts == [("again", "rolled-back"), ("again", "declined")]


def test_bounded_recursion_lifts_the_guard_but_a_loop_is_stopped():
    with pytest.raises(FatalError, match="loops"):
        Run(A).convert([rename("other.a", "other.a", bounded_recursion=True)])


def test_an_op_modified_in_place_is_legalized_again():
    @pattern("old.a")
    def mark(op, operands, rewriter):
        rewriter.modify(op, attributes={"done": UNIT})

    rules = target().dynamic("old.a", lambda op: "done" in op.attributes)
    assert "{done}" in Run('"old.a"() : () -> ()').convert([mark], rules=rules).text


def test_a_decline_undoes_the_work_and_gives_its_line():
    @pattern("other.a")
    def timid(op, operands, rewriter):
        rewriter.split_block(op.block, op)
        rewriter.create("new.a")
        return Declined("second thoughts")

    run = Run(A).convert([timid])
    (step,) = run.steps.of("pattern")
    assert (step.reason, step.line) == ("second thoughts", timid.code.co_firstlineno + 4)
    assert run.text == run.before


def test_a_success_that_changes_nothing_is_believed():
    run = Run('"old.a"() : () -> ()').convert([Pattern("old.a", lambda *_: None, "idle")])
    assert run.names == ["old.a"]


@pytest.mark.parametrize(
    ("folding", "kinds"),
    [
        ("before-patterns", ["fold"]),
        ("after-patterns", ["pattern", "fold"]),
        ("never", ["pattern"]),
    ],
)
def test_when_folding_is_tried(folding, kinds):
    run = Run(CASTS)
    second = run.find("cast")[1]
    rules = target().dynamic(second.name, lambda op: None)
    run.convert([declining(second.name, "no")], rules=rules, folding=folding)
    assert [step.kind for step in run.steps.all if step.op is second][1:] == kinds
    assert len(run.find("cast")) == (2 if folding == "never" else 1)


def test_a_pattern_may_have_an_op_legalized_early():
    @pattern("old.box")
    def inside_out(op, operands, rewriter):
        assert rewriter.legalize(op.regions[0])
        box = rewriter.create("new.box", regions=1)
        rewriter.move_blocks(op.regions[0], box.regions[0])
        rewriter.erase(op)

    run = Run('"old.box"() ({ "old.a"() : () -> () }) : () -> ()')
    run.convert([inside_out, rename("old.a", "new.a", "inner")])
    assert run.steps.attempts == [("inside_out", "applied"), ("inner", "applied")]
    assert run.names == ["new.box", "new.a"]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda op, r: (r.erase(op), r.erase(op)), "already replaced"),
        (lambda op, r: r.replace(op, r.value("new.v", [], I32)), "has 0 results"),
        (lambda op, r: r.create("new.a", [None]), "no value"),
        (lambda op, r: r.create("new.a", [], ["i32"]), "for a result type"),
        (lambda op, r: False, "returned False"),
    ],
)
def test_misuse_of_the_rewriter_is_named(misuse, message):
    with pytest.raises(Misuse, match=message):
        Run(A).convert([Pattern("other.a", lambda op, _, r: misuse(op, r), "p")])


def test_a_failure_without_rollback_leaves_the_ir_half_converted():
    run = Run('"old.a"() : () -> ()\n"old.b"() : () -> ()')
    with pytest.raises(ConversionFailed):
        run.convert([rename("old.a", "new.a")], rollback=False)
    assert run.names == ["new.a", "old.b"]


def test_a_hook_can_pause_the_run():
    paused, resume = threading.Event(), threading.Event()

    class PauseAtCommit(Hook):
        def step_began(self, step):
            if step.kind == "commit":
                paused.set()
                resume.wait()

    run = Run(A)
    conversion = Conversion(target(), with_converter(converter(), [rename("other.a", "new.a")]))
    thread = threading.Thread(
        target=apply_conversion, args=(run.module, conversion, PauseAtCommit())
    )
    thread.start()
    assert paused.wait(30)
    while_paused = run.names
    resume.set()
    thread.join()
    assert (while_paused, run.names) == (["new.a", "other.a"], ["new.a"])
