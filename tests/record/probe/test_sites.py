"""Places in a compiler's own C++, on a plugin that is built in three ways."""

import os
import re
import shutil
from functools import cache
from pathlib import Path

import pytest

from rewritedbg.errors import UserError
from rewritedbg.record.probe.sites.plumbing import is_plumbing, short_function
from rewritedbg.report.why import findings
from rewritedbg.session.breakpoints import breakpoint_at
from rewritedbg.session.scanning import finished
from rewritedbg.trace import Step, steps
from rewritedbg.trace import events as ev
from rewritedbg.views.details import step_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import plain
from rewritedbg.views.sites import actor_frame, reason_frames
from tests.plugins.building import plugin
from tests.record.probe.runs import PROGRAMS, recorded, recorded_unchanged, run
from tests.tools import compiler, llvm_tool

SOURCE = Path(__file__).parents[2] / "plugins/places.cpp"
REPORTED = Path(__file__).parents[2] / "report/why/reported"
LINES = {
    found[1]: number
    for number, text in enumerate(SOURCE.read_text().splitlines(), 1)
    if (found := re.search(r"// @([\w-]+)", text))
}
IR = """
func.func @f(%a: i8, %b: i8) -> (i8, i8, i8) {
  %x = arith.xori %a, %b : i8
  %s = arith.subi %x, %b : i8
  %one = arith.addi %a, %s : i8
  %two = arith.addi %a, %b : i8
  %three = arith.addi %one, %two : i8
  return %one, %two, %three : i8, i8, i8
}
"""
DECLINED = IR.replace("addi %one, %two", "addi %one, %one")
CRASHING = IR.replace("xori %a, %b", "xori %a, %b {crash}")
WITH_LINES = pytest.mark.parametrize("build", ["plain", "optimized"])


def library(build):
    if build == "optimized":
        return plugin(SOURCE, flags=("-O2", "-g"), compiler=llvm_tool("clang++"))
    return plugin(SOURCE, flags=("-g",))


def command(path):
    return llvm_tool("mlir-opt"), f"--load-pass-plugin={path}", "-p=builtin.module(places)"


@cache
def trace_of(build, text=IR):
    return recorded(*command(library(build)), text=text)


def marks(trace, site):
    names = {number: name for name, number in LINES.items()}
    assert all(each.file == str(SOURCE) for each in trace.frames(site))
    return [names[each.line] for each in trace.frames(site) if each.line in names]


def first(trace, kind, op_name):
    return next(each for each in steps(trace) if (each.kind, each.op_name) == (kind, op_name))


@WITH_LINES
def test_what_a_pattern_makes_is_placed_through_templates_lambdas_and_inlining(build):
    trace = trace_of(build)
    attempts = [each for each in steps(trace) if each.detail == "LowerAdd"]
    assert len(attempts) == 3
    for attempt in attempts:
        made = [each for each in attempt.events(ev.Create) if not trace.is_cast(each.id)]
        assert [marks(trace, each.site) for each in made] == [["helper", "lambda", "call"]]
        assert [marks(trace, each.site) for each in attempt.events(ev.Replace)] == [["replace"]]
        assert actor_frame(attempt).line - LINES["pattern"] in (0, 1)


@WITH_LINES
def test_a_pass_with_no_patterns_has_sites(build):
    trace = trace_of(build)
    own = [each for step in steps(trace) if step.kind == "rewrite" for each in step.all_events()]
    found = {type(each): marks(trace, each.site) for each in own if getattr(each, "site", 0)}
    assert (found[ev.Create], found[ev.Erase]) == (["helper", "walk"], ["erase"])
    assert marks(trace, next(trace.each(ev.Diagnostic)).site) == ["remark"]
    assert actor_frame(Step(trace, 1)).line == LINES["pass"]


@WITH_LINES
def test_a_plain_function_is_a_patterns_body(build):
    trace = trace_of(build)
    attempt = next(e for e in steps(trace) if (e.op_name, e.outcome) == ("arith.subi", "applied"))
    assert actor_frame(attempt) == ev.Frame("places::swapSides", str(SOURCE), LINES["function"])
    assert [marks(trace, each.site) for each in attempt.events(ev.Modify)] == [["modify"]]


