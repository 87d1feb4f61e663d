"""The tool must run as it does without the probe, however it is started."""

import os
import shlex
import subprocess

import pytest

from rewritedbg.errors import UserError
from rewritedbg.record.probe import NoProbe
from rewritedbg.record.probe.recording import ProbeRecording
from rewritedbg.record.process import Command
from rewritedbg.record.source import Source
from rewritedbg.trace import events as ev
from rewritedbg.trace import load
from tests.record.probe.runs import REWRITEDBG, TO_LLVM, events_of, outline, recorded, text_at
from tests.tools import SAMPLES, llvm_tool

PROGRAM = SAMPLES / "at.mlir"


def ran(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    ("file", "flags"),
    [
        (PROGRAM, TO_LLVM),
        (SAMPLES / "failing/tensor_branch.mlir", ("--convert-cf-to-llvm",)),
        (PROGRAM, ("--no-such-flag",)),
    ],
)
def test_record_passes_input_output_and_status_through(tmp_path, file, flags):
    command, text = (llvm_tool("mlir-opt"), *flags), file.read_text()
    plain = ran(*command, input=text)
    assert ran(*REWRITEDBG, "record", "-o", tmp_path / "t", "--", *command, input=text) == plain
    assert load(tmp_path / "t").end.exit_code == plain[0]


def test_other_commands_show_nothing_of_the_tool_and_keep_its_files(cli, tmp_path):
    command = (llvm_tool("mlir-opt"), PROGRAM, *TO_LLVM, "--mlir-print-ir-after-all")
    status, out, err = cli("why", "--", *command, "-o", tmp_path / "out.mlir")
    assert (status, err) == (0, "")
    assert out.startswith("No findings")
    assert (tmp_path / "out.mlir").read_text() == ran(*command)[1]


def test_a_run_with_no_pass_is_not_shown_as_clean():
    with pytest.raises(UserError, match=r"(?s)failed before any pass ran.*custom op 'nonsense'"):
        recorded(llvm_tool("mlir-opt"), text="nonsense")
    with pytest.raises(UserError, match="ran no MLIR pass"):
        recorded(llvm_tool("mlir-opt"), "--version")


def test_a_tool_that_is_not_there(cli):
    assert cli("why", "--", "no-such-opt") == (
        2,
        "",
        "rewritedbg: error: cannot run no-such-opt: it is not on PATH\n",
    )


def test_through_a_link_on_path_and_a_wrapper_script(tmp_path, monkeypatch):
    (tmp_path / "real-opt").symlink_to(llvm_tool("mlir-opt"))
    (tmp_path / "my-opt").write_text('#!/bin/sh\nexec "$(dirname "$0")/real-opt" "$@"\n')
    (tmp_path / "my-opt").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    for launch in (["real-opt"], ["my-opt"], ["env", "X=1", "my-opt"]):
        assert outline(recorded(*launch, PROGRAM, "--cse")) == ["pass builtin.module succeeded"]


def test_a_pipeline_of_tools_and_of_programs_without_mlir(tmp_path):
    tool, out = llvm_tool("mlir-opt"), tmp_path / "out.mlir"
    script = f"{tool} {shlex.quote(str(PROGRAM))} --cse | cat | {tool} {shlex.join(TO_LLVM)} >{out}"
    trace = recorded("sh", "-c", script)
    assert len(events_of(trace, ev.Root)) == 2
    assert "llvm.func" in text_at(trace, len(trace))
    assert out.read_text() == ran(tool, PROGRAM, "--cse", *TO_LLVM)[1]


@pytest.mark.parametrize("caught", [False, True])
def test_a_crash_in_one_of_mlirs_own_patterns(tmp_path, caught):
    text = """spirv.func @f() "None" {
      %v = spirv.Variable : !spirv.ptr<!spirv.array<2 x !spirv.matrix<2 x vector<2xf32>>>, Function>
      spirv.Return
    }"""
    flags = [f"--mlir-pass-pipeline-crash-reproducer={tmp_path}/r.mlir"] * caught
    trace = recorded(llvm_tool("mlir-opt"), "--convert-spirv-to-llvm", *flags, text=text)
    assert outline(trace)[-1] == "  pattern spirv.Variable unknown"
    [crash] = events_of(trace, ev.Crash)
    assert ("caught" if caught else "signal 11") in crash.message
    assert not any("rewritedbg" in each for each in crash.frames)


def test_flang_up_to_a_linked_program(tmp_path):
    (tmp_path / "twice.f90").write_text("integer function twice(n)\n twice = 2 * n\nend\n")
    (tmp_path / "main.f90").write_text("integer twice\nprint '(i0)', twice(21)\nend\n")
    command = (llvm_tool("flang"), "twice.f90", "main.f90", "-o", "program")
    trace = recorded(*command, directory=str(tmp_path))
    assert ran(tmp_path / "program") == (0, "42\n", "")
    assert list(trace.header.sources) == ["twice.f90", "main.f90"]
    assert len(events_of(trace, ev.Root)) == 2
    assert " pattern fir.call applied" in "\n".join(outline(trace, "pattern"))
    assert not events_of(trace, ev.Unreported)


def test_two_first_runs_at_once_compile_the_probe_once(tmp_path):
    (compiler := tmp_path / "cxx").write_text(f'#!/bin/sh\necho >>{tmp_path}/count\nc++ "$@" -O0\n')
    compiler.chmod(0o755)
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "a cache"), "CXX": str(compiler)}
    command = (*REWRITEDBG, "why", "--", llvm_tool("mlir-opt"), PROGRAM, *TO_LLVM)
    runs = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in "12"]
    assert [each.communicate()[0][:11] for each in runs] == [b"No findings"] * 2
    assert (tmp_path / "count").read_text() == "\n" * 3  # The gate, the probe, and its linking.


@pytest.mark.parametrize(
    ("compiler", "reason"), [("no-such-c++", "no C\\+\\+ compiler"), ("false", "does not compile")]
)
def test_without_a_working_compiler(tmp_path, monkeypatch, compiler, reason):
    source = Source(tool=(llvm_tool("mlir-opt"),))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("CXX", compiler)
    with pytest.raises(NoProbe, match=reason):
        ProbeRecording(source, Command.of(source))
