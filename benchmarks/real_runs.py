"""A small and a large run of a real compiler, from its makers' wheel."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.inputs import Inputs
from benchmarks.processes import ours, output

COMPILERS_BIN = Path(os.environ.get("COMPILERS_BIN", "/opt/compilers/bin"))
FOR_CPU = (
    *("--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"),
    "--iree-llvmcpu-target-cpu=generic",
)
_HERE = Path(__file__).parent


class RealRun(NamedTuple):
    name: str
    command: tuple[str | Path, ...]
    trace: Path
    op: str
    """One that its input has, and that is lowered."""
    needed: tuple[str, ...]
    """Patterns without which it fails."""


def compiler(name: str) -> Path:
    if not (COMPILERS_BIN / name).exists():
        sys.exit("set COMPILERS_BIN to the bin folder of a venv with IREE, Triton, JAX and HEIR")
    return COMPILERS_BIN / name


@cache
def transformer(inputs: Inputs) -> Path:
    model = inputs.folder / "transformer.mlir"
    model.write_text(output(compiler("python"), _HERE / "transformer.py", "8"))
    return model


@cache
def real_runs(inputs: Inputs) -> list[RealRun]:
    """Both are recorded. Triton is made to compile each time, and to leave the user's cache be."""
    os.environ.update(TRITON_ALWAYS_COMPILE="1", TRITON_CACHE_DIR=str(inputs.folder / "triton"))
    triton = compiler("python"), _HERE.parent / "tests/record/probe/programs/triton_add.py"
    iree = compiler("iree-compile"), transformer(inputs), *FOR_CPU
    small, large = inputs.folder / "triton.rwtrace", inputs.folder / "iree.rwtrace"
    products = "DotGeneralBatchMatMulOpConversion", "DotGeneralOpConversion"
    runs = [
        RealRun("Triton, a vector sum", triton, small, "tt.load", ("GenericOpPattern<StoreOp>",)),
        RealRun("IREE, 8 layers", iree, large, "stablehlo.tanh", products),
    ]
    for run in runs:
        ours("record", "-o", run.trace, "--", *run.command)
    return runs