@WITH_LINES
def test_callbacks_are_found_behind_their_wrappers(build):
    trace = trace_of(build)
    verdict = actor_frame(first(trace, "verdict", "arith.addi"))
    assert LINES["legality"] <= verdict.line <= LINES["legality-end"]
    (answer,) = (e for e in trace.conversions[0].answers if trace.texts[e.type] == "i8")
    assert LINES["conversion"] <= trace.frames(answer.site)[0].line <= LINES["conversion-end"]


@WITH_LINES
def test_a_reason_and_a_crash_are_what_why_points_to(build):
    assert findings(trace_of(build, DECLINED))[0].source == f"{SOURCE}:{LINES['reason']}"
    assert findings(trace_of(build, CRASHING))[0].source == f"{SOURCE}:{LINES['crash']}"


def test_a_crash_stays_the_tools_own(tmp_path):
    (path := tmp_path / "in.mlir").write_text(CRASHING)
    ran, trace = recorded_unchanged(*command(library("plain")), path)
    assert b"Stack dump" in ran.stderr
    assert marks(trace, next(trace.each(ev.Crash)).site) == ["crash"]


def test_so_does_one_that_the_pass_manager_catches(tmp_path):
    (path := tmp_path / "in.mlir").write_text(CRASHING)
    flag = f"--mlir-pass-pipeline-crash-reproducer={tmp_path}/out.mlir"
    _, trace = recorded_unchanged(*command(library("plain")), path, flag)
    assert trace.end.status == "failed"
    assert marks(trace, next(trace.each(ev.Crash)).site) == ["crash"]


def test_without_debug_information_there_are_functions(tmp_path):
    run("strip", "--strip-debug", library("plain"), "-o", bare := tmp_path / "bare.so", check=True)
    trace = recorded(*command(bare), text=DECLINED)
    declined = Step(
        trace, next(trace.find("pattern", trace.conversions[0].steps, outcome="declined"))
    )
    assert reason_frames(declined) == [ev.Frame("places::LowerAdd::matchAndRewrite")]
    verdict = first(trace, "verdict", "arith.addi")
    assert actor_frame(verdict) == ev.Frame("places::Places::runOnOperation::lambda")
    assert findings(trace)[0].source is None
    with pytest.raises(UserError, match="built with -g"):
        finished(breakpoint_at(Index(trace), f"places.cpp:{LINES['reason']}"))


def test_debug_information_may_be_in_a_file_of_its_own(tmp_path):
    whole, bare, debug = library("plain"), tmp_path / "bare.so", tmp_path / "bare.debug"
    run("objcopy", "--only-keep-debug", whole, debug, check=True)
    run("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", whole, bare, check=True)
    trace = recorded(*command(bare), text=DECLINED)
    assert findings(trace)[0].source == f"{SOURCE}:{LINES['reason']}"


@pytest.mark.parametrize("programs", [["addr2line"], []])
def test_binutils_will_do_and_with_no_symbolizer_a_note_says_so(tmp_path, monkeypatch, programs):
    words = command(shutil.copy(library("plain"), tmp_path))
    trace_of("plain")  # The probe is compiled while there is a compiler.
    for name in programs:
        (tmp_path / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(tmp_path))
    trace = recorded(*words, text=DECLINED)
    assert findings(trace)[0].source == (f"{SOURCE}:{LINES['reason']}" if programs else None)
    assert any("install llvm-symbolizer" in each for each in trace.header.notes) != bool(programs)


def test_a_rebuilt_file_is_resolved_anew(tmp_path):
    path = shutil.copy(library("plain"), tmp_path / "plugin.so")
    before = findings(recorded(*command(path), text=DECLINED))[0].source
    os.replace(shutil.copy(library("optimized"), tmp_path / "next.so"), path)
    assert findings(recorded(*command(path), text=DECLINED))[0].source == before


