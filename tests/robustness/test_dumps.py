"""What mlir-opt prints to standard error with --mlir-print-ir-after and its kin."""

import os
import pty
import subprocess
from contextlib import suppress

import pytest

from rewritedbg.cli.debugging import run_or_cases
from rewritedbg.record.source import Source
from tests.tools import SAMPLES, llvm_tool

CALLING = "func.func @f() {\n  return\n}\nfunc.func @g() {\n  call @f() : () -> ()\n  return\n}\n"


@pytest.fixture
def dump(tmp_path):
    def to_file(text, *flags):
        with (path := tmp_path / "dump.mlir").open("w") as file:
            command = [llvm_tool("mlir-opt"), "--mlir-disable-threading", *flags]
            subprocess.run(command, input=text, text=True, stdout=subprocess.DEVNULL, stderr=file)
        return path

    return to_file


def test_each_of_several_dumps_is_a_case(cli, dump):
    pipeline = "--pass-pipeline=builtin.module(func.func(cse,convert-scf-to-cf),convert-to-llvm)"
    path = dump((SAMPLES / "dot.mlir").read_text(), pipeline, "--mlir-print-ir-after-all")
    assert "holds 3 dumps; take one with --case N" in cli("steps", path).err
    for case, op in enumerate(["scf.for", "cf.cond_br", "llvm.cond_br"], 1):
        assert op in cli("opt", path, "--case", case).out
    assert "After CSE (cse): func.func @dot" in repr(run_or_cases(Source(str(path))).choices[0])
    assert cli("opt", path, "--split-input-file").out.count("module {") == 3


def test_a_function_dumped_without_its_callee_names_the_flag_that_helps(cli, dump):
    flags = ["--pass-pipeline=builtin.module(func.func(cse))", "--mlir-print-ir-after=cse"]
    assert cli("steps", path := dump(CALLING, *flags)).status == 0
    assert "--mlir-print-ir-module-scope" in cli("steps", path, "--case", 2).err
    assert cli("steps", dump(CALLING, *flags, "--mlir-print-ir-module-scope"), "--case", 2).out


@pytest.mark.parametrize("flag", ["--mlir-print-ir-after-failure", "--mlir-print-ir-before-all"])
def test_the_tools_diagnostics_around_a_dump_are_left_out(cli, dump, flag):
    failing = SAMPLES / "failing" / "tensor_branch.mlir"
    path = dump(failing.read_text(), "--convert-cf-to-llvm", flag)
    assert "error: " in path.read_text()
    assert cli("opt", path) == cli("opt", failing)


def test_dumps_may_be_captured_from_a_terminal(cli, tmp_path):
    failing = SAMPLES / "failing" / "tensor_branch.mlir"
    flags = ["--convert-cf-to-llvm", "--mlir-print-ir-before-all", "--mlir-print-ir-after-all"]
    ours, theirs = pty.openpty()
    subprocess.run([llvm_tool("mlir-opt"), failing, *flags], stderr=theirs, env={"TERM": "xterm"})
    os.close(theirs)
    captured = b""
    with open(ours, "rb", buffering=0) as terminal, suppress(OSError):  # Its end is an error.
        while data := terminal.read(1 << 16):
            captured += data
    assert b"\x1b[0m// -----// IR Dump After" in captured
    (path := tmp_path / "dump.mlir").write_bytes(captured)
    for case in (1, 2):
        assert cli("opt", path, "--case", case) == cli("opt", failing)
