import pytest

from rewritedbg.conversion import ConversionFailed, ConversionTarget
from tests.conversion.toy import Run, rename, target

ONE = '"other.a"() : () -> ()'


def test_partial_leaves_an_op_with_no_rule():
    run = Run(ONE).convert([])
    assert [op.name for op in run.reported] == ["other.a"]


def test_full_fails_on_an_op_with_no_rule():
    with pytest.raises(ConversionFailed, match=r"^failed to legalize operation 'other.a'$"):
        Run(ONE).convert([], mode="full")


def test_partial_fails_on_an_illegal_op_and_undoes_everything():
    run = Run('"old.a"() : () -> ()\n"old.b"() : () -> ()')
    with pytest.raises(ConversionFailed) as failure:
        run.convert([rename("old.a", "new.a")])
    assert str(failure.value) == (
        "failed to legalize operation 'old.b' that was explicitly marked illegal"
    )
    assert failure.value.notes[0][1] == 'see current operation: "old.b"() : () -> ()'
    assert run.text == run.before


def test_analysis_reports_what_would_convert_and_changes_nothing():
    run = Run('"old.a"() : () -> ()\n"old.b"() : () -> ()')
    run.convert([rename("old.a", "new.a")], mode="analysis", rollback=False)
    assert [op.name for op in run.reported] == ["builtin.module", "old.a"]
    assert run.text == run.before


def test_an_abstaining_callback_does_not_pass_to_the_dialect():
    rules = target().dynamic("old.a", lambda op: None)
    assert Run('"old.a"() : () -> ()').convert([], rules=rules).names == ["old.a"]


def test_callbacks_are_asked_newest_first():
    rules = ConversionTarget().dynamic("other", lambda op: False, "never")
    rules.dynamic("other", lambda op: op.get("fine") and True, "it is fine")
    fine, plain = Run('"other.a"() {fine} : () -> ()\n' + ONE).find("other.a")
    assert rules.verdict(fine) == ("legal", "dialect 'other' is legal if it is fine")
    assert rules.verdict(plain) == ("illegal", "dialect 'other' is legal if never")


def test_the_unknown_callback_can_make_an_op_illegal():
    with pytest.raises(ConversionFailed, match="explicitly marked illegal"):
        Run(ONE).convert([], rules=target().unknown(lambda op: False))


def test_a_recursively_legal_op_hides_its_contents():
    rules = target().legal("new.box").recursively_legal("new.box")
    run = Run('"new.box"() ({ "old.a"() : () -> () }) : () -> ()').convert([], rules=rules)
    assert [step.op.name for step in run.steps.of("verdict")] == ["builtin.module", "new.box"]


def test_blocks_come_depth_first_and_unreachable_ones_never():
    run = Run("""
    "new.f"() ({
      "new.entry"()[^c, ^a] : () -> ()
    ^a: "new.a"() : () -> ()
    ^b: "new.b"() : () -> ()
    ^c: "new.c"()[^b] : () -> ()
    ^dead: "old.dead"() : () -> ()
    }) : () -> ()""").convert([], mode="full")
    visited = [step.op.name[4:] for step in run.steps.of("verdict")[2:]]
    assert visited == ["entry", "c", "b", "a"]


def test_ops_inside_a_replaced_op_are_ignored():
    run = Run('"old.box"() ({ "old.a"() : () -> () }) : () -> ()')
    run.convert([rename("old.box", "new.box")])
    assert run.steps.of("verdict")[-1].outcome == "ignored"
    assert run.names == ["new.box"]
