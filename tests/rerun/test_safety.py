"""A rerun that the user did not type writes nothing, and repeats no side effect."""

import json
import os
import shlex
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from rewritedbg.cli.debugging import run_or_cases
from rewritedbg.record import confinement
from rewritedbg.record.confinement import can_confine
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.process import Command
from rewritedbg.record.source import Source
from rewritedbg.report.why import findings
from rewritedbg.rerun.advice import advise
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.reduce.reduction import Reduction
from rewritedbg.rerun.reduce.starts import start_of
from tests.report.why.asking import ARITH, CF, FUNC, RECONCILE, SCF
from tests.tools import LLVM_BIN, SAMPLES, llvm_tool

P = f"{SCF} {ARITH} {FUNC} {RECONCILE}"
MENDED = f"{SCF} {ARITH} {FUNC} {CF} {RECONCILE}"
SCRIPTS = {
    "output": f"mlir-opt loop.mlir {P} -o $PWD/result.mlir",
    "redirections": f"mlir-opt {P} < loop.mlir > result.mlir",
    "elsewhere": f"mkdir -p sub; cd sub; X=1 mlir-opt ../loop.mlir {P} -o=result.mlir",
    "piped in": f"cat loop.mlir | mlir-opt {P} -o result.mlir",
    "second": f"mlir-opt loop.mlir --cse | mlir-opt {P} -o result.mlir",
    "halves": f"mlir-opt loop.mlir {SCF} {ARITH} {FUNC} -o - | mlir-opt - {RECONCILE} > out",
    "translated": f"mlir-opt loop.mlir {P} | mlir-translate --mlir-to-llvmir -o result.ll",
    "first": f"mlir-opt loop.mlir {P} -o result.mlir; echo 'module {{}}' | mlir-opt --cse",
    "input gone": f"cp loop.mlir t.mlir; mlir-opt t.mlir {P} -o result.mlir; rm t.mlir",
    "in place": f"cp loop.mlir result.mlir; mlir-opt result.mlir {P} -o result.mlir",
    "named pipe": f"rm -f p; mkfifo p; cat loop.mlir > p & mlir-opt p {P} -o result.mlir",
    "response file": f"echo {P} -o result.mlir > args; mlir-opt loop.mlir @args",
    "folder": f"mlir-opt loop.mlir {P} --mlir-print-ir-after-all --mlir-print-ir-tree-dir=$PWD/d",
}
needs_landlock = pytest.mark.skipif(not can_confine(), reason="needs Landlock")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(LLVM_BIN), prepend=":")
    Path("loop.mlir").write_text((SAMPLES / "failing" / "missing_pass.mlir").read_text())
    return tmp_path


def files():
    found = (each for each in Path().rglob("*") if each.is_file())
    return {each: (each.read_bytes(), each.stat().st_mtime_ns) for each in found}


def wrapper(script):
    llvm_tool("mlir-opt")
    Path("wrapper.sh").write_text(f"#!/bin/sh\necho ran >> runs.log\n{script}\n")
    Path("wrapper.sh").chmod(0o755)
    return Source(tool=("./wrapper.sh",))


def first_run(source):
    recording = recording_of(source)
    return FirstRun(source, recording, recording.trace())


def advice_on(first):
    return advise(first, findings(first.trace))


@pytest.mark.parametrize("how", SCRIPTS)
def test_advice_and_reduce_run_only_the_mlir_process_and_leave_every_file(how):
    if how == "folder" and not can_confine():
        pytest.skip("needs Landlock")
    first = first_run(wrapper(SCRIPTS[how]))
    before = files()
    advice = advice_on(first)
    assert advice.checked and MENDED in advice.command and "wrapper" not in advice.command
    reduction = Reduction(start_of(first))
    size = reduction.size
    reduction.run()
    assert reduction.size < size and "scf.for" in reduction.text
    assert files() == before and Path("runs.log").read_text() == "ran\n"


