"""What is run again: the MLIR program's own process, or a Python script as it was typed."""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rewritedbg.record.source import Source
from rewritedbg.rerun.first_run import FirstRun
from rewritedbg.rerun.runs import Unrepeatable
from rewritedbg.rerun.tool_runs import ToolRerun, is_embedded, with_its_readers

_PYTHON = re.compile(r"python[\d.]*t?")

Prepared = tuple[Source, list[Path]]
"""A command that is ready to run, and the files that it is told to write."""


@contextmanager
def without_caches(source: Source) -> Iterator[Source]:
    """A cached result would hide the rewrites, and one made with some held back must not last."""
    with TemporaryDirectory(prefix="rewritedbg-") as folder:
        own = {
            "TRITON_ALWAYS_COMPILE": "1",
            "TRITON_CACHE_DIR": folder,
            "JAX_ENABLE_COMPILATION_CACHE": "false",
        }
        yield replace(source, variables={**os.environ, **own})


class Subject(ABC):
    writes_files = False
    """Whether a rerun may write the user's own files."""

    @abstractmethod
    def prepared(self) -> AbstractContextManager[Prepared]: ...


@dataclass
class _OwnProcess(Subject):
    run: ToolRerun

    @contextmanager
    def prepared(self) -> Iterator[Prepared]:
        with self.run.prepared() as (source, scratch):
            assert source.scratch
            yield replace(source, stdout=source.scratch / "stdout"), scratch.outputs


@dataclass
class _Script(Subject):
    source: Source
    writes_files = True

    @contextmanager
    def prepared(self) -> Iterator[Prepared]:
        with TemporaryDirectory(prefix="rewritedbg-") as folder:
            yield replace(self.source, stdout=Path(folder, "stdout")), []


def subjects(first: FirstRun) -> Iterator[Subject]:
    """The ways to run it again, the safest first. Raises `Unrepeatable`."""
    source, processes = first.source, first.recording.processes
    if not processes:
        raise Unrepeatable("only the probe can hold rewrites back, and it cannot enter this tool")
    if _PYTHON.fullmatch(os.path.basename(source.tool[0])):
        yield _Script(source)
        return
    process = with_its_readers(processes[0], processes)
    if len(processes) > 1 and not (process.stdout == processes[-1].stdout != processes[0].stdout):
        names = ", ".join(dict.fromkeys(os.path.basename(each.program) for each in processes))
        raise Unrepeatable(
            f"the command runs MLIR in {len(processes)} processes ({names}); give "
            "bisect one of them, and put what follows it in --test"
        )
    if is_embedded(process):
        if not _PYTHON.fullmatch(os.path.basename(process.program)):
            name = os.path.basename(process.program)
            raise Unrepeatable(f"MLIR ran inside {name}, whose other work must not be repeated")
        variables, directory = process.environment, process.directory
        yield _Script(
            replace(source, tool=process.arguments, directory=directory, variables=variables)
        )
        return
    yield from map(_OwnProcess, first.settings(ToolRerun.of(process, source), step=1))
