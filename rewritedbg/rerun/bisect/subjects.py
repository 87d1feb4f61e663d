"""Chooses what `bisect` runs again."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.runs import Unrepeatable
from rewritedbg.rerun.subjects import OwnProcess, Script, Subject
from rewritedbg.rerun.tool_runs import ToolRerun, is_embedded, with_its_readers

_PYTHON = re.compile(r"python[\d.]*t?")


def subjects(first: FirstRun) -> Iterator[Subject]:
    """The ways to run it again, the safest first. Raises `Unrepeatable`."""
    source, processes = first.source, first.recording.processes
    if not processes:
        raise Unrepeatable("only the probe can hold rewrites back, and it cannot enter this tool")
    if _PYTHON.fullmatch(os.path.basename(source.tool[0])):
        yield Script(source)
        return
    process = with_its_readers(processes[0], processes)
    if len(processes) > 1 and not (process.stdout == processes[-1].stdout != processes[0].stdout):
        names = ", ".join(dict.fromkeys(os.path.basename(each.program) for each in processes))
        raise Unrepeatable(
            f"the command runs MLIR in {len(processes)} processes ({names}); give "
            "bisect one of them, and put what follows it in --test"
        )
    if is_embedded(process) and _PYTHON.fullmatch(os.path.basename(process.program)):
        yield Script.of(process, source)
    else:
        yield from map(OwnProcess, first.settings(ToolRerun.of(process, source), step=1))
