"""What the probe tells of the driver's work."""

import pytest

from rewritedbg.errors import UserError
from rewritedbg.trace import Snapshot
from rewritedbg.trace import events as ev
from rewritedbg.trace.steps import steps
from tests.record.compare_with_engine import attempts, difference
from tests.record.probe.runs import MLIR_OPTS, TO_LLVM, events_of, outline, recorded, text_at
from tests.running import trace_of
from tests.tools import SAMPLES, llvm_tool, required

ADD = """
func.func @add(%a: index) -> index {
  %sum = arith.addi %a, %a : index
  return %sum : index
}
"""
TWO = ADD + ADD.replace("@add", "@mul").replace("addi", "muli")


@pytest.fixture(params=MLIR_OPTS)
def mlir_opt(request):
    return required(MLIR_OPTS[request.param])


def named(trace, values):
    return [trace.value_name(each) for each in values]


def test_one_conversion(mlir_opt, tmp_path):
    (file := tmp_path / "add.mlir").write_text(ADD)
    trace = recorded(mlir_opt, file, "--convert-arith-to-llvm=index-bitwidth=32")
    assert outline(trace) == [
        "pass builtin.module succeeded",
        " verdict builtin.module no-rule",
        " verdict func.func no-rule",
        " verdict arith.addi no-rule",
        "  fold arith.addi unchanged",
        "  pattern arith.addi applied",
        "   verdict llvm.add legal",
        " verdict func.return no-rule",
        " commit builtin.module done",
        " cast builtin.unrealized_conversion_cast stayed",
        " cast builtin.unrealized_conversion_cast stayed",
    ]
    first, *_, attempt, verdict = list(steps(trace))[:7]
    assert first.detail == "convert-arith-to-llvm{index-bitwidth=32}"
    assert attempt.detail == "VectorConvertToLLVMPattern<AddIOp, AddOp>"
    assert attempt.pattern.full_name.startswith("mlir::VectorConvertToLLVMPattern<mlir::arith::")
    assert verdict.detail == "dialect 'llvm' is legal"
    [answer] = attempt.events(ev.ConvertType)
    assert [trace.texts[each] for each in (answer.type, *answer.to)] == ["index", "i32"]
    target, source = events_of(trace, ev.Cast)
    assert (target.kind, source.kind) == ("target", "source")
    assert named(trace, [target.original, source.original]) == ["%a", "%sum"]
    [remap] = attempt.events(ev.Remap)
    assert remap.operands == (Snapshot(trace, attempt.number).op(target.op).results,) * 2
    assert trace.header.sources == {str(file): ADD}


def test_a_casts_history_runs_across_passes(mlir_opt):
    trace = recorded(mlir_opt, *TO_LLVM, text=ADD)
    made, *_ = events_of(trace, ev.Cast)
    fates = [step for step in steps(trace) if step.kind == "cast" and step.op == made.op]
    assert fates[0].enclosing_pass.detail == "convert-arith-to-llvm"
    assert fates[0].outcome == "stayed"
    assert (fates[-1].outcome, fates[-1].number) == ("cancelled", trace.death(made.op))


def test_a_pass_that_changes_nothing_is_one_step(mlir_opt):
    assert outline(recorded(mlir_opt, "--cse", text=ADD)) == ["pass builtin.module succeeded"]


def test_folds(mlir_opt):
    text = """func.func @f(%a: i32) -> i32 {
      %zero = arith.constant 0 : i32
      %same = arith.addi %a, %zero : i32
      return %same : i32
    }"""
    trace = recorded(mlir_opt, "--convert-arith-to-llvm", text=text)
    assert outline(trace, "fold")[-1] == "  fold arith.addi folded"


