"""Whole Fortran programs, from the user's flang through the engine to a binary that runs."""

import subprocess
from pathlib import Path

import pytest

from rewritedbg.record.fortran import compile_to_fir
from tests.running import lower
from tests.tools import llvm_tool, normalized, run_tool

PROGRAMS = sorted(Path(__file__).with_name("programs").iterdir())
LOWER = "--fir-to-llvm-ir=type-descriptors-renamed-for-assembly=true"


def printed_by(source, folder):
    subprocess.run([llvm_tool("flang"), "-w", source, "-o", "program"], cwd=folder, check=True)
    return subprocess.run([folder / "program"], capture_output=True, check=True).stdout


def printed_once_lowered(lowered, folder):
    (folder / "lowered.ll").write_text(
        run_tool("mlir-translate", lowered, "--mlir-to-llvmir", "--allow-unregistered-dialect")
    )
    return printed_by("lowered.ll", folder)


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.name)
def test_lowers_like_fir_opt_and_prints_what_flangs_build_does(program, tmp_path):
    fir = compile_to_fir(str(program), llvm_tool("flang")).fir
    lowered = lower(fir, LOWER)
    assert normalized(lowered, "fir-opt") == normalized(run_tool("fir-opt", fir, LOWER), "fir-opt")
    expected = printed_by(program, tmp_path)
    assert expected and printed_once_lowered(lowered, tmp_path) == expected


@pytest.mark.parametrize("name", ["arguments.f90", "records.f90"])
def test_optimized_fir_keeps_and_gets_alias_tags(name, monkeypatch):
    monkeypatch.setenv("FCC_OVERRIDE_OPTIONS", "+-O2")
    fir = compile_to_fir(str(PROGRAMS[0].with_name(name)), llvm_tool("flang")).fir
    flag = f"{LOWER} apply-tbaa=true"
    assert "tbaa" in fir
    assert normalized(lower(fir, flag), "fir-opt") == normalized(
        run_tool("fir-opt", fir, flag), "fir-opt"
    )
