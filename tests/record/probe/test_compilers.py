"""The compilers that people install from wheels, run as their users run them."""

import json
import os
import re
import shlex

import pytest

from rewritedbg.report.why import findings
from rewritedbg.trace import events as ev
from rewritedbg.trace.steps import steps
from tests.record.probe.runs import (
    PROGRAMS,
    TO_LLVM,
    events_of,
    outline,
    recorded,
    recorded_unchanged,
    run,
    saved,
    text_at,
)
from tests.tools import SAMPLES, compiler, llvm_tool

TORCH = PROGRAMS / "sum.torch.mlir"
BY_ARGUMENT = TORCH.read_text().replace("Construct %one", "Construct %axis")
TO_LINALG = "--torch-backend-to-linalg-on-tensors-backend-pipeline"
FOR_CPU = (
    *("--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"),
    "--iree-llvmcpu-target-cpu=generic",
)
COMMANDS = {
    "IREE": ("iree-compile", PROGRAMS / "matmul.mlir", *FOR_CPU),
    "torch-mlir": ("torch-mlir-opt", TORCH, TO_LINALG),
    "Triton": ("python", PROGRAMS / "triton_add.py"),
    "JAX": ("python", PROGRAMS / "jax_tanh.py"),
    "Catalyst": ("catalyst", "--tool=opt", SAMPLES / "at.mlir", *TO_LLVM),
}


@pytest.fixture(autouse=True)
def own_caches(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "triton"))
    monkeypatch.setenv("TRITON_ALWAYS_COMPILE", "1")


def command_of(name):
    program, *arguments = COMMANDS[name]
    return compiler(program), *arguments


def passes_of(trace):
    return [step.detail.partition("{")[0] for step in steps(trace) if step.kind == "pass"]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_is_recorded_in_full_with_the_same_output(name):
    ran, trace = recorded_unchanged(*command_of(name))
    assert (ran.returncode, trace.header.producer, trace.header.missing) == (0, "probe", {})
    assert ran.stdout and b"rewritedbg" not in ran.stderr
    seen = {(step.kind, step.outcome) for step in steps(trace)}
    assert seen >= {("pass", "succeeded"), ("verdict", "legal"), ("pattern", "applied")}
    assert "unknown" not in {outcome for _, outcome in seen}
    for kind in (ev.ConvertType, ev.Remap, ev.Replace, ev.Cast):
        assert events_of(trace, kind), kind
    assert [each.summary for each in findings(trace) if each.kind == "misuse"] == []


@pytest.mark.parametrize(
    ("tool", "arguments", "reader"),
    [
        ("iree-compile", (*COMMANDS["IREE"][1:], "--compile-to=vm"), ("iree-opt",)),
        ("torch-mlir-opt", (TORCH, TO_LINALG), ("torch-mlir-opt",)),
        ("catalyst", COMMANDS["Catalyst"][1:], ("catalyst", "--tool=opt")),
    ],
    ids=["IREE", "torch-mlir", "Catalyst"],
)
def test_the_replayed_ir_is_the_tools_own(tmp_path, tool, arguments, reader):
    def reprinted(text):
        (tmp_path / "read.mlir").write_bytes(text)
        done = run(compiler(reader[0]), *reader[1:], "read.mlir")
        assert (done.returncode, bool(done.stdout)) == (0, True), done.stderr
        return done.stdout

    ran, trace = saved(compiler(tool), *arguments, options=["--keep-constants"])
    assert reprinted(text_at(trace, len(trace)).encode()) == reprinted(ran.stdout)


@pytest.mark.parametrize(
    ("script", "pipelines"), [("triton_matmul.py", 2), ("jax_passes.py", None)]
)
def test_the_replayed_ir_is_that_of_a_compiler_in_python(tmp_path, script, pipelines):
    """`pipelines` is how many had run when the script took the IR that it prints."""

    def reprinted(text):
        (tmp_path / "read.mlir").write_bytes(text)
        done = run(compiler("python"), PROGRAMS / script, "read.mlir")
        assert (done.returncode, bool(done.stdout)) == (0, True), done.stderr
        return done.stdout

    ran, trace = saved(compiler("python"), PROGRAMS / script)
    step = [*trace.all(ev.Process)][pipelines][0] if pipelines else len(trace)
    assert outline(trace, "pattern")
    assert reprinted(text_at(trace, step).encode()) == reprinted(ran.stdout)


@pytest.mark.parametrize("name", ["torch-mlir", "Triton"])
def test_only_one_pass(name):
    wanted = {"torch-mlir": "convert-torch-to-linalg", "Triton": "convert-triton-to-tritongpu"}
    trace = recorded(*command_of(name), only_pass=wanted[name])
    assert set(passes_of(trace)) == {wanted[name]}
    assert outline(trace, "pattern")


