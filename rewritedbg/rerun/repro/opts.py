"""What runs any passes on any IR, as mlir-opt does."""

from __future__ import annotations

import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rewritedbg.errors import UserError
from rewritedbg.ir.text import parse_module, print_module
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.source import Source
from rewritedbg.rerun.repro.pipelines import Placed, spelled
from rewritedbg.rerun.runs import EngineRerun, Rerun
from rewritedbg.rerun.tool_runs import ToolRerun

INPUT = "rewritedbg-input.mlir"
TEST_FILE = "\0"
"""Stands among a command's words for the file that has the RUN line."""

_IN_INPUT = re.compile(rf'loc\("[^"]*{re.escape(INPUT)}":\d+:\d+\)')
_ALIAS_IN_INPUT = re.compile(rf"(?m)^(#loc\d*) = {_IN_INPUT.pattern}\n")
_ALIAS_USE = re.compile(r"(?<=loc\()#loc\d*")


class Opt(ABC):
    name: str
    """What messages call it."""
    takes_any_passes = True

    @abstractmethod
    def rerun(self, text: str, passes: Sequence[Placed]) -> Rerun: ...

    @abstractmethod
    def respelled(self, text: str, locations: bool) -> str | None:
        """The same IR in its own syntax; `None` if it cannot read that."""

    @abstractmethod
    def run_line(self, passes: Sequence[Placed]) -> str: ...


@dataclass
class ToolOpt(Opt):
    called: str
    """What the user would type for it."""
    process: MlirProcess
    """Its arguments are its path, and the options that are no passes."""
    options: Source
    """The patterns that are disabled, and the time limit."""

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.called.rpartition("/")[2]

    def rerun(self, text: str, passes: Sequence[Placed], *flags: str) -> ToolRerun:
        path, *options = self.process.arguments
        tool = (path, INPUT, *options, *_pipeline_flag(passes), *flags)
        source = replace(self.options, file=INPUT, tool=tool, text=text)
        return ToolRerun(source, self.process)

    def respelled(self, text: str, locations: bool) -> str | None:
        run = self.rerun(text, (), *["--mlir-print-debuginfo"] * locations)
        ended, output = run.changed(disabled=()).output()
        printed = output.decode(errors="replace")
        if ended.code or not printed.strip():
            return None
        # Block arguments came with no location, so the tool has given them their place in the text.
        unknown = set(_ALIAS_IN_INPUT.findall(printed))
        printed = _IN_INPUT.sub("loc(unknown)", _ALIAS_IN_INPUT.sub("", printed))
        return _ALIAS_USE.sub(lambda use: "unknown" if use[0] in unknown else use[0], printed)

    def run_line(self, passes: Sequence[Placed]) -> str:
        tool = (self.called, TEST_FILE, *self.process.arguments[1:], *_pipeline_flag(passes))
        if disabled := self.options.disabled:
            tool = ("rewritedbg", "why", *Source(tool=tool, disabled=disabled).arguments())
        return run_line(tool)


@dataclass
class EngineOpt(Opt):
    options: Source
    """The user's patterns, those that are disabled, the reader and the time limit."""
    name = "the engine"

    def rerun(self, text: str, passes: Sequence[Placed]) -> Rerun:
        flags = (f"--pass-pipeline={spelled(passes)}",)
        return EngineRerun(replace(self.options, file=INPUT, flags=flags, text=text))

    def respelled(self, text: str, locations: bool) -> str | None:
        try:
            return print_module(parse_module(text), locations=locations)
        except UserError:
            return None

    def run_line(self, passes: Sequence[Placed]) -> str:
        flags = _pipeline_flag(passes)
        source = replace(
            self.options, file=TEST_FILE, flags=flags, time_limit=None, keep_constants=False
        )
        return run_line(["rewritedbg", "opt", *source.arguments()])


def run_line(words: Sequence[str]) -> str:
    return f"// RUN: {' '.join(map(_for_lit, words))}"


def _pipeline_flag(passes: Sequence[Placed]) -> tuple[str, ...]:
    return (f"--pass-pipeline={spelled(passes)}",) if passes else ()


def _for_lit(word: str) -> str:
    """Quoted for a shell, on one line, and safe from lit's substitutions."""
    if word == TEST_FILE:
        return "%s"
    word = re.sub(r"[\r\n]", " ", word)
    flag = found[0] if (found := re.match(r"--?[\w-]+=", word)) else ""
    return (flag + shlex.quote(word.removeprefix(flag))).replace("%", "%%")
