"""The real LLVM tools, for the tests that compare with them."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

LLVM_BIN = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
OTHER_MLIRS = {
    "21": Path(os.environ.get("MLIR21_BIN", "/opt/mlir-21/bin"), "mlir-opt"),
    "20": Path(os.environ.get("MLIR20_BIN", "/opt/mlir-20/bin"), "mlir-opt"),
    "19": Path(os.environ.get("MLIR19_BIN", "/usr/lib/llvm-19/bin"), "mlir-opt"),
}
COMPILERS_BIN = Path(os.environ.get("COMPILERS_BIN", "/opt/compilers/bin"))
"""A Python environment with IREE, torch-mlir, Triton, JAX, Catalyst, HEIR and lit."""
SAMPLES = Path(__file__).parent.parent / "samples"


def required(path):
    """A tool's path. Without it the test is skipped, or fails where every tool must be present."""
    if os.environ.get("REWRITEDBG_QUICK_TESTS"):  # Set by `--quick`.
        pytest.skip("the quick tier runs no tool")
    if not Path(path).exists():
        if os.environ.get("REWRITEDBG_REQUIRE_TOOLS"):
            pytest.fail(f"{path} is missing")
        pytest.skip(f"needs {path}")
    return str(path)


def llvm_tool(name):
    return required(LLVM_BIN / name)


def compiler(name):
    return required(COMPILERS_BIN / name)


def on_path(name):
    return required(shutil.which(name) or Path("/usr/bin", name))


def run_tool(name, text, *flags):
    """What a real tool prints for `text`; it must succeed."""
    done = subprocess.run([llvm_tool(name), *flags], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def normalized(text, tool="mlir-opt"):
    """`text` as the real tool reprints it."""
    return run_tool(tool, text, "--allow-unregistered-dialect")
