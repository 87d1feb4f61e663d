"""A small compiler of our own that links MLIR statically."""

import os
import signal
import subprocess
import sys

import pytest

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.trace import events as ev
from rewritedbg.trace import load
from rewritedbg.trace.steps import steps
from tests.record.probe.runs import events_of, outline, recorded, recorded_unchanged, text_at
from tests.record.probe.tiny_opt.builds import program


@pytest.fixture
def command(builds, tmp_path):
    def with_trouble(trouble, more=""):
        (tmp_path / "in.mlir").write_text(program(trouble) + more)
        return str(builds.static()), str(tmp_path / "in.mlir")

    return with_trouble


def assert_ends_inside_the_second_attempt(trace):
    assert outline(trace, "pattern") == ["  pattern old.make applied", "  pattern old.use unknown"]
    assert '"new.use"' in text_at(trace, len(trace))


def test_it_runs_as_ever_by_itself(command):
    done = subprocess.run(command(""), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert '"new.use"(%0) : (i32) -> i32' in done.stdout


def test_its_own_pattern_is_recorded(command):
    trace = recorded(*command(""))
    assert outline(trace, "pattern") == ["  pattern old.make applied", "  pattern old.use applied"]
    assert {step.detail for step in steps(trace) if step.pattern} == {"Rename"}
    assert len(events_of(trace, ev.Replace)) == 2
    assert "old." not in text_at(trace, len(trace))
    assert not events_of(trace, ev.Unreported)


def test_a_reason_in_a_release_build(command):
    [*_, attempt] = (step for step in steps(recorded(*command("decline"))) if step.pattern)
    assert (attempt.outcome, attempt.reason) == ("declined", "not today")


def test_a_rollback_keeps_what_was_built(command):
    trace = recorded(*command("illegal"))
    assert outline(trace)[6:] == [
        " verdict old.use illegal",
        "  fold old.use unchanged",
        "  pattern old.use rolled-back",
        "   verdict bad.use illegal",
        "    fold bad.use unchanged",
        "    pattern bad.use declined",
        "   rollback old.use done",
        " rollback builtin.module done",
    ]
    assert "bad.use" in text_at(trace, 12)
    assert "bad.use" not in text_at(trace, 13)
    assert text_at(trace, len(trace)) == text_at(trace, 0)


def test_a_live_cast(command, cli):
    status, out, _ = cli("why", "--", *command("", '"other.keep"(%b) : (i8) -> ()'))
    assert status == 1
    assert "live-cast" in out and "other.keep" in out


def test_a_change_behind_the_rewriters_back_is_counted_and_mended(command):
    trace = recorded(*command("secret"))
    assert events_of(trace, ev.Unreported) == [ev.Unreported(1)]
    assert "tiny.secret" in text_at(trace, len(trace))


@pytest.mark.parametrize(
    ("trouble", "status", "words"),
    [("abort", 134, "signal 6"), ("kill", 137, "signal 9"), ("fatal", 1, "out of ideas")],
)
def test_a_death_keeps_every_event(command, cli, tmp_path, trouble, status, words):
    assert cli("record", "-o", tmp_path / "t", "--", *command(trouble)).status == status
    trace = load(tmp_path / "t")
    assert_ends_inside_the_second_attempt(trace)
    assert trace.end == ev.End("crashed", status)
    assert words in events_of(trace, ev.Crash)[0].message


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["to all", "to rewritedbg alone"])
def test_ctrl_c_keeps_every_event(command, tmp_path, send):
    record = (sys.executable, "-m", "rewritedbg", "record", "-o", tmp_path / "t", "--")
    with subprocess.Popen(
        [*record, *command("hang")], stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        assert process.stderr.readline() == b"hanging\n"
        send(process.pid, signal.SIGINT)
    assert process.returncode == 130
    trace = load(tmp_path / "t")
    assert_ends_inside_the_second_attempt(trace)
    assert trace.end.status == "cancelled"


def test_progress_may_cancel_a_run(command):
    def progress(text):
        if text.startswith("9 steps"):
            raise KeyboardInterrupt

    trace = recording_of(Source(tool=command("hang"))).trace(progress)
    assert trace.end.status == "cancelled"


@pytest.mark.parametrize(
    "trouble", ["bad-reason", "no-replacement", "change-and-decline", "null-operand", "null-type"]
)
def test_a_pattern_that_breaks_the_rules_meets_the_same_fate(command, trouble):
    _, trace = recorded_unchanged(*command(trouble))
    assert outline(trace, "pattern")[1].startswith("  pattern old.use")
    assert not any(each.is_ours for each in events_of(trace, ev.Crash))


def test_a_legality_callback_is_asked_no_more_often(command):
    ran, trace = recorded_unchanged(*command("", '"loud.op"() : () -> ()'))
    assert b"asked of loud.op" in ran.stdout
    assert " verdict loud.op legal" in outline(trace)


@pytest.mark.parametrize("mode", ["--threads", "--forks"])
def test_pipelines_side_by_side_are_each_whole(builds, tmp_path, mode):
    files = [tmp_path / f"{name}.mlir" for name in "xyz"]
    for file in files:
        file.write_text(program("meet").replace("old.make", f"old.{file.stem}"))
    trace = recorded(builds.static(), mode, *files)
    passes = [step for step in steps(trace) if step.kind == "pass"]
    assert [each.outcome for each in passes] == ["succeeded"] * 3
    tried = [step.op_name for step in steps(trace) if step.pattern]
    assert (sorted(tried[::2]), tried[1::2]) == (["old.x", "old.y", "old.z"], ["old.use"] * 3)
    for commit, first in zip(
        (s for s in steps(trace) if s.kind == "commit"), tried[::2], strict=True
    ):
        assert f'"new.{first[4:]}"' in text_at(trace, commit.number)
    assert set(trace.header.sources) == set(map(str, files))
    assert not events_of(trace, ev.Unreported)
