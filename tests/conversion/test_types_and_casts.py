import pytest

from rewritedbg.conversion import (
    ConversionFailed,
    Pattern,
    ReplacedBy,
    SignatureConversion,
    TypeConverter,
    Unconvertible,
    pattern,
    reconcile_casts,
)
from rewritedbg.ir.types import F32, I8, I16, I32, I64, IntegerType, TupleType
from tests.conversion.toy import Run, converter, rename, target

CHAIN = """
%0 = "new.source"() : () -> i64
%1 = "old.a"(%0, %0) : (i64, i64) -> i64
%2 = "old.a"(%1, %0) : (i64, i64) -> i64
"new.sink"(%2) : (i64) -> ()"""
A = [rename("old.a", "new.a")]


def test_there_is_no_identity_rule():
    assert isinstance(TypeConverter().answer(I32), Unconvertible)


def test_an_answer_is_not_converted_again_and_only_one_to_one_is_one_type():
    types = converter(i16="i32", i32="i64", i8="", f32="i16 i16")
    assert [types.convert(each) for each in (I16, I8, F32)] == [I32, None, None]
    assert types.is_legal(I64) and not types.is_legal(I16)


def test_a_failure_stops_older_rules_and_names_the_inner_type():
    types = converter()
    types.rule(IntegerType)(lambda type: Unconvertible("too small") if type is I8 else None)
    types.rule(TupleType)(lambda type: types.convert_all(type.elements) or Unconvertible("member"))
    answer = types.answer(TupleType((I32, I8)))
    assert answer == Unconvertible("member", (I8, Unconvertible("too small")))


def test_a_value_rule_is_passed_over_without_a_value():
    types = converter()
    types.value_rule(lambda value: I8 if value.op.name == "new.source" else None)
    source, later = (Run(CHAIN).find(name)[0].result for name in ("source", "old.a"))
    assert [types.answer(I64, each) for each in (source, later, None)] == [(I8,), (I64,), (I64,)]


def test_an_unconvertible_operand_declines_before_the_body_runs():
    types = converter()
    types.rule(IntegerType)(lambda type: Unconvertible("no"))
    run = Run(CHAIN)
    with pytest.raises(ConversionFailed):
        run.convert([Pattern("old.a", lambda *_: 1 / 0, "p")], types)
    assert (
        run.steps.of("pattern")[0].reason == "unable to convert type for operand #0, type was 'i64'"
    )


def test_a_one_to_one_pattern_declines_a_split_operand():
    run = Run(CHAIN)
    with pytest.raises(ConversionFailed):
        run.convert([Pattern("old.a", lambda *_: 1 / 0, "p")], converter(i64="i32 i32"))
    assert run.steps.of("pattern")[0].reason == "pattern 'p' does not support 1:N conversion"


def test_target_casts_are_shared_and_source_casts_made_only_for_live_users():
    run = Run(CHAIN).convert(A, converter(i64="i32 i32"))
    assert run.names == ["new.source", "cast", "new.a", "new.a", "cast", "new.sink"]
    assert run.find("cast")[1].operand_types == (I32, I32)


def test_without_rollback_each_use_gets_its_own_target_cast():
    run = Run(CHAIN).convert(A, converter(i64="i32"), rollback=False)
    assert run.names == ["new.source", *["cast"] * 3, "new.a", "new.a", "cast", "new.sink"]


def test_a_pattern_sees_the_replaced_op_behind_its_operand():
    seen = []

    @pattern("new.sink")
    def look(op, operands, rewriter):
        seen.extend([op.operands[0].op.name, operands[0].op.name])
        rewriter.erase(op)

    Run(CHAIN).convert([*A, look], rules=target().illegal("new.sink"))
    assert seen == ["old.a", "new.a"]


def test_materializations_build_the_surviving_casts():
    types = converter(keep_casts=False, i64="i32")
    types.source_materialization(lambda b, cast: b.value("odd.widen", cast.inputs, *cast.types))
    types.target_materialization(lambda b, cast: b.value("odd.narrow", cast.inputs, *cast.types))
    types.target_materialization(lambda b, cast: None)
    names = Run(CHAIN).convert(A, types).names
    assert names == ["new.source", "odd.narrow", "new.a", "new.a", "odd.widen", "new.sink"]


