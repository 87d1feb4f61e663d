import json
import re

import pytest

from rewritedbg.errors import UserError
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.show import Shown
from rewritedbg.report.why import doubt, findings
from rewritedbg.trace.steps import steps
from tests.record.logs.reading import DATA, LOGS, attempts, log, look_everywhere, opened, outline

ROLLBACK = "spirv_missing_capability.debug.log"
PASSES = ("--convert-scf-to-cf", "--convert-arith-to-llvm", "--convert-func-to-llvm")


@pytest.mark.parametrize(
    ("name", "kind", "mentions"),
    [
        ("no_pattern_for_op", "no-pattern", ["spirv.GL.FMix"]),
        ("pattern_declines_alignment", "declined", ["memref.alloca", "alignment requirement"]),
        ("block_argument_signature", "unconvertible-type", ["cf.cond_br", "tensor<4xf32>"]),
        ("spirv_struct_offset", "declined", ["@padded", "i32 [16]", "type conversion failed"]),
        ("spirv_missing_capability", "illegal-result", ["spirv.GroupNonUniformFAdd"]),
        ("live_materialization", "live-cast", ["arith.extui", "memref.store", "vector<2xi32>"]),
        ("one_to_n_unconverted_producer", "live-cast", ["arith.select", "number_of_entries"]),
        ("generated_op_illegal_rollback", "leftover-op", ["generic_atomic_rmw", "arith.muli"]),
        ("bare_ptr_dynamic_memref", "leftover-op", ["signature conversion", "holds no error"]),
        ("unconvertible_arg_type", "leftover-op", ["func.func", "signature conversion failed"]),
        ("crash_in_pattern", "crash", ["spirv.Variable", "spirv.matrix", "Assertion"]),
    ],
)
def test_why_names_the_cause(cli, name, kind, mentions):
    ran = cli("why", "--json", DATA / f"{name}.debug.log")
    [finding] = json.loads(ran.out)["findings"]
    assert (ran.status, finding["kind"]) == (1, kind)
    assert [each for each in mentions if each not in finding["summary"]] == []


@pytest.mark.parametrize("name", ["index_bitwidth_mismatch", "missing_pass_leaves_casts"])
def test_why_does_not_call_a_log_clean(cli, name):
    ran = cli("why", DATA / f"{name}.debug.log")
    assert (ran.status, ran.out) == (2, "")
    assert "cannot tell" in ran.err
    assert "rewritedbg -- TOOL" in ran.err


@pytest.mark.parametrize("name", LOGS)
def test_every_step_of_a_real_log_can_be_shown(name, tmp_path):
    trace = opened(log(name))
    look_everywhere(trace, tmp_path, stride=3)
    assert (trace.header.notes, bool(trace.end)) == ([], True)


@pytest.mark.parametrize("name", ["folds.21.log", "folds.22.log"])
def test_the_steps_are_those_of_the_engine(name):
    def work(trace):
        listed = [s for s in steps(trace) if s.kind == "pattern" or s.outcome == "folded"]
        return [(s.depth - bool(s.enclosing_pass), s.kind, s.op_name, s.outcome) for s in listed]

    engine = recording_of(Source(str(DATA / "folds.mlir"), PASSES)).trace()
    assert work(opened(log(name))) == work(engine)
    assert [each[2] for each in work(engine) if each[3] == "folded"] == ["arith.addi", "arith.muli"]


@pytest.mark.parametrize("name", ["folds.21.log", "folds.22.log"])
def test_patterns_are_named_if_the_log_names_them(name):
    names = [each.detail for each in steps(opened(log(name))) if each.kind == "pattern"]
    assert names[:2] == ["ForLowering", "ConstantOpLowering"]


def test_an_action_log_in_the_same_file_names_the_patterns():
    actions = log("no_pattern_for_op.actions.log")
    mixed = opened(log("no_pattern_for_op.debug.log") + actions)
    assert mixed.patterns[2].name == "FuncConversionPattern"
    assert opened(log(ROLLBACK) + actions).patterns[2].name == "gpu.func#1"


def test_a_rollback_takes_back_what_was_built():
    trace = opened(log(ROLLBACK))
    rollback = next(each for each in steps(trace) if each.kind == "rollback")
    made = next(each for each in steps(trace) if "NonUniform" in each.op_name)
    assert rollback.parent.outcome == "rolled-back"
    assert "0x" not in rollback.parent.reason
    assert trace.death(made.op) == rollback.number


def test_events_that_share_a_line_are_all_read():
    text = log("bare_ptr_dynamic_memref.debug.log")
    trace = opened(re.sub(r".*\*\* Replace : 'func.func'.*\n", "", text))
    applied = next(s for s in steps(trace) if s.op_name == "func.func" and s.outcome == "applied")
    assert trace.replacing_steps(applied.op)


