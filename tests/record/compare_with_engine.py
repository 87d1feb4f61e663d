"""Checks that the engine and a recorded mlir-opt try patterns alike.

    python -m tests.record.compare_with_engine FOLDER_OR_FILE...

Each file names its passes in a `// PASSES:` line. The two must try patterns on the same ops in
the same order, nested alike and with the same outcomes. Patterns' names are not compared.
"""

import re
import shlex
import sys
from itertools import zip_longest
from pathlib import Path

from rewritedbg.errors import UserError
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.trace import Snapshot
from rewritedbg.trace.steps import steps
from tests.tools import LLVM_BIN

SEPARATOR = re.compile(r"(?m)^// -----\s*$")


def attempts(trace):
    """What must agree in each attempt, and in each fold that did something."""
    for step in steps(trace):
        if step.kind == "pattern" or (step.kind == "fold" and step.outcome != "unchanged"):
            at = Snapshot(trace, step.number).op(step.op).location
            # What a pattern made is told apart by its depth and its order.
            line = at.line if at and trace.birth(step.op) == 0 else 0
            name = step.enclosing_pass.detail.partition("{")[0]
            yield (name, step.depth, step.kind, step.op_name, line, step.outcome), step.detail


def difference(text, flags):
    """The first attempt in which the two part ways, or `None`."""
    engine = Source("case.mlir", tuple(flags), text=text)
    tool = Source(tool=(str(LLVM_BIN / "mlir-opt"), *flags), data=text.encode())
    ours, theirs = (attempts(recording_of(each).trace()) for each in (engine, tool))
    for mine, real in zip_longest(ours, theirs, fillvalue=(None, "")):
        if mine[0] != real[0]:
            return f"engine {mine} | mlir-opt {real}"
    return None


def main(paths):
    files = [file for path in paths for file in sorted(path.glob("*.mlir")) or [path]]
    count = faults = 0
    for file in files:
        text = file.read_text()
        flags = shlex.split(re.search(r"(?m)^// PASSES:(.*)", text)[1])
        for number, case in enumerate(SEPARATOR.split(text), 1):
            try:
                fault = difference(case, flags)
            except UserError as error:
                fault = str(error).partition("\n")[0]
            count, faults = count + 1, faults + bool(fault)
            if fault:
                print(f"{file.name}#{number}: {fault}")
    print(f"{count - faults} of {count} agree")
    return 1 if faults or not count else 0


if __name__ == "__main__":
    sys.exit(main([Path(each) for each in sys.argv[1:]]))
