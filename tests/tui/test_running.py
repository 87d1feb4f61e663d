import os
import shutil
import threading
from contextlib import nullcontext

import pytest

from rewritedbg.cli.debugging import run_of, run_or_cases, sample_menu
from rewritedbg.record.source import Source
from rewritedbg.session.runs import Run
from rewritedbg.trace import load, save
from rewritedbg.tui.app import DebuggerApp
from tests.running import trace_of
from tests.tools import SAMPLES, llvm_tool
from tests.tui.driving import LARGE, SMALL, User, debugging, sample
from tests.tui.test_panes import long_function


@pytest.fixture
def declined(tmp_path):
    """A copy that may be edited."""
    for suffix in ("mlir", "py"):
        shutil.copy(SAMPLES / f"failing/declined.{suffix}", tmp_path)
    return Source(str(tmp_path / "declined.mlir"), patterns=(str(tmp_path / "declined.py"),))


def rewrite(path, old, new):
    with open(path, "r+") as file:
        text = file.read()
        assert old in text
        file.seek(0)
        file.write(text.replace(old, new))
        file.truncate()


async def test_reloading_stays_on_the_same_op(declined):
    async with debugging(declined) as user:
        await user.go(12)
        rewrite(declined.patterns[0], "<= 4", "<= 16")
        added = '  %extra = "toy.scale"(%x) {factor = 3} : (i32) -> i32\n'
        rewrite(declined.file, "  %eightfold =", added + "  %eightfold =")
        await user.press("r")
        assert "✓ succeeded" in user.sees("#title")
        assert "toy.scale → scale_by_adding applied" in user.sees("#pattern")
        assert "op %sixfold = " in user.sees("#pattern")
        assert "Ran again: 0 findings, 1 before" in user.sees("#keys")


async def test_a_reload_that_fails_keeps_the_last_run(declined):
    async with debugging(declined) as user:
        await user.go(12)
        rewrite(declined.patterns[0], "def convert_toy(", "def convert_toy((")
        await user.press("r")
        assert "def convert_toy((" in user.sees("#box")
        await user.press("escape", "p")
        assert "step 11/13" in user.sees("#title")


async def test_disabling_a_pattern_and_enabling_it_again(declined):
    async with debugging(declined) as user:
        await user.go(6)
        await user.press("B", "X")
        assert "without scale_by_shifting" in user.sees("#title")
        assert "scale_by_adding declined" in user.sees("#pattern")
        assert "op %eightfold = " in user.sees("#pattern")
        await user.press("R", "home", "c")
        assert "without" not in user.sees("#title")
        assert "scale_by_shifting applied" in user.sees("#pattern")


async def test_a_command_named_in_a_trace_is_never_run(tmp_path):
    trace, witness = run_of(sample("failing/declined")).record(print), tmp_path / "ran"
    trace.header.command = ["--", "touch", str(witness)]
    save(trace, tmp_path / "a.rwtrace")
    async with debugging(Source(str(tmp_path / "a.rwtrace"))) as user:
        await user.go(6)
        for key in "rXRA":
            await user.press(key)
            assert "A saved trace or log is never run again" in user.sees("#box")
            await user.press("escape")
    assert not witness.exists()


async def test_enter_on_advice_applies_it_until_it_is_taken_back():
    async with debugging("failing/missing_pass") as user:
        await user.click("#why", "look for a fix")
        assert "--convert-cf-to-llvm" in user.sees("#box")
        await user.press("enter")
        assert "as advised" in user.sees("#title")
        assert "✓ succeeded" in user.sees("#title")
        assert "WHY" not in user.sees()
        await user.press("r")
        assert "✓ succeeded" in user.sees("#title")
        await user.press("R")
        assert "as advised" not in user.sees("#title")
        assert "✗ 1 finding" in user.sees("#title")


async def test_advice_for_a_tool_is_applied_without_writing_over_its_output(tmp_path):
    passes = ("--convert-scf-to-cf", "--convert-arith-to-llvm", "--convert-func-to-llvm")
    input, output = SAMPLES / "failing/missing_pass.mlir", tmp_path / "out.mlir"
    words = (str(input), *passes, "--reconcile-unrealized-casts", "-o", str(output))
    async with debugging(Source(tool=(llvm_tool("mlir-opt"), *words))) as user:
        written = output.read_text()
        await user.press("A")
        await user.press("enter")
        assert "Ran again: 0 findings, 1 before" in user.sees("#keys")
        assert output.read_text() == written


async def test_a_long_run_shows_progress_and_keeps_what_was_recorded_when_cancelled():
    run, may_go_on = run_of(long_function(2000)), threading.Event()

    def record(progress):
        return run.record(lambda text: (progress(text), may_go_on.wait(120)))

    async with DebuggerApp(Run("long.mlir", record)).run_test(size=LARGE) as pilot:
        user = User(pilot)
        await user.until(lambda: "events recorded" in user.sees())
        await pilot.press("escape")
        may_go_on.set()
        await user.settle()
        assert "■ cancelled" in user.sees("#title")
        assert 0 < user.session.cursor.last < 4000
        await user.press("end")
        assert "arith.addi" in user.sees("#tree")


