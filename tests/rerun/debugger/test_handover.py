"""`rewritedbg gdb`, and the debugger's keys for a tool's C++."""

import re
import shlex
import subprocess
import sys
from contextlib import nullcontext

import psutil
import pytest

from rewritedbg.record.source import Source
from tests.rerun.debugger.declining import attempts, command, marked, without_gdb
from tests.tools import SAMPLES, compiler, llvm_tool
from tests.tui.driving import debugging

ENTRY = marked("enters")["conversion"]


def session(step, tool, typed, *options):
    """All that is printed when these commands are given to the debugger."""
    words = [sys.executable, "-m", "rewritedbg", "gdb", f"--step={step}", *options, "--", *tool]
    done = subprocess.run(
        words, input=typed, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300
    )
    return done.returncode, done.stdout


def is_running(path):
    return any(
        str(path) in (each.info["cmdline"] or ()) for each in psutil.process_iter(["cmdline"])
    )


def test_gdb_stops_in_the_pattern_with_the_same_op(cli, tmp_path):
    tool = command(tmp_path, "bare", earlier=3)
    typed = "bt 1\ncall op.state->dump()\ninfo breakpoints\nquit 7\n"
    status, said = session(attempts(cli, tool)[3], tool, typed)
    assert status == 7
    assert re.search(r"#0 +\(anonymous namespace\)::Picky::matchAndRewrite", said)
    assert 'way = "bare"' in said
    assert "No breakpoints" in said
    assert "failed to legalize" not in said and not is_running(tool[1])


def test_lldb_does_too(cli, tmp_path, monkeypatch):
    tool, lldb = command(tmp_path, "bare", "driver=greedy", earlier=1), llvm_tool("lldb")
    monkeypatch.setenv("REWRITEDBG_DEBUGGER", lldb)
    status, said = session(attempts(cli, tool, "Shy")[0], tool, "frame variable op\nquit\n")
    assert status == 0
    assert "Shy::matchAndRewrite" in said
    assert int(re.search(r"state = (\w+)", said)[1], 16) == int(
        re.search(r"at (0x\w+)", said)[1], 16
    )


def test_another_course_is_said(cli, tmp_path):
    mark = tmp_path / "mark"
    script = f"rm -f {mark}; {shlex.join(command(tmp_path, 'bare', f'mark={mark}'))}"
    step = attempts(cli, ["sh", "-c", script])[0]
    ran = cli("gdb", "--step", step, "--", "sh", "-c", script)
    assert ran.status == 2
    assert f"another course: at step {step} it tried Shy on arith.addi, not Picky" in ran.err


def after_a_wayward_pass(cli, tmp_path, options):
    """Stops in a second pass. In the rerun, the first tries the same pattern more often."""
    mark = tmp_path / "mark"
    *words, _ = command(tmp_path, "bare")
    passes = f"decline{{driver=walk mark={mark} {options}}},decline{{driver=walk}}"
    script = f"rm -f {mark}; {shlex.join([*words, f'--pass-pipeline=builtin.module({passes})'])}"
    tool = "sh", "-c", script
    return session(attempts(cli, tool, "Shy")[-1], tool, "bt 1\n")


def test_an_earlier_pass_may_take_another_way_to_the_same_ir(cli, tmp_path):
    status, said = after_a_wayward_pass(cli, tmp_path, "")
    assert status == 0
    assert re.search(r"#0 +\(anonymous namespace\)::Shy::matchAndRewrite", said)


def test_but_not_to_other_ir(cli, tmp_path):
    status, said = after_a_wayward_pass(cli, tmp_path, "stamp=true")
    assert status == 2
    assert re.search(r"another course: at step \d+ it tried Shy on arith.addi, not ", said)


def test_a_launcher_is_left_out_and_its_output_is_kept(cli, tmp_path):
    (path := tmp_path / "in.mlir").write_text(
        "func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {\n"
        "  %r = arith.mulf %a, %a : tensor<4xf32>\n  return %r : tensor<4xf32>\n}\n"
    )
    output = tmp_path / "out.mlir"
    tool = compiler("iree-compile"), path, "--compile-to=flow", "-o", output
    step = attempts(cli, tool, "ConvertAnyElementwiseMappableOpOnRankedTensors")[-1]
    status, said = session(step, tool, "bt 1\n")
    assert status == 0
    assert re.search(r"#0 .*ConvertAnyElementwiseMappableOpOnRankedTensors::matchAndRewrite", said)
    assert "flow.executable" in output.read_text()


def test_what_cannot_be_stopped_at_is_refused(cli, tmp_path, monkeypatch):
    tool = command(tmp_path, "bare")
    first = attempts(cli, tool)[0]
    for words, complaint in {
        ("--step=1", SAMPLES / "at.mlir"): "give -- TOOL ARG",
        ("--step=999", "--", *tool): "there is no step 999",
        ("--step=1", "--", *tool): f"no pattern is at step 1; the next one is at step {first}",
        ("--step=1", "--debugger=none", "--", *tool): "cannot find the debugger 'none'",
    }.items():
        ran = cli("gdb", *words)
        assert (ran.status, ran.out) == (2, "") and complaint in ran.err
    monkeypatch.setenv("PATH", without_gdb(tmp_path))
    assert "there is no gdb or lldb on PATH" in cli("gdb", "--step=1", "--", *tool).err


def recorder(tmp_path, name, script):
    (program := tmp_path / name).write_text(f"#!/bin/sh\n{script} >> {tmp_path}/{name}.log\n")
    program.chmod(0o755)
    return str(program), tmp_path / f"{name}.log"


async def test_the_keys(tmp_path, monkeypatch):
    tool = command(tmp_path, "helper")
    editor, edited = recorder(tmp_path, "editor", 'echo "$2:${1#+}"')
    gdb, debugged = recorder(tmp_path, "my-gdb", 'echo "bt 1" | gdb "$@"')
    monkeypatch.setenv("VISUAL", editor)
    monkeypatch.setenv("REWRITEDBG_DEBUGGER", gdb)
    async with debugging(Source(tool=tool)) as user:
        user.app.suspend = nullcontext  # There is no terminal to hand over.
        step = user.step
        await user.press("E", "I")
        assert "if (type.getIntOrFloatBitWidth() > 16)" in user.sees()
        await user.press("escape", "E", "!")
        assert edited.read_text().split() == [ENTRY, marked("returns")["helper"]]
        assert "Picky::matchAndRewrite" in debugged.read_text()
        assert user.step == step and not is_running(tool[1])


@pytest.mark.parametrize("key", ["I", "!"])
async def test_a_saved_trace_is_not_run(cli, tmp_path, key):
    tool, saved = command(tmp_path, "bare"), tmp_path / "run.rwtrace"
    cli("record", "-o", saved, "--", *tool)
    async with debugging(Source(str(saved))) as user:
        await user.press(key)
        assert "never run again" in user.sees() and f"--step {user.step} --" in user.sees()
