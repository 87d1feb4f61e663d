"""Files that are not ours stay as they are, and what was recorded is kept however a run ends."""

import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest

from rewritedbg.trace import load
from tests.tools import SAMPLES, llvm_tool

AVERAGE = SAMPLES / "average.mlir"
PASSES = ("--convert-arith-to-llvm", "--convert-func-to-llvm")
REWRITEDBG = (sys.executable, "-m", "rewritedbg")
ENDLESS = """
from pathlib import Path
from rewritedbg.api import define_pass, pattern

@pattern("arith.addi")
def endless(op, operands, rewriter):
    Path("started").touch()
    while True:
        rewriter.erase(rewriter.create("arith.subi", operands, op.result_types))

@define_pass("endless")
def setup(lowering):
    lowering.target.illegal("arith.addi")
    lowering.add(endless)
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def started(*arguments, ignoring=()):
    def set_signals():
        for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(each, signal.SIG_IGN if each in ignoring else signal.SIG_DFL)

    running = subprocess.Popen([*REWRITEDBG, *arguments], preexec_fn=set_signals)
    while not os.path.exists("started"):
        assert running.poll() is None
        time.sleep(0.02)
    return running


def is_alive(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    "spelling", [["-o=out.mlir"], ["--o=out.mlir"], ["--o", "out.mlir"], ["-o./out.mlir"]]
)
def test_an_output_is_named_as_for_mlir_opt(cli, here, spelling):
    assert cli("opt", AVERAGE, *spelling).status == 0
    assert [each.name for each in here.iterdir()] == ["out.mlir"]


def test_other_short_options_are_not_read_as_letters(cli, here):
    expected = cli("opt", AVERAGE, *PASSES)
    pipeline = "builtin.module(convert-arith-to-llvm,convert-func-to-llvm)"
    for flags in ([f"-p={pipeline}"], ["-p", pipeline], ["--p", pipeline], ["-o=-", *PASSES]):
        assert cli("opt", *flags, AVERAGE) == expected
    assert "is empty" in cli("opt", AVERAGE, "-o=").err
    assert not list(here.iterdir())


def test_a_trace_replaces_only_a_trace_or_an_empty_file(cli, here):
    (here / "notes").write_text("precious")
    refused = cli("record", "-o", "notes", AVERAGE)
    assert refused.status == 2 and "is not a trace" in refused.err
    assert (here / "notes").read_text() == "precious"
    (here / "run").touch()
    for flags in (PASSES, PASSES[:1]):
        assert cli("record", "-o", "run", AVERAGE, *flags).status == 0
    assert load("run").header.command[1:] == [PASSES[0]]


def test_an_input_that_only_a_shell_names_is_not_replaced(cli, here):
    (here / "a.mlir").write_text(AVERAGE.read_text())
    script = f"{llvm_tool('mlir-opt')} --cse < a.mlir"
    assert cli("record", "-o", "a.mlir", "--", "sh", "-c", script).status == 2
    assert (here / "a.mlir").read_text() == AVERAGE.read_text()


def test_the_tools_new_output_is_not_replaced(cli, here):
    command = (llvm_tool("mlir-opt"), str(AVERAGE), *PASSES)
    for output in (["-o", "out"], ["-o=./out"]):
        assert "would be written over" in cli("record", "-o", "out", "--", *command, *output).err
    ran = cli("record", "-o", "out", "--", "sh", "-c", " ".join(command) + " > out")
    [kept] = here.glob("out.*")
    assert ran.status == 2 and str(kept) in ran.err
    assert "llvm.func" in (here / "out").read_text() and load(kept).end.status == "succeeded"


@pytest.mark.parametrize("earlier", [False, True])
def test_a_failed_write_keeps_what_was_recorded_and_the_earlier_trace(cli, here, earlier):
    text = AVERAGE.read_text()
    (here / "big.mlir").write_text("".join(text.replace("@av", f"@f{n}") for n in range(400)))
    cli("record", "-o", "whole", "big.mlir", *PASSES)
    if earlier:
        cli("record", "-o", "run", AVERAGE)
    limit = os.path.getsize("whole") * 3 // 4
    done = subprocess.run(
        [*REWRITEDBG, "record", "-o", "run", "big.mlir", *PASSES],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "File too large" in done.stderr
    kept = done.stderr.split()[-1]
    assert load(kept).end is None and 0 < len(load(kept)) < len(load("whole"))
    assert load("run").end.status == "succeeded" if earlier else kept == str(here / "run")


def test_a_failed_write_of_a_module_leaves_no_part_of_it(here):
    done = subprocess.run(
        [*REWRITEDBG, "opt", AVERAGE, "-o", "out.mlir"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)),
        capture_output=True,
    )
    assert done.returncode == 2 and not list(here.iterdir())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_engines_trace(here, number):
    (here / "endless.py").write_text(ENDLESS)
    running = started("record", "-o", "run", AVERAGE, "--patterns", "endless.py")
    running.send_signal(number)
    assert running.wait() == 128 + number
    assert load("run").end.status == "cancelled" and not list(here.glob("*.partial"))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_tool_with_its_children_and_orphans(here, number):
    script = f"""{llvm_tool("mlir-opt")} {AVERAGE} --cse -o /dev/null
    env -i sleep 100 & echo $! > pids
    (sleep 100 & echo $! >> pids)
    (trap '' TERM HUP; touch started; exec sleep 100) & echo $! $$ >> pids
    wait"""
    running = started("record", "-o", "run", "--", "sh", "-c", script)
    running.send_signal(number)
    time.sleep(0.1)
    running.send_signal(number)
    assert running.wait() == 128 + number
    pids = list(map(int, (here / "pids").read_text().split()))
    assert len(pids) == 4 and not any(map(is_alive, pids))
    assert load("run").end.status == "cancelled" and len(load("run"))


def test_under_nohup_a_hangup_stops_nothing(here):
    script = f"touch started; sleep 0.5; {llvm_tool('mlir-opt')} {AVERAGE} --cse -o /dev/null"
    running = started("record", "-o", "run", "--", "sh", "-c", script, ignoring=[signal.SIGHUP])
    running.send_signal(signal.SIGHUP)
    assert running.wait() == 0 and load("run").end.status == "succeeded"


def without_modules(names, *arguments):
    script = f"""
import sys
sys.modules.update(dict.fromkeys({names!r}))
from rewritedbg.cli import main
main()
"""
    no_probe = {"CXX": "no-such-compiler", "XDG_CACHE_HOME": os.getcwd()}
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | no_probe)


def test_a_python_without_posix_modules_gives_a_trace_or_a_message():
    engine, tool = [AVERAGE, *PASSES], ["--", llvm_tool("mlir-opt"), AVERAGE, *PASSES]
    for names, source in ((["termios", "fcntl", "resource"], engine), (["termios"], tool)):
        assert "convert-arith-to-llvm" in without_modules(names, "steps", *source).stdout
    done = without_modules(["termios", "fcntl"], "steps", *tool)
    assert "convert-arith-to-llvm" in done.stdout or "fcntl, which this Python" in done.stderr
