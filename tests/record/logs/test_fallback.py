"""Without a C++ compiler there is no probe, and mlir-opt 19 offers only the action log."""

import json
import os
import subprocess
import sys

import pytest

from rewritedbg.record.logs.action_log import without_greedy_work
from rewritedbg.record.logs.own_output import OwnOutput
from rewritedbg.trace import load
from tests.record.logs.reading import DATA, attempts, log
from tests.tools import OTHER_MLIRS, compiler, required

FOLDS = (DATA / "folds.mlir").read_text()
SPIRV = """spirv.module Logical GLSL450 {{
  spirv.func @f(%a: f32) "None" {{
    %b = spirv.FMul %a, %a : f32
    %c = {}
    spirv.Return
  }}
}}"""
NO_PATTERN = SPIRV.format("spirv.GL.FMix %a : f32, %a : f32, %b : f32 -> f32")
CRASH = SPIRV.format(
    "spirv.Variable : !spirv.ptr<!spirv.array<2 x !spirv.matrix<4 x vector<4xf32>>>, Function>"
)
TO_LLVM = "--convert-spirv-to-llvm"


@pytest.fixture
def static(monkeypatch, tmp_path):
    monkeypatch.setenv("CXX", "no-such-c++")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return required(OTHER_MLIRS["19"])


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "in put.mlir").write_text(text)
        return tmp_path / "in put.mlir"

    return write


def why(cli, *command):
    ran = cli("why", "--json", "--no-advice", "--", *command)
    return ran, json.loads(ran.out)["findings"]


def test_it_says_in_one_line_what_is_missing_and_finds_the_cause(cli, static, file):
    ran, [finding] = why(cli, static, file(NO_PATTERN), TO_LLVM)
    assert (ran.status, finding["kind"], finding["op"]) == (1, "no-pattern", "spirv.GL.FMix")
    assert finding["location"].endswith("in put.mlir:4:10")
    [note] = ran.err.splitlines()
    assert "action log, which lacks verdicts" in note
    assert "no C++ compiler" in note


def test_a_crash_keeps_the_pattern_in_hand(cli, static, file):
    _, [finding] = why(cli, "env", "LLVM_DISABLE_SYMBOLIZATION=1", static, file(CRASH), TO_LLVM)
    assert "pattern VariablePattern was rewriting spirv.Variable" in finding["summary"]


def test_a_run_that_succeeds_is_not_called_clean(cli, static, file):
    ran, found = why(cli, static, file(FOLDS), "--convert-arith-to-llvm")
    assert (ran.status, found) == (2, [])


def test_dumps_show_which_op_stayed(cli, static, file):
    text = "func.func private @f(tensor<8xf32>)\nfunc.func private @g(f32)"
    passes = ["--convert-func-to-llvm", "--reconcile-unrealized-casts"]
    _, [finding] = why(cli, static, file(text), *passes)
    assert "convert-func-to-llvm tried FuncOpConversion on it" in finding["summary"]
    assert "not in the input" not in finding["summary"]


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (FOLDS, ["--convert-to-llvm"]),
        (FOLDS, ["--convert-to-llvm", "--emit-bytecode"]),
        (FOLDS, ["--convert-to-llvm", "--mlir-print-ir-after-all", "--mlir-disable-threading"]),
        (NO_PATTERN, [TO_LLVM]),
        ("no MLIR", [TO_LLVM]),
    ],
)
def test_record_leaves_input_outputs_and_status_alone(static, tmp_path, text, flags):
    def run(*command):
        done = subprocess.run(command, input=text.encode(), capture_output=True)
        lines = done.stderr.splitlines(True)
        return done.returncode, done.stdout, [e for e in lines if not e.startswith(b"rewritedbg:")]

    record = [sys.executable, "-m", "rewritedbg", "record", "-o", tmp_path / "run.rwtrace", "--"]
    plain = run(static, *flags)
    assert run(*record, static, *flags) == plain
    assert load(tmp_path / "run.rwtrace").end.exit_code == plain[0]


def test_a_large_input_loses_no_attempt(cli, static, file, tmp_path):
    text = "".join(f"func.func private @f{n}() // {'padding' * 40}\n" for n in range(500))
    cli("record", "-o", tmp_path / "t.rwtrace", "--", static, file(text), "--convert-func-to-llvm")
    assert attempts(load(tmp_path / "t.rwtrace")) == [("func.func", "unknown")] * 500


@pytest.mark.parametrize(
    ("options", "flags", "said"),
    [
        ([], [], "logged no pass and no conversion"),
        ([], ["--no-such-pass"], "Unknown command line argument '--no-such-pass'"),
        ([], ["--log-actions-to", os.devnull], "open that log with"),
        (["--disable-pattern", "P"], [TO_LLVM], "--disable-pattern does not apply"),
        (["--only-pass", "p"], [TO_LLVM], "--only-pass does not apply"),
    ],
)
def test_refusals(cli, static, file, options, flags, said):
    ran = cli("steps", *options, "--", static, file(FOLDS), *flags)
    assert (ran.status, ran.out, said in ran.err) == (2, "", True)


def test_a_program_with_no_log_is_refused(cli, static):
    ran = cli("steps", "--", "true")
    assert (ran.status, "neither --debug-only nor --log-actions-to" in ran.err) == (2, True)


@pytest.mark.parametrize(
    "name", ["no_pattern_for_op.debug.log", "bare_ptr_dynamic_memref.debug.log"]
)
@pytest.mark.parametrize("prefix", ["[dialect-conversion:1] ", ""])
def test_the_debug_log_is_kept_from_the_terminal(name, prefix):
    tag = "[dialect-conversion:1] "
    own = "".join(each for each in log(name).splitlines(True) if not each.startswith(tag))
    shown = bytearray()
    output = OwnOutput(["--debug-only=dialect-conversion"], [], shown.extend)
    data = log(name).replace(tag, prefix).encode()
    for start in range(0, len(data), 97):
        output.take(data[start : start + 97])
    output.finish()
    assert shown.decode() == own


def test_a_build_with_assertions_gives_its_debug_log(cli, static, file):
    ran, [finding] = why(cli, compiler("catalyst"), "--tool=opt", file(NO_PATTERN), TO_LLVM)
    assert "its debug log" in ran.err
    assert (finding["kind"], finding["op"]) == ("no-pattern", "spirv.GL.FMix")
    assert "convert-spirv-to-llvm" in finding["summary"]


def test_a_long_run_is_read_without_its_greedy_work_and_gives_the_same_steps(cli, static, file):
    passes = ["--canonicalize", "--convert-to-llvm", "--canonicalize"]
    padded = file(FOLDS + "// padding\n" * 2000)
    log = padded.with_name("actions.log")
    flags = ["--mlir-disable-threading", f"--log-actions-to={log}"]
    subprocess.run([static, padded, *passes, *flags], capture_output=True, check=True)
    assert b"Greedy" in log.read_bytes() and b"Greedy" not in without_greedy_work(log)
    assert cli("steps", "--", static, padded, *passes).out == cli("steps", log).out != ""

    cut = log.read_bytes().rpartition(b"completed `Greedy")[0]
    log.write_bytes(cut)
    assert without_greedy_work(log).endswith(cut[cut.rindex(b"Action Greedy") :])