def test_conversions_are_told_apart_by_the_ops_that_come_again():
    assert len(opened(log("missing_pass_leaves_casts.debug.log")).conversions) == 3


def test_dumps_give_passes_and_nesting():
    trace = opened(log("folds.22.log"))
    passes = [f"--{each.detail}" for each in steps(trace) if each.kind == "pass"]
    assert passes == [*PASSES, "--reconcile-unrealized-casts"]
    turn = next(each for each in steps(trace) if each.op_name == "scf.for")
    assert re.search(r"@f\(.*\n(  .*\n)+  %\d = scf.for .*\n    %\d = arith.xori", ir_at(turn))
    [finding] = findings(trace)
    assert "convert-scf-to-cf made it from scf.for" in finding.summary
    assert "needs no cast" not in finding.summary


def ir_at(step):
    return Shown(step.trace, step.number).json()["ir"]


def test_a_dump_after_a_pass_names_it_and_keeps_its_leftover_op():
    dump = """// -----// IR Dump After Lower (lower) //----- //
        module {
          func.func @f(%arg0: memref<?xf32>) {
            return
          }
        }"""
    text = log("unconvertible_arg_type.debug.log").replace("0x33a37010", "0x1")
    [finding] = findings(opened(text + dump))
    assert finding.summary.startswith("func.func was not lowered")
    assert "In lower," in finding.summary


def older(text):
    text = re.sub(r"(?m)^\[dialect-conversion:1\] ", "", text)
    return text.replace("' (0x", "'(0x").replace(" (was detached)", "")


def prefixed(prefix):
    return lambda text: "".join(
        prefix.format(number) + line for number, line in enumerate(text.splitlines(True))
    )


@pytest.mark.parametrize(
    "mangle",
    [
        older,
        lambda text: re.sub(r"(?m)^ +", "", older(text)),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.rstrip("\n"),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
        lambda text: re.sub(r"(error: |SUCCESS|Legalizing)", "\x1b[1;31m\\1\x1b[0m", text),
        lambda text: re.sub(r"\(0x(\w+)\)", lambda m: f"({m[1].upper():0>16})", older(text)),
        lambda text: text.replace("* Fold {\n", "* Fold {\nLoad new dialect in Context llvm\n"),
        lambda text: text.replace("[dialect-conversion:1] } ->", "no newline} ->"),
        lambda text: "a.cpp:1:2: error: no such file\nSegmentation fault\n" + text,
        lambda text: b"\xff\x00\xfe\n" + text.encode() + b"\xc3(\n",
        prefixed("2026-03-01T10:11:12.{:07}Z "),
        prefixed("[12:00:{:02}] "),
        prefixed("build\tRun tests\t2026-03-01T10:11:12.{}Z "),
        prefixed("#14 3.{} "),
        prefixed("# | "),
    ],
)
@pytest.mark.parametrize(
    "name", [ROLLBACK, "generated_op_illegal_rollback.debug.log", "folds.22.log"]
)
def test_a_log_reads_the_same_however_it_was_saved(mangle, name):
    plain, mangled = opened(log(name)), opened(mangle(log(name)))
    assert outline(mangled) == outline(plain)
    assert findings(mangled)[0].summary == findings(plain)[0].summary
    assert findings(mangled)[0].location == findings(plain)[0].location


def test_a_log_cut_at_its_start_still_gives_the_cause():
    text = log(ROLLBACK)
    trace = opened(text[text.index("nsert  : 'spirv.GroupNonUniformFAdd'") :])
    [finding] = findings(trace)
    assert (finding.kind, finding.op) == ("illegal-result", "gpu.subgroup_reduce")
    assert trace.header.notes == ["the log begins in the middle of a step"]


def test_a_log_cut_before_its_error_still_gives_the_cause():
    trace = opened(log(ROLLBACK).partition("spirv_missing_capability.mlir")[0])
    assert (findings(trace)[0].kind, trace.end) == ("illegal-result", None)


def test_a_log_cut_inside_an_attempt_is_not_clean():
    trace = opened(log(ROLLBACK).partition("** Replace : 'arith.mulf'")[0])
    assert attempts(trace)[-1] == ("arith.mulf", "unknown")
    assert (findings(trace), "cut short" in doubt(trace)) == ([], True)


def test_endless_nesting_is_refused():
    text = "Legalizing operation : 'a.b'(0x1) {\n* Pattern : 'a.b -> ()' {\n"
    assert len(opened(text * 4000)) == 8000
    with pytest.raises(UserError, match="nest deeper than the limit"):
        opened(text * 6000)
