"""Ways to record a real tool from a test, and to look at what came of it."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.ir_text import module_text
from rewritedbg.trace import Snapshot
from rewritedbg.trace.file import load, save
from rewritedbg.trace.steps import steps
from tests.tools import LLVM_BIN

MLIR21_BIN = Path(os.environ.get("MLIR21_BIN", "/opt/mlir-21/bin"))
MLIR_OPTS = {"22": LLVM_BIN / "mlir-opt", "21": MLIR21_BIN / "mlir-opt"}
TO_LLVM = (
    *("--convert-scf-to-cf", "--convert-math-to-llvm", "--convert-arith-to-llvm"),
    *("--finalize-memref-to-llvm", "--convert-func-to-llvm", "--convert-cf-to-llvm"),
    "--reconcile-unrealized-casts",
)


def recorded(*command, text=None, **options):
    """A trace by the probe that is known to be sound. `text` is the tool's standard input."""
    data = None if text is None else text.encode()
    trace = recording_of(Source(tool=tuple(map(str, command)), data=data, **options)).trace()
    assert trace.header.producer == "probe"
    with NamedTemporaryFile() as file:  # Opening a file checks all that it refers to.
        save(trace, file.name)
        return load(file.name)


def text_at(trace, step):
    return module_text(Snapshot(trace, step))


def outline(trace, *kinds):
    """`op outcome` for each step of these kinds, or of any, indented by its depth."""
    wanted = (step for step in steps(trace) if not kinds or step.kind in kinds)
    return [f"{' ' * step.depth}{step.kind} {step.op_name} {step.outcome}" for step in wanted]


def events_of(trace, kind):
    return [event for event in trace.events if isinstance(event, kind)]
