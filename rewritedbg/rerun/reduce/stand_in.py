"""For a compiler with no opt tool: the probe runs one of its passes on our IR, and ends it there.

So the compiler does again only what it did before that pass, and the kernel keeps it from writing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rewritedbg.pass_options import name_and_options
from rewritedbg.record.confinement import can_confine
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.source import Source
from rewritedbg.rerun.repro.opts import Opt
from rewritedbg.rerun.repro.pipelines import Placed
from rewritedbg.rerun.runs import Unrepeatable
from rewritedbg.rerun.scratch import Scratch
from rewritedbg.rerun.subjects import uncached
from rewritedbg.rerun.tool_runs import ToolRerun, hiding_inherited_files, name_of, path_of
from rewritedbg.trace import Step


@dataclass(frozen=True)
class _StandInRerun(ToolRerun):
    """Its source's `text` is what cpp/hooks/other_input.h reads."""

    @contextmanager
    def prepared(self) -> Iterator[tuple[Source, Scratch]]:
        source, process = self.source, self.process
        with TemporaryDirectory(prefix="rewritedbg-") as folder, hiding_inherited_files():
            (orders := Path(folder, "stand-in")).write_text(source.text or "", "utf-8")
            own = {"TMPDIR": folder, "REWRITEDBG_OTHER_INPUT": str(orders), **uncached(folder)}
            confined = replace(
                source,
                tool=(path_of(source.tool[0], process), *source.tool[1:]),
                directory=process.directory,
                variables={**process.environment, **own},
                scratch=Path(folder),
                text=None,
            )
            yield confined, Scratch(Path(folder), process.directory, in_place=True)


class StandIn(Opt):
    takes_any_passes = False

    def __init__(self, process: MlirProcess, step: Step, options: Source, usual: Opt) -> None:
        """`usual` is the tool for the RUN line. Raises `Unrepeatable`."""
        if not can_confine():
            raise Unrepeatable("this kernel cannot keep the compiler from writing its files again")
        self.name, self._usual = process.program.rpartition("/")[2], usual
        self._orders = f"{step.detail}\n{step.op_name}\n"
        tool = (name_of(process), *process.arguments[1:])
        source = replace(options, tool=tool, only_pass=name_and_options(step.detail)[0])
        self._run = _StandInRerun(source, process)

    def rerun(self, text: str, passes: Sequence[Placed]) -> ToolRerun:
        return self._run.changed(text=self._orders + text)

    def respelled(self, text: str, locations: bool) -> str | None:
        _, mark, printed = self.rerun(text, ()).output().printed.rpartition(b"\0")
        return printed.decode(errors="replace") if mark and not locations else None

    def run_line(self, passes: Sequence[Placed]) -> str:
        return self._usual.run_line(passes)