@pytest.mark.parametrize(
    ("text", "breaks", "message"),
    [("func.func @f( {", [], "bad.mlir:1:15"), ("func.func private @f()", ["op:x"], "no such op")],
)
async def test_bad_input_ends_the_app_with_its_error(text, breaks, message):
    app = DebuggerApp(run_of(Source("bad.mlir", ("--convert-to-llvm",), text=text)), breaks)
    async with app.run_test() as pilot:
        await User(pilot).until(lambda: app.return_value)
    assert message in app.return_value.render()


async def test_the_picker_opens_a_sample_and_is_returned_to():
    async with debugging(sample_menu(), SMALL) as user:
        await user.click("#choices", "average.mlir")
        assert user.sees("#title").startswith("average.mlir")
        await user.press("escape", "down")
        assert "c_interface.mlir" in user.sees("#preview")


async def test_a_file_of_several_cases_has_a_picker(tmp_path):
    cases = ["func.func private @one()", "// CHECK\nfunc.func private @two(index)", "what"]
    (tmp_path / "a.mlir").write_text("\n// -----\n".join(cases))
    start = run_or_cases(Source(str(tmp_path / "a.mlir"), ("--convert-func-to-llvm",)))
    async with debugging(start) as user:
        assert "1 func.func private @one() 2 func.func private @two(index)" in user.sees("#choices")
        await user.press("down", "down", "enter")
        assert "a.mlir:6:1: error:" in user.sees("#box")
        await user.press("escape", "up", "enter", "end")
        assert "llvm.func @two(i64)" in user.sees("#tree")
        assert "@one" not in user.sees("#tree")


async def test_copying():
    async with debugging("at") as user:
        await user.go(4)
        await user.press("y")
        assert user.app.clipboard.splitlines() == (SAMPLES / "at.mlir").read_text().splitlines()[2:]
        await user.press("end", "Y")
        assert len(trace_of(user.app.clipboard, "--reconcile-unrealized-casts")) == 1
        assert '"llvm.load"' in user.app.clipboard


async def test_saving_asks_before_it_replaces_a_file(tmp_path):
    path = tmp_path / "a.rwtrace"
    path.write_text("precious")
    async with debugging("at") as user:
        await user.enter("ctrl+s", str(tmp_path / "no/such.rwtrace"))
        assert "cannot write" in user.sees("#box")
        await user.press("escape")
        await user.enter("ctrl+s", str(path))
        assert path.read_text() == "precious"
        await user.press("enter")
        assert len(load(path)) == 36


async def test_a_reproducer_is_saved_for_the_pass_in_view(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    passes = "--finalize-memref-to-llvm", "--convert-func-to-llvm"
    source = Source(tool=(llvm_tool("mlir-opt"), str(SAMPLES / "at.mlir"), *passes))
    async with debugging(source) as user:
        await user.press("]", "]", "W", "enter")
        assert "Checked" in user.sees("#box")
    run_line, _, rest = (tmp_path / "at-repro.mlir").read_text().partition("\n")
    assert "convert-func-to-llvm" in run_line and "memref" not in run_line
    assert "func.func @at" in rest and "llvm.load" in rest


async def test_a_saved_trace_gives_an_unchecked_reproducer(tmp_path):
    save(run_of(sample("at")).record(lambda _: None), tmp_path / "a.rwtrace")
    async with debugging(Source(str(tmp_path / "a.rwtrace"))) as user:
        await user.enter("W", str(tmp_path / "no/such.mlir"))
        assert "cannot write" in user.sees("#box")
        await user.press("escape")
        await user.enter("W", str(tmp_path / "a.mlir"))
        assert "Unchecked: a saved trace is never run" in user.sees("#box")
    assert "memref.load" in (tmp_path / "a.mlir").read_text()


async def test_the_editor_is_given_the_file_and_the_line(declined, tmp_path, monkeypatch):
    editor, log = tmp_path / "my editor", tmp_path / "log"
    editor.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\n')
    os.chmod(editor, 0o755)
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", f"'{editor}' --wait")
    async with debugging(declined) as user:
        user.app.suspend = nullcontext  # There is no terminal to hand over.
        await user.go(11)
        await user.press("e", "E")
        assert log.read_text().splitlines() == [
            f"--wait +5 {declined.file}",
            f"--wait +8 {declined.patterns[0]}",
        ]
        monkeypatch.setenv("EDITOR", str(tmp_path / "none"))
        await user.press("e")
        assert "No such file or directory; set EDITOR." in user.sees("#keys")


def test_without_a_terminal_it_says_what_to_use(cli, tmp_path):
    status, out, err = cli(SAMPLES / "at.mlir")
    assert (status, out) == (2, "")
    assert "the debugger needs a terminal" in err
    assert "cannot read" in cli(tmp_path / "none.mlir").err
