"""What is run again: the MLIR program's own process, or a Python script as it was typed."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.source import Source
from rewritedbg.rerun.tool_runs import ToolRerun

Prepared = tuple[Source, list[Path]]
"""A command that is ready to run, and the files that it is told to write."""


@contextmanager
def without_caches(source: Source) -> Iterator[Source]:
    """A cached result would hide the rewrites, and one made with some held back must not last."""
    with TemporaryDirectory(prefix="rewritedbg-") as folder:
        yield replace(source, variables={**(source.variables or os.environ), **uncached(folder)})


def uncached(folder: str) -> dict[str, str]:
    """The variables that have a compiler do its work anew, and keep the result in `folder`."""
    return {
        "TRITON_ALWAYS_COMPILE": "1",
        "TRITON_CACHE_DIR": folder,
        "JAX_ENABLE_COMPILATION_CACHE": "false",
    }


class Subject(ABC):
    writes_files = False
    """Whether a rerun may write the user's own files."""

    @property
    def is_input_same(self) -> bool:
        """Otherwise it is printed from the trace, and its ops stand on other lines."""
        return True

    @abstractmethod
    def prepared(self) -> AbstractContextManager[Prepared]: ...


@dataclass
class OwnProcess(Subject):
    run: ToolRerun

    @property
    def is_input_same(self) -> bool:
        return self.run.source.text is None

    @contextmanager
    def prepared(self) -> Iterator[Prepared]:
        with self.run.prepared() as (source, scratch):
            assert source.scratch
            yield replace(source, stdout=source.scratch / "stdout"), scratch.outputs


@dataclass
class Script(Subject):
    source: Source
    writes_files = True

    @staticmethod
    def of(host: MlirProcess, options: Source) -> Script:
        words, variables = host.arguments, host.environment
        return Script(replace(options, tool=words, directory=host.directory, variables=variables))

    @contextmanager
    def prepared(self) -> Iterator[Prepared]:
        with TemporaryDirectory(prefix="rewritedbg-") as folder:
            yield replace(self.source, stdout=Path(folder, "stdout")), []
