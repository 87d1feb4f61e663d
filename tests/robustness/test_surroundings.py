"""Odd file names, pipes, locales, folders and signals, met by a real process."""

import gzip
import json
import os
import resource
import signal
import subprocess
import sys

import pytest

from rewritedbg.cli.debugging import run_or_cases
from rewritedbg.files import read_bytes
from rewritedbg.record import source
from rewritedbg.trace import load
from rewritedbg.trace.storage.frames import expand
from tests.tools import SAMPLES, llvm_tool

AVERAGE = SAMPLES / "average.mlir"
DOT = SAMPLES / "dot.mlir"
FAILING = SAMPLES / "failing" / "tensor_branch.mlir"
REWRITEDBG = [sys.executable, "-m", "rewritedbg"]
COMMANDS = [
    *([name, FAILING] for name in ("steps", "show", "stats", "why", "reduce")),
    ["opt", AVERAGE],
    ["diff", AVERAGE, FAILING],
    ["learn", "--list"],
    ["--help"],
]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files")


def process(*arguments, variables=(), **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([*REWRITEDBG, *arguments], env=os.environ | dict(variables), **streams)


@pytest.fixture
def trace(cli, tmp_path):
    cli("record", "-o", tmp_path / "run.rwtrace", AVERAGE)
    return tmp_path / "run.rwtrace"


@linux_only
@pytest.mark.parametrize("name", ["é (1).mlir", "caf\udce9.mlir", "-foo.mlir", "a\nb.mlir"])
def test_any_file_name_can_be_recorded(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(AVERAGE.read_bytes())
    assert cli("record", "-o", "-out.rwtrace", name).status == 0
    assert list(load("-out.rwtrace").header.sources.values()) == [AVERAGE.read_text()]
    assert cli("steps", "-out.rwtrace").out == cli("steps", AVERAGE).out


@pytest.mark.parametrize(
    "resave", [gzip.compress, lambda data: b"\xef\xbb\xbf" + expand(data).replace(b"\n", b"\r\n")]
)
def test_a_trace_is_known_by_its_content_in_a_file_or_a_pipe(cli, trace, resave):
    (renamed := trace.with_name("attachment")).write_bytes(resave(trace.read_bytes()))
    steps = cli("steps", trace).out
    assert cli("steps", renamed).out == steps
    for pipe in ("-", "/dev/stdin"):
        assert process("steps", pipe, input=renamed.read_bytes()).stdout.decode() == steps


def test_a_trace_that_a_browser_unpacked_opens(trace):
    assert load(trace.rename(trace.with_name("run.rwtrace.gz"))).end


@pytest.mark.parametrize(
    "variables",
    [
        {"PYTHONIOENCODING": "ascii"},
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        {"HOME": "/dev/null/none", "XDG_CACHE_HOME": "/dev/null/none"},
    ],
)
def test_the_locale_and_the_home_folder_change_nothing(cli, variables):
    assert process("show", AVERAGE, variables=variables).stdout.decode() == cli("show", AVERAGE).out


def test_a_damaged_cache_changes_nothing(cli, tmp_path):
    arguments, variables = ("opt", SAMPLES / "dot.mlir"), {"XDG_CACHE_HOME": str(tmp_path)}
    process(*arguments, variables=variables)
    for each in tmp_path.rglob("*.lark"):
        each.write_bytes(each.read_bytes()[:500])
    done = process(*arguments, variables=variables)
    assert (done.stdout.decode(), done.stderr) == (cli(*arguments).out, b"")


@linux_only
@pytest.mark.parametrize("command", COMMANDS, ids=lambda each: each[0])
def test_a_full_disk_is_named_and_a_closed_pipe_ends_quietly(command):
    with open("/dev/full", "w") as full:
        done = process(*command, stdout=full)
    assert done.returncode == 2 and done.stderr.endswith(b"No space left on device\n")
    reading, writing = os.pipe()
    os.close(reading)
    done = process(*command, stdout=writing)
    os.close(writing)
    assert done.returncode == 141 and b"error" not in done.stderr.lower()


@linux_only
def test_closed_and_full_streams_are_no_fault():
    assert process("opt", AVERAGE, preexec_fn=lambda: os.close(1)).stderr == b""
    assert b"arith.addi" in process("steps", AVERAGE, preexec_fn=lambda: os.close(2)).stdout
    with open("/dev/full", "w") as full:
        assert process("opt", "missing.mlir", stderr=full).returncode == 2


@pytest.mark.parametrize("module", ["click", "msgspec", "lark", "rewritedbg.ir.dialects.arith"])
def test_ctrl_c_during_an_import_ends_quietly(module):
    script = f"""
import signal, sys
def hook(event, arguments):
    if event == "import" and arguments[0].startswith({module!r}):
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(hook)
from rewritedbg.cli import main
main()
"""
    done = subprocess.run([sys.executable, "-c", script, "steps", DOT], capture_output=True)
    assert (done.returncode, done.stderr.strip()) == (130, b"")


@linux_only
def test_ctrl_c_while_a_named_pipe_is_read_spares_the_output(tmp_path):
    os.mkfifo(pipe := tmp_path / "in.mlir")
    (output := tmp_path / "out.mlir").write_text("precious")
    with subprocess.Popen([*REWRITEDBG, "opt", pipe, "-o", output]) as running, pipe.open("w"):
        running.send_signal(signal.SIGINT)
        assert running.wait() == 130
    assert output.read_text() == "precious"


def test_a_folder_and_an_empty_file_are_named(cli, tmp_path):
    assert "Is a directory" in cli("steps", tmp_path).err
    (empty := tmp_path / "empty.mlir").touch()
    assert cli("opt", empty).out.startswith("module {")
    assert "holds no ops" in cli("steps", empty).err


def test_fortran_that_flang_would_read_as_one_line_is_refused(cli, tmp_path):
    (path := tmp_path / "old.f90").write_bytes(b"! A comment\rprint *, 1\rend\r")
    assert "CR alone" in cli("steps", path).err


def test_a_suffix_in_capitals_means_the_same(cli, tmp_path):
    sample = SAMPLES / "calls" / "saxpy.ll"
    (path := tmp_path / "SAXPY.LL").write_bytes(sample.read_bytes())
    assert cli("steps", path).out == cli("steps", sample).out != ""


@linux_only
def test_no_room_for_a_rerun_is_named_and_costs_no_finding(tmp_path):
    def no_large_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    sample, padded = SAMPLES / "failing" / "missing_pass.mlir", tmp_path / "padded.mlir"
    padded.write_text("module {}\n" + "// padding\n" * 200_000)
    passes = ("--convert-arith-to-llvm", "--convert-func-to-llvm", "--reconcile-unrealized-casts")
    tool = ("--", llvm_tool("mlir-opt"), sample, *passes, f"--irdl-file={padded}")
    assert process("steps", *tool).returncode == 0  # The probe is compiled.
    why = process("why", "--json", *tool, preexec_fn=no_large_files)
    assert why.returncode == 1 and json.loads(why.stdout)["findings"]
    assert b"cannot be copied" in why.stdout


@pytest.mark.parametrize("command", ["debugger", "why", "diff"])
def test_an_input_is_read_once(cli, monkeypatch, command):
    reads = []
    monkeypatch.setattr(source, "read_bytes", lambda path: reads.append(path) or read_bytes(path))
    loop = str(SAMPLES / "failing" / "missing_pass.mlir")
    if command == "debugger":
        run_or_cases(source.Source(loop)).record(lambda _: None)
    else:
        options = ["--disable-pattern", "ForLowering"] * (command == "diff")
        assert cli(command, loop, *options).status == 1
    assert reads == [loop]