def test_only_one_function():
    _, trace = saved(*command_of("torch-mlir"), options=["--only-function", "squash"])
    assert "math.tanh" in text_at(trace, len(trace))
    assert "sum.dim_IntList" not in repr([trace.header, events_of(trace, ev.Shape)])


def test_a_disabled_pattern():
    ran, trace = saved(*command_of("torch-mlir"), options=["--disable-pattern=ConvertReductionOp"])
    assert ran.returncode == 1
    assert b"failed to legalize operation 'torch." in ran.stderr
    assert "ConvertReductionOp" not in {step.detail for step in steps(trace)}


def test_why_has_the_reason_from_a_release_build(cli, tmp_path):
    (tmp_path / "axis.mlir").write_text(BY_ARGUMENT)
    status, out, _ = cli("why", "--json", "--", compiler("torch-mlir-opt"), "axis.mlir", TO_LINALG)
    assert status == 1
    assert "constant int list" in json.dumps(json.loads(out)["findings"][0])


def test_a_cache_hit_is_not_silent(monkeypatch):
    monkeypatch.delenv("TRITON_ALWAYS_COMPILE")
    run(*command_of("Triton"))
    ran, trace = saved(*command_of("Triton"))
    assert (ran.returncode, len(trace)) == (0, 0)
    assert b"cache" in ran.stderr and b"TRITON_ALWAYS_COMPILE=1" in ran.stderr


def test_two_mlirs_in_one_process(tmp_path):
    scripts = [(PROGRAMS / each).read_text() for each in ("triton_add.py", "jax_tanh.py")]
    (tmp_path / "both.py").write_text("".join([*scripts, scripts[0]]))
    ran, trace = saved(compiler("python"), "both.py")
    assert (ran.returncode, trace.header.missing) == (0, {})
    passes = " ".join(passes_of(trace))
    assert passes.count("convert-triton-to-tritongpu") == 2
    assert re.search("xla|hlo", passes)


def test_lit_runs_each_test_once_and_all_are_recorded(tmp_path):
    (tmp_path / "lit.cfg.py").write_text(
        "import lit.formats\nconfig.name = 'own'\nconfig.suffixes = ['.mlir']\n"
        "config.test_format = lit.formats.ShTest()\n"
    )
    tool, check = llvm_tool("mlir-opt"), llvm_tool("FileCheck")
    for name in "abc":
        (tmp_path / f"{name}.mlir").write_text(
            f"// RUN: echo {name} >> {tmp_path}/count\n"
            f"// RUN: {tool} %s --convert-func-to-llvm | {check} %s\n"
            f"// CHECK: llvm.func @{name}\nfunc.func private @{name}()\n"
        )
    ran, trace = saved(compiler("lit"), "-j3", ".")
    assert ran.returncode == 0, ran.stdout
    assert sorted((tmp_path / "count").read_text().split()) == list("abc")
    assert outline(trace, "pattern") == ["  pattern func.func applied"] * 3
    assert sorted(map(os.path.basename, trace.header.sources)) == ["a.mlir", "b.mlir", "c.mlir"]


def test_a_build_script_with_several_compilers_at_once(tmp_path):
    lines = [shlex.join(map(str, command_of(each))) for each in ("torch-mlir", "Catalyst")]
    heir = f"{compiler('heir-opt')} {SAMPLES / 'at.mlir'} --convert-scf-to-cf"
    script = f"echo ran >>count\n{lines[0]} >a &\n{lines[1]} >b &\n{heir} >c\nwait\n"
    (tmp_path / "build.sh").write_text(script)
    ran, trace = saved("bash", "build.sh")
    assert (ran.returncode, (tmp_path / "count").read_text()) == (0, "ran\n")
    programs = {each.program for each in events_of(trace, ev.Process)}
    assert programs == {"torch-mlir-opt", "catalyst", "heir-opt"}
    assert {"convert-torch-to-linalg", "convert-func-to-llvm"} <= set(passes_of(trace))


def test_irees_errors_are_in_the_trace(tmp_path):
    (tmp_path / "half.mlir").write_text("""func.func @f(%x: tensor<6xf16>) -> tensor<6xf16> {
      %y = arith.addf %x, %x : tensor<6xf16>
      return %y : tensor<6xf16>
    }""")
    flags = "--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=vmvx"
    ran, trace = saved(compiler("iree-compile"), "half.mlir", *flags)
    first = events_of(trace, ev.Diagnostic)[0]
    assert first.origin != "stderr"
    assert f"error: {first.message}" in ran.stderr.decode().splitlines()[0]


def test_a_rerun_is_of_the_program_behind_the_launcher(cli, tmp_path):
    (tmp_path / "axis.mlir").write_text(BY_ARGUMENT)
    command = compiler("torch-mlir-opt"), "axis.mlir", TO_LINALG, "-o", "own.mlir"
    status, out, _ = cli("reduce", "--", *command)
    assert status == 0
    assert "sum.dim_IntList" in out and "tanh" not in out
    assert not (tmp_path / "own.mlir").exists()