def test_the_pane_marks_lines_and_the_trace_holds_none_of_their_text():
    trace = trace_of("plain")
    attempt = next(each for each in steps(trace) if each.detail == "LowerAdd")
    shown = plain(step_lines(index := Index(trace), attempt.number))
    assert re.search(rf"▶{LINES['replace']} +rewriter.replaceOp.*// replaces arith.addi", shown)
    assert f"places.cpp:{LINES['helper']}  makes arith.ori" in shown
    assert "struct Places" not in shown
    assert not any("rewriter.replaceOp" in repr(each) for each in (trace.header, *trace.events))
    index.code_files.are_read = False
    assert "rewriter.replaceOp" not in (without := plain(step_lines(index, attempt.number)))
    assert f"places.cpp:{LINES['replace']}  replaces arith.addi" in without


def test_only_code_is_read_from_the_disk(tmp_path):
    (secret := tmp_path / "secret").write_text("key")
    (link := tmp_path / "link.cpp").symlink_to(secret)
    os.mkfifo(pipe := tmp_path / "pipe.cpp")
    files = Index(trace_of("plain")).code_files
    assert [files.lines(str(each)) for each in (secret, link, pipe, "\0.cpp")] == [()] * 4


@pytest.mark.parametrize(
    ("mark", "wanted"),
    [
        ("reason", ["pattern declined"]),
        ("replace", ["pattern applied"] * 2),
        ("helper", ["rewrite done", "pattern applied", "pattern applied"]),
        ("erase", ["rewrite done"]),
        ("pattern", ["pattern applied", "pattern applied", "pattern declined"]),
        ("legality", ["verdict illegal"] * 3),
    ],
)
def test_a_breakpoint_on_a_line_of_cpp(mark, wanted):
    trace = trace_of("plain", DECLINED)
    stops = finished(breakpoint_at(Index(trace), f"places.cpp:{LINES[mark]}")).steps
    assert [f"{Step(trace, n).kind} {Step(trace, n).outcome}" for n in stops] == wanted


def test_a_wheel_with_debug_information_has_lines_and_its_mlir_has_functions(monkeypatch, tmp_path):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    trace = recorded(compiler("python"), PROGRAMS / "triton_add.py")
    frames = {each.detail or each.kind: actor_frame(each) for each in steps(trace)}
    assert frames["LoadOpConversion"].file.endswith("/LoadStoreOpToLLVM.cpp")
    assert frames["cse"].function.endswith("CSE::runOnOperation")
    folds = {str(actor_frame(Step(trace, n))) for n in trace.find("fold", outcome="folded")}
    assert "mlir::LLVM::ExtractValueOp::fold" in folds
    crashed = recorded(compiler("python"), REPORTED / "triton_fp64_to_fp8.py")
    assert re.search(r"/ElementwiseOpToLLVM.cpp:\d+$", findings(crashed)[0].source)


@pytest.mark.parametrize(
    ("name", "short", "is_own"),
    [
        ("(anonymous namespace)::Mine::rewrite(mlir::Op<A>) const", "Mine::rewrite", True),
        ("mlir::Value pack<long>(mlir::OpBuilder&, long)", "pack", True),
        ("a::run()::{lambda(mlir::Type)#2}::operator()(mlir::Type) const", "a::run::lambda", True),
        ("a::run()::$_0::operator()(int) const [clone .cold]", "a::run::lambda", True),
        ("mlir::tosa::AddOp::fold(Adaptor)", "mlir::tosa::AddOp::fold", True),
        ("mlir::tosa::AddOp::create(mlir::OpBuilder&)", "mlir::tosa::AddOp::create", False),
        ("mlir::Diagnostic::operator<<(char const*) &", "mlir::Diagnostic::operator", False),
        ("X mlir::OpBuilder::create<X, Y<Z> >(Y<Z>&&)", "mlir::OpBuilder::create", False),
    ],
)
def test_a_function_with_no_file_goes_by_its_name(name, short, is_own):
    assert short_function(name) == short
    assert is_plumbing(ev.Frame(short)) != is_own