def test_a_live_cast_is_an_error_that_undoes_nothing():
    run = Run(CHAIN)
    with pytest.raises(ConversionFailed) as failure:
        run.convert(A, converter(keep_casts=False, i64="i8 i8"))
    assert str(failure.value) == (
        "failed to legalize unresolved materialization from ('i64') to ('i8', 'i8') that remained "
        "live after conversion"
    )
    assert failure.value.notes[1][1].startswith('see existing live user here: %0:2 = "new.a"(')
    assert "old.a" not in run.names and "cast" in run.names


def test_casts_stay_when_materializations_are_off():
    run = Run(CHAIN).convert(A, converter(False, i64="i32"), build_materializations=False)
    assert len(run.find("cast")) == 2


SIGNATURE = """
"old.f"() ({
^entry(%a: i8, %b: i64, %c: f32, %d: i16, %e: i42):
  "new.use"(%a, %b, %c, %d, %e) : (i8, i64, f32, i16, i42) -> ()
}) : () -> ()"""


def move_body(signature=None):
    @pattern("old.f")
    def rewrite(op, operands, rewriter):
        new = rewriter.create("new.f", regions=1)
        rewriter.move_blocks(op.regions[0], new.regions[0])
        rewriter.convert_region_types(new.regions[0], signature and signature(op))
        rewriter.erase(op)

    return rewrite


@pytest.mark.parametrize(
    ("rollback", "order"), [(True, "i42 f32 i64 i16"), (False, "i42 i16 f32 i64")]
)
def test_kept_retyped_split_and_dropped_arguments(rollback, order):
    types = converter(i64="f64", f32="f16 f16", i16="", i42="i43")
    run = Run(SIGNATURE).convert([move_body()], types, rollback=rollback)
    assert [str(each.result.type) for each in run.find("cast")] == order.split()
    assert "^bb0(%arg0: i8, %arg1: f64, %arg2: f16, %arg3: f16, %arg4: i43):" in run.text
    assert '"new.use"(%arg0, ' in run.text


def test_an_argument_replaced_by_a_given_value():
    def signature(op):
        return SignatureConversion([ReplacedBy(op.operands)], appended=[F32])

    run = Run("""
    %0 = "new.source"() : () -> i8
    "old.f"(%0) ({ ^entry(%a: i8): "new.use"(%a) : (i8) -> () }) : (i8) -> ()""")
    run.convert([move_body(signature)])
    assert '^bb0(%arg0: f32):\n    "new.use"(%0)' in run.text


def test_a_dropped_argument_with_a_user_is_a_live_cast():
    with pytest.raises(ConversionFailed, match=r"from \(\) to \('i16'\) that remained live"):
        Run(SIGNATURE).convert([move_body()], converter(keep_casts=False, i16=""))


def test_reconciliation_cancels_round_trips_and_keeps_the_rest():
    run = Run("""
    %0 = "new.source"() : () -> i8
    %1 = builtin.unrealized_conversion_cast %0 : i8 to i16
    %2:2 = builtin.unrealized_conversion_cast %1 : i16 to i1, i1
    %3 = builtin.unrealized_conversion_cast %2#0, %2#1 : i1, i1 to i8
    %4 = builtin.unrealized_conversion_cast %0 : i8 to f32
    %5 = builtin.unrealized_conversion_cast %0 : i8 to f64
    %6 = builtin.unrealized_conversion_cast %6 : i1 to i1
    "new.sink"(%3, %4) : (i8, f32) -> ()""")
    reconcile_casts(run.module, run.steps)
    outcomes = sorted(step.outcome for step in run.steps.all)
    assert outcomes == ["cancelled"] * 3 + ["stayed"] + ["unused"] * 2
    assert '"new.sink"(%0, %1)' in run.text