def test_a_type_that_does_not_convert(mlir_opt):
    trace = recorded(mlir_opt, SAMPLES / "failing/tensor_branch.mlir", "--convert-cf-to-llvm")
    attempt = [step for step in steps(trace) if step.kind == "pattern"][-1]
    assert attempt.outcome == "declined"
    assert attempt.reason.startswith("unable to convert type for operand")
    [failure] = [each for each in attempt.events(ev.ConvertType) if each.to is None]
    assert trace.texts[failure.type].startswith("tensor<")
    if mlir_opt == str(MLIR_OPTS["19"]):
        return  # It lets the branch stay.
    error = events_of(trace, ev.Diagnostic)[0]
    assert (error.severity, error.op) == ("error", attempt.op)
    assert trace.end == ev.End("failed", 1)


def test_inner_types_fail_first():
    text = """spirv.module Logical GLSL450 {
      spirv.GlobalVariable @g : !spirv.ptr<!spirv.struct<(!spirv.matrix<2 x vector<2xf32>>)>, Input>
    }"""
    trace = recorded(llvm_tool("mlir-opt"), "--convert-spirv-to-llvm", text=text)
    failures = [trace.texts[e.type] for e in events_of(trace, ev.ConvertType) if e.to is None]
    assert [each.partition("<")[0] for each in failures] == ["!spirv.matrix", "!spirv.struct"]


def test_a_cast_that_cannot_be_materialized(mlir_opt):
    text = """func.func @f(%a: i64, %m: memref<i64>) {
      memref.store %a, %m[] : memref<i64>
      return
    }"""
    trace = recorded(mlir_opt, "--arith-emulate-wide-int", text=text)
    assert outline(trace, "cast") == [" cast builtin.unrealized_conversion_cast failed"]
    *_, note = events_of(trace, ev.Diagnostic)
    if mlir_opt != str(MLIR_OPTS["19"]):  # It names no user.
        assert trace.op_name(note.op) == "memref.store"


@pytest.mark.parametrize("name", ["VectorConvertToLLVMPattern<AddIOp, AddOp>", None])
def test_a_pattern_is_disabled_by_either_name(mlir_opt, name):
    if not name:
        plain = recorded(mlir_opt, "--convert-arith-to-llvm", text=ADD)
        [name] = [step.pattern.full_name for step in steps(plain) if step.pattern]
    trace = recorded(mlir_opt, "--convert-arith-to-llvm", text=TWO, disabled=(name,))
    assert outline(trace, "pattern") == ["  pattern arith.muli applied"]
    assert "arith.addi" in text_at(trace, len(trace))


def test_only_one_pass(mlir_opt):
    trace = recorded(mlir_opt, *TO_LLVM, text=ADD, only_pass="--convert-func-to-llvm")
    assert [step.detail for step in steps(trace) if not step.depth] == ["convert-func-to-llvm"]
    assert "llvm.add" in text_at(trace, 0)
    assert "verdicts" in trace.header.missing


def test_only_one_function(mlir_opt):
    trace = recorded(mlir_opt, *TO_LLVM, text=TWO, only_function="@mul")
    ops = [step.op_name for step in steps(trace) if step.kind == "pattern"]
    assert ops == ["arith.muli", "func.func", "func.return"]
    end = text_at(trace, len(trace))
    assert "llvm.mul" in end
    assert "add" not in end and "cast" not in end


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ({"only_pass": "convert-func-to-lvm"}, "convert-func-to-llvm"),
        ({"only_function": "ad"}, "add"),
        ({"disabled": ("ReturnOpLowerin",)}, "ReturnOpLowering"),
    ],
)
def test_a_name_that_matches_nothing(options, hint):
    with pytest.raises(UserError, match=f"did you mean '{hint}'"):
        recorded(llvm_tool("mlir-opt"), *TO_LLVM, text=ADD, **options)


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("*.mlir")), ids=lambda file: file.stem)
def test_the_engine_tries_what_mlir_opt_tries(file):
    llvm_tool("mlir-opt")
    assert difference(file.read_text(), TO_LLVM) is None


def test_the_comparison_sees_a_pattern_that_is_missing():
    theirs = recorded(llvm_tool("mlir-opt"), *TO_LLVM, text=ADD, disabled=("ReturnOpLowering",))
    ours, real = ([key for key, _ in attempts(each)] for each in (trace_of(ADD, *TO_LLVM), theirs))
    assert [key[3] for key in ours if key not in real] == ["func.return"]
