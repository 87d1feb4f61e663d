import shlex

import pytest

from rewritedbg.errors import UserError
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from tests.tools import LLVM_BIN, SAMPLES, llvm_tool

BODY = "func.func @same(%i: index) -> index {\n  return %i : index\n}\n"
A, B = "--convert-func-to-llvm=index-bitwidth=32", "--reconcile-unrealized-casts"


def with_lines(lines):
    return "".join(f"// {each}\n" for each in lines.split("\n")) + BODY


def flags_of(lines):
    return recording_of(Source("t.mlir", text=with_lines(lines))).header.command[1:]


@pytest.mark.parametrize(
    "lines",
    [
        f"RUN: not mlir-opt %s {A} {B} -o %t 2>&1 | FileCheck %s",
        f"RUN: not --crash env X=1 mlir-opt {A} {B} < %s 2>/dev/null >%t",
        f"RUN: mlir-opt <%s {A} -o=- | mlir-opt - {B}|FileCheck %s --check-prefix='A|B'",
        f"RUN: cat %s | %my_opt {A} | mlir-opt | mlir-opt-22 {B} | mlir-runner -e main",
        f"RUN: mlir-opt %s {A} -o %t.1 && mlir-opt %t.1 {B} > %t.2; diff %t.1 %t.2",
        f"RUN: rm -f %t\nRUN: mlir-opt %s {A} > %t\nRUN: mlir-opt {B} < %t | FileCheck %s",
        f"RUN: mlir-opt %s \\\nRUN:   {A} \\ \nRUN: {B} \\\nRUN: | FileCheck %s",
        f"RUN: mlir-opt %s -split-input-file -verify-diagnostics=only-expected {A} "
        f"-verify-each=0 --mlir-disable-threading=true --mlir-print-ir-after=cse '{B}'",
        f"DEFINE: %{{opts}} = --cse\nDEFINE: %{{run}} = mlir-opt %s \\\nDEFINE: %{{opts}} {B}\n"
        f"REDEFINE: %{{opts}} = {A}\nRUN: %{{run}}",
        f"RUN: mlir-opt %s | mlir-opt\nRUN: mlir-opt %s --cse\nRUN: mlir-opt %s {A} {B}",
        "padding\n" * 10_000 + f"RUN: rewritedbg opt %s {A} {B}",
    ],
    ids=range(11),
)
def test_a_run_line_is_followed(lines):
    assert flags_of(lines) == [A, B]


def test_a_pipeline_and_flags_in_one_pipe_become_one_pipeline():
    lines = f"RUN: mlir-opt %s {A} | mlir-opt -pass-pipeline 'builtin.module({B[2:]})'"
    first = "convert-func-to-llvm{index-bitwidth=32}"
    assert flags_of(lines) == [f"--pass-pipeline=builtin.module({first},{B[2:]})"]


@pytest.mark.parametrize(
    ("lines", "command"),
    [
        (f"RUN: not mlir-opt %s --cse {A} -o %t 2>&1", f"-- mlir-opt t.mlir --cse {A}"),
        (
            f"RUN: mlir-opt {A} < %s | mlir-opt --cse | FileCheck %s",
            f"-- sh -c 'mlir-opt {A} t.mlir | mlir-opt --cse'",
        ),
        (f"RUN: sed s/a/b/ %s | mlir-opt {A}", f"-- sh -c 'sed s/a/b/ t.mlir | mlir-opt {A}'"),
        ("RUN: tco %s | FileCheck %s", "-- tco t.mlir"),
        ("RUN: rewritedbg %s --mine --patterns %S/x.py", "t.mlir --mine --patterns ./x.py"),
    ],
)
def test_a_run_line_that_cannot_be_followed_stops_with_a_command(lines, command):
    with pytest.raises(UserError) as refusal:
        flags_of(lines)
    assert refusal.value.render().startswith("t.mlir:1:1: error: this RUN line cannot be followed")
    assert str(refusal.value).endswith(f": rewritedbg {command}")


def test_the_command_for_a_sample_without_its_patterns_works(cli):
    ran = cli("why", SAMPLES / "failing" / "declined.mlir")
    assert (ran.status, ran.out) == (2, "")
    assert "declined: toy.scale" in cli("why", *shlex.split(ran.err.split(": rewritedbg ")[-1])).out


def test_the_command_for_a_pass_that_is_not_built_in_works(cli, tmp_path, monkeypatch):
    llvm_tool("mlir-opt")
    monkeypatch.setenv("PATH", str(LLVM_BIN), prepend=":")
    path = tmp_path / "my test.mlir"
    path.write_text(with_lines(f"RUN: mlir-opt %s --cse -o %t && mlir-opt %t {A} | FileCheck %s"))
    out = cli("steps", *shlex.split(cli("steps", path).err.split(": rewritedbg ")[-1])).out
    assert "pass cse" in out and "index-bitwidth=32" in out


@pytest.mark.parametrize("lines", ["RUN: mlir-opt %s | mlir-opt", "See RUN: mlir-opt %s --cse"])
def test_without_a_pass_on_a_run_line_the_dialects_decide(lines):
    assert flags_of(lines) == ["--convert-func-to-llvm", B]


def test_a_broken_run_line_is_named():
    with pytest.raises(UserError, match="a ' is not closed"):
        flags_of(f"RUN: mlir-opt %s '{A}")
    with pytest.raises(UserError, match="longer than"):
        flags_of("DEFINE: %{a} = " + "%{a}" * 9 + "\nRUN: %{a}")
