import subprocess
import sys

import pytest

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.trace import Snapshot
from rewritedbg.trace.steps import steps
from tests.tools import LLVM_BIN, llvm_tool, normalized, run_tool

ARITH = "--convert-arith-to-llvm"
CASE = """func.func @f(%x: f32) -> vector<4xf32> {
  %y = arith.addf %x, %x : f32
  %v = vector.broadcast %y : f32 to vector<4xf32>
  return %v : vector<4xf32>
}
"""
FILE = f"func.func private @g()\n// -----\n{CASE}"


@pytest.fixture
def tools(monkeypatch):
    llvm_tool("mlir-opt")
    monkeypatch.setenv("PATH", str(LLVM_BIN))


@pytest.fixture
def file(tmp_path):
    def write(data):
        path = tmp_path / "my é.mlir"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return write


def bytecode(text, tool="mlir-opt"):
    command = [llvm_tool(tool), "--emit-bytecode"]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout


def test_other_dialects_are_read_by_the_tool_and_the_user_is_told(cli, tools, file):
    ran = cli("opt", file(FILE), ARITH, "--split-input-file")
    assert normalized(ran.out.split("// -----\n")[1]) == run_tool("mlir-opt", CASE, ARITH)
    [note] = ran.err.splitlines()
    assert "'vector.broadcast' is not built in, so mlir-opt read" in note


def test_locations_and_text_are_those_of_the_users_file(tools, file):
    path = str(file(FILE))
    trace = recording_of(Source(path, (ARITH,), case=2)).trace()
    add = next(each for each in steps(trace) if each.op_name == "arith.addf")
    assert Snapshot(trace, 0).op(add.op).location == (path, 4, 8)
    assert trace.header.sources == {path: "\n\n" + CASE}


@pytest.mark.parametrize("encode", [bytecode, str.encode])
def test_standard_input(tools, encode):
    command = [sys.executable, "-m", "rewritedbg", "opt", "-", ARITH]
    done = subprocess.run(command, input=encode(CASE), capture_output=True)
    assert normalized(done.stdout.decode()) == run_tool("mlir-opt", CASE, ARITH)


def test_fir_goes_to_fir_opt(cli, tools, file):
    text = "func.func @f(%n: i32) {\n  %0 = hlfir.no_reassoc %n : i32\n  return\n}"
    for data in (bytecode(text, "fir-opt"), text):
        ran = cli("opt", file(data))
        assert ("hlfir.no_reassoc" in ran.out, "fir-opt read" in ran.err) == (True, True)


def test_the_tools_error_is_shown_at_its_place(cli, tools, file):
    path = file(FILE.replace("broadcast %y", "broadcast %nope"))
    ran = cli("opt", path, "--split-input-file")
    assert (ran.status, "@g" in ran.out) == (2, True)
    assert ran.err.startswith(f"{path}:5:25: error: use of undeclared SSA value name\n  %v = ")


def test_a_dialect_that_the_tool_lacks_too(cli, tools, file):
    assert "with --reader TOOL" in cli("opt", file("toy.print 1")).err


def test_cut_bytecode(cli, tools, file):
    ran = cli("opt", file(bytecode(CASE)[:60]))
    assert (ran.status, "mlir-opt cannot read" in ran.err) == (2, True)


def test_the_reader_can_be_named(cli, file, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "llvm.fadd" in cli("opt", file(CASE), ARITH, "--reader", llvm_tool("mlir-opt")).out


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (CASE, ":3:8: error: the custom syntax of 'vector.broadcast'"),
        (b"ML\xefR\r", "is MLIR bytecode"),
    ],
)
def test_without_a_tool_the_message_says_what_to_run(cli, file, monkeypatch, data, said):
    monkeypatch.setenv("PATH", "")
    ran = cli("opt", path := file(data))
    assert (ran.status, said in ran.err) == (2, True)
    assert f"mlir-opt --mlir-print-op-generic --mlir-print-debuginfo '{path}' -o" in ran.err