@pytest.mark.parametrize(
    ("typed", "advised"),
    [
        ("env X=1 mlir-opt loop.mlir {}", "env X=1 mlir-opt loop.mlir {}"),
        ("sh -c 'cat loop.mlir | mlir-opt {} >o'", "sh -c 'cat loop.mlir | mlir-opt {} >o'"),
        ("sh -c 'mlir-opt \"$@\" -o o <loop.mlir' - {}", "mlir-opt {} -o o < {here}/loop.mlir"),
        ("sh -c 'cat loop.mlir | mlir-opt \"$@\" -o o' - {}", "… | mlir-opt {} -o o"),
        ("sh -c 'cd /; mlir-opt $0 \"$@\" -o -' {here}/loop.mlir {}",
         "cd / && mlir-opt {here}/loop.mlir {} -o -"),
    ],
)  # fmt: skip
def test_the_advised_command_is_the_users_own_where_that_can_be_told(here, typed, advised):
    llvm_tool("mlir-opt")
    first = first_run(Source(tool=tuple(shlex.split(typed.format(P, here=here)))))
    assert advice_on(first).command == advised.format(MENDED, here=here)


def test_a_host_and_an_unknown_process_get_only_a_hint():
    first = first_run(wrapper(SCRIPTS["output"]))
    [process] = first.recording.processes
    for processes, why in (([replace(process, is_host=True)], "other work"), ([], "not known")):
        first.recording.processes = processes
        advice = advice_on(first)
        assert not advice.checked and why in advice.untried_because and CF[2:] in advice.changes[0]
        before = files()
        assert Reduction(start_of(first)).text.startswith("// RUN: mlir-opt %s ")
        assert files() == before


def test_a_run_that_does_not_fail_again_gets_only_a_hint():
    script = f"echo 'module {{}}' > irdl; mlir-opt loop.mlir {P} --irdl-file=irdl; rm irdl"
    advice = advice_on(first_run(wrapper(script)))
    assert not advice.checked and "does not fail in the same way" in advice.untried_because


def test_the_debugger_disables_a_pattern_without_running_the_wrapper():
    run = run_or_cases(wrapper(SCRIPTS["output"]))
    steps = len(run.record(lambda _: None))
    before = files()
    without = run.without(("ForLowering",))
    trace = without.record(lambda _: None)
    assert len(trace) < steps and list(trace.header.sources) == ["loop.mlir"]
    assert "do not disable ForLowering" in without.advise(trace, findings(trace)).changes
    assert files() == before
    assert len(without.without(()).record(lambda _: None)) == steps
    assert Path("runs.log").read_text() == "ran\nran\n"


@needs_landlock
def test_the_kernel_refuses_what_no_argument_names(here):
    (here / "scratch").mkdir()
    before = files()
    script = ": > loop.mlir; rm loop.mlir; mv loop.mlir x; mkdir y; ln -s a z; touch scratch/ok"
    Command(["bash", "-c", script], scratch=here / "scratch").run({}, lambda: None, False)
    (here / "scratch" / "ok").unlink()
    assert files() == before and sorted(os.listdir()) == ["loop.mlir", "scratch"]
    Path("ours").write_text("We are not confined ourselves.")


@pytest.mark.skipif(confinement._version() < 4, reason="needs Landlock's rules for TCP")
def test_the_kernel_refuses_tcp_and_allows_the_recorders_socket(here):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind("socket")
        unix.listen()
        script = f"""from socket import *
socket(AF_UNIX).connect("socket")
print("connected", file=__import__("sys").stderr)
create_connection({tcp.getsockname()})"""
        command = Command([sys.executable, "-c", script], scratch=here)
        said = command.run({}, lambda: None, False).stderr
    assert said.startswith("connected") and "PermissionError" in said


@needs_landlock
def test_a_patterns_file_that_writes_is_not_let_to_write_again(cli):
    patterns = (SAMPLES / "failing" / "declined.py").read_text()
    Path("mine.py").write_text(patterns + "\nopen('runs.log', 'a').write('ran')\n")
    out = cli("why", "--json", "loop.mlir", *P.split(), "--patterns", "mine.py").out
    assert not json.loads(out)["advice"]["checked"] and Path("runs.log").read_text() == "ran"


def test_an_inherited_file_is_not_written_again():
    command = f"{llvm_tool('mlir-opt')} loop.mlir {P} --log-actions-to=/dev/fd/3"
    why = f"{sys.executable} -m rewritedbg why"
    for options, log in (("--no-advice", "once"), ("", "advised")):
        subprocess.run(f"{why} {options} -- {command} 3>>{log} >out", shell=True)
    assert "Advice" in Path("out").read_text()
    assert Path("advised").read_text().count("\n") == Path("once").read_text().count("\n") > 0
