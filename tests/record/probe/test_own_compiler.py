"""A small compiler of our own that links MLIR statically."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.trace import events as ev
from rewritedbg.trace import load
from rewritedbg.trace.steps import steps
from tests.record.probe.runs import events_of, outline, recorded, text_at
from tests.tools import LLVM_BIN, required

PROGRAM = """
%a = "old.make"() : () -> i8
%b = "old.use"(%a) {trouble = "TROUBLE"} : (i8) -> i8
"""


@pytest.fixture(scope="session")
def tiny_opt(tmp_path_factory):
    """Built once, also when several workers run the tests."""
    import fcntl

    package = Path(required(LLVM_BIN.parent / "lib/cmake/mlir"))
    cmake = required(shutil.which("cmake") or "/usr/bin/cmake")
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "tiny-opt"
    folder.mkdir(exist_ok=True)
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "tiny-opt").exists():
            configure = ["-S", Path(__file__).with_name("tiny_opt"), "-B", folder]
            for arguments in ([*configure, f"-DMLIR_DIR={package}"], ["--build", folder]):
                subprocess.run([cmake, *arguments], env=environment, check=True)
    return folder / "tiny-opt"


@pytest.fixture
def command(tiny_opt, tmp_path):
    def with_trouble(trouble, more=""):
        (tmp_path / "in.mlir").write_text(PROGRAM.replace("TROUBLE", trouble) + more)
        return str(tiny_opt), str(tmp_path / "in.mlir")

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
