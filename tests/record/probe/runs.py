"""Ways to record a real tool from a test, and to look at what came of it."""

import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.report.ir_text import module_text
from rewritedbg.trace import Snapshot
from rewritedbg.trace.file import load, save
from rewritedbg.trace.steps import steps
from tests.tools import LLVM_BIN, OTHER_MLIRS

REWRITEDBG = (sys.executable, "-m", "rewritedbg")
PROGRAMS = Path(__file__).with_name("programs")
MLIR_OPTS = {"22": LLVM_BIN / "mlir-opt", **OTHER_MLIRS}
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


def run(*command, **options):
    return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, **options)


def saved(*command, options=(), **how):
    """How `record` ran, and its trace."""
    with NamedTemporaryFile() as file:
        ran = run(*REWRITEDBG, "record", "-o", file.name, *options, "--", *command, **how)
        assert b"Traceback" not in ran.stderr, ran.stderr.decode()
        return ran, load(file.name)


def recorded_unchanged(*command, **how):
    """The same, once its output and status are seen to be those of a plain run."""
    plain, (ran, trace) = run(*command, **how), saved(*command, **how)
    status = plain.returncode if plain.returncode >= 0 else 128 - plain.returncode
    assert (ran.returncode, ran.stdout) == (status, plain.stdout), ran.stderr.decode()
    return ran, trace


def text_at(trace, step):
    return module_text(Snapshot(trace, step))


def outline(trace, *kinds):
    """`op outcome` for each step of these kinds, or of any, indented by its depth."""
    wanted = (step for step in steps(trace) if not kinds or step.kind in kinds)
    return [f"{' ' * step.depth}{step.kind} {step.op_name} {step.outcome}" for step in wanted]


def events_of(trace, kind):
    return [event for event in trace.events if isinstance(event, kind)]
