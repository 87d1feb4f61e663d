"""A wheel, installed with its dependencies in a clean environment and used outside the checkout."""

import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from benchmarks.terminal import Terminal
from rewritedbg import __version__
from rewritedbg.trace import load
from tests.tools import SAMPLES, llvm_tool

pytestmark = [
    pytest.mark.skipif(
        not os.environ.get("REWRITEDBG_REQUIRE_TOOLS"),
        reason="downloads packages; set REWRITEDBG_REQUIRE_TOOLS to run it",
    ),
]
ROOT = SAMPLES.parent


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files_under(folder):
    files = (each for each in (ROOT / folder).rglob("*") if each.is_file())
    return {each.relative_to(ROOT).as_posix() for each in files if "__pycache__" not in each.parts}


# One test, so that parallel workers do not each build and install.
def test_the_wheel_holds_everything_and_works_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    pip = (sys.executable, "-m", "pip")
    output_of(*pip, "wheel", "--no-deps", ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {each for each in archive.namelist() if ".dist-info/" not in each}
    samples = {f"rewritedbg/{each}" for each in files_under("samples")}
    assert packed == files_under("rewritedbg") | samples

    venv.create("clean", symlinks=True)
    output_of(*pip, "--python", "clean/bin/python", "install", "--no-compile", wheel)
    program = tmp_path / "clean" / "bin" / "rewritedbg"
    sample = next(Path("clean").glob("lib/*/site-packages/rewritedbg/samples/at.mlir"))
    assert output_of(program, "--version") == f"rewritedbg {__version__}\n"
    assert "is sound" in output_of(program, "learn", "--check", "1")
    for arguments, drawn in (([], "PREVIEW"), ([sample], "CASTS"), (["learn", "1"], "CASTS")):
        with Terminal(program, *arguments) as terminal:
            terminal.seconds_until(drawn)

    tool = (llvm_tool("mlir-opt"), sample, "--convert-to-llvm")
    assert "llvm.load" in output_of(program, "record", "-o", "run.rwtrace", "--", *tool)
    assert load("run.rwtrace").header.producer == "probe"
    assert "<script" in output_of(program, "export", "-o", "-", "run.rwtrace")
