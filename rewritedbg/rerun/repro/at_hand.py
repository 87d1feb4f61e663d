"""Finds the opt tools that may know a compiler's passes, and the options to give them."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rewritedbg.programs import find_program
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.run_lines import OUTPUT_OPTION, is_opt
from rewritedbg.record.source import Source
from rewritedbg.rerun.repro.opts import EngineOpt, Opt, ToolOpt
from rewritedbg.rerun.scratch import OUTPUT_FLAG, without_response_files
from rewritedbg.rerun.tool_help import help_of, listed_options
from rewritedbg.rerun.tool_runs import is_embedded

UPSTREAM, TRANSLATOR = "mlir-opt", "mlir-translate"
_TO_LLVM_IR = ("--mlir-to-llvmir",)
_KNOWN = {
    "iree-opt": "iree hal flow stream vm",
    "torch-mlir-opt": "torch tm_tensor",
    "triton-opt": "triton tritongpu tritonamdgpu gluon tt ttg ttng",
    "fir-opt": "fir hlfir fircg cuf",
    "heir-opt": "secret lwe bgv ckks cggi mgmt",
    "quantum-opt": "quantum catalyst gradient",
    "emitters_opt": "xla",
    "sdy_opt": "sdy",
    "stablehlo-opt": "stablehlo chlo vhlo",
}
"""Each project's tool, with what the names of its passes, dialects and attributes begin with."""
_CHOOSES_PASSES = re.compile(r"p|pass-pipeline|run-reproducer|catalyst-pipeline|checkpoint-stage")
_USUAL = {
    **dict.fromkeys(("load-pass-plugin", "load-dialect-plugin", "irdl-file"), True),
    **dict.fromkeys(("allow-unregistered-dialect", "no-implicit-module", "verify-each"), False),
}
"""The options that every opt tool has, and whether they take a value."""


@dataclass(frozen=True)
class AtHand:
    source: Source
    process: MlirProcess | None
    """In which the passes ran; `None` for the engine."""
    chosen: str = ""
    """The tool that the user named."""

    def opts(self, names: Iterable[str]) -> Iterator[Opt]:
        """The likeliest first. `names` are those of the passes and the ops."""
        source, process = self.source, self.process
        is_ours = not process and bool(source.patterns or source.disabled)
        if chosen := self.chosen and find_program(UPSTREAM, self.chosen):
            yield self._tool(chosen, self._options_for(chosen) or ())
            return
        seen = set()
        for path in () if is_ours else self._programs([usual_tool(names), UPSTREAM]):
            if os.path.realpath(path) not in seen:
                seen.add(os.path.realpath(path))
                if (options := self._options_for(path)) is not None:
                    yield self._tool(path, options)
        if not process:
            yield self.engine()

    def engine(self) -> Opt:
        source = self.source
        patterns = tuple(map(os.path.abspath, source.patterns))
        return EngineOpt(replace(self.settings, patterns=patterns, reader=source.reader))

    def unrun(self, names: Iterable[str], command: Sequence[str]) -> ToolOpt:
        """For a RUN line that is only written. Of a command, only an opt tool's name is taken."""
        process = self.process
        words = process.arguments if process and not process.is_host else command
        own = _name(words[0]) if words and is_opt(words[0]) else ""
        tool = _unrun(self.chosen or own or usual_tool(names), kept_options(words[1:], _USUAL))
        return replace(tool, options=self.settings)

    def translators(self) -> Iterator[Opt]:
        beside = (each for each in self._neighbours() if each.name == TRANSLATOR)
        for path in dict.fromkeys(filter(None, [*map(str, beside), find_program(TRANSLATOR)])):
            yield self._tool(path, _TO_LLVM_IR)

    def is_own(self, opt: Opt) -> bool:
        """Whether a tool comes with the compiler, and so should do just as that did."""
        if not isinstance(opt, ToolOpt):
            return True
        own = map(os.path.realpath, [*self._own_program(), *map(str, self._neighbours())])
        return bool(self.chosen) or os.path.realpath(opt.process.program) in own

    def _programs(self, names: Sequence[str]) -> Iterator[str]:
        yield from self._own_program()
        beside = {each.name: str(each) for each in self._neighbours() if is_opt(each.name)}
        yield from (beside.pop(name) for name in names if name in beside)
        # A folder of upstream's programs, or of the system's, has many that are of no use.
        yield from beside.values() if UPSTREAM not in map(_name, self._neighbours()) else ()
        yield from filter(None, map(find_program, names))

    def _own_program(self) -> list[str]:
        return [self.process.program] if self.process and not is_embedded(self.process) else []

    def _neighbours(self) -> list[Path]:
        """The programs beside the compiler's own, and beside its libraries."""
        files = [*self._own_program(), *(self.process.libraries if self.process else ())]
        folders = dict.fromkeys(Path(each).parent for each in files)
        found = (each for folder in folders for each in sorted(folder.glob("*")))
        return [each for each in found if is_opt(each.name) or each.name == TRANSLATOR]

    def _options_for(self, path: str) -> list[str] | None:
        """The compiler's that this tool has too; `None` if it takes no pipeline."""
        process = self._process
        listed = listed_options(help_of(self._tool(path, ()).rerun("", ()), hidden=True))
        if "pass-pipeline" not in listed:
            return None
        if not self.process:
            return ["--allow-unregistered-dialect"]
        given = () if is_embedded(process) else process.arguments[1:]
        words = without_response_files(given, process.directory)
        return [_absolute(each, process.directory) for each in kept_options(words, listed)]

    def _tool(self, path: str, options: Sequence[str]) -> ToolOpt:
        path = os.path.abspath(path)
        process = replace(
            self._process, program=path, arguments=(path, *options), stdin="", is_host=False
        )
        return ToolOpt(as_typed(path), process, self.settings)

    @property
    def _process(self) -> MlirProcess:
        return self.process or MlirProcess("", (), os.getcwd(), os.environ)

    @property
    def settings(self) -> Source:
        source = self.source
        return Source(
            disabled=source.disabled,
            time_limit=source.time_limit,
            keep_constants=source.keep_constants,
        )


def usual_tool(names: Iterable[str]) -> str:
    """The tool that usually has these passes and ops."""
    starts = {re.split("[.-]", each)[0] for each in names}
    return next((tool for tool, own in _KNOWN.items() if starts & set(own.split())), UPSTREAM)


def unrun_translator() -> ToolOpt:
    return _unrun(TRANSLATOR, _TO_LLVM_IR)


def _unrun(name: str, options: Iterable[str]) -> ToolOpt:
    return ToolOpt(name, MlirProcess(name, (name, *options), "", {}), Source())


def kept_options(words: Sequence[str], listed: dict[str, bool]) -> Iterator[str]:
    """Those that are `listed`, but for what chooses the passes or the output. Each is one word."""
    rest = iter(words)
    for word in rest:
        flag, equals, value = word.partition("=")
        name = flag.lstrip("-")
        if not word.startswith("-") or name not in listed:
            continue
        if listed[name] and not equals:
            equals, value = "=", next(rest, "")
        is_about_output = OUTPUT_FLAG.fullmatch(flag) or OUTPUT_OPTION.fullmatch(flag)
        if not (is_about_output or _CHOOSES_PASSES.fullmatch(name)):
            yield flag + equals + value


def _name(path: str | Path) -> str:
    return os.path.basename(path)


def _absolute(option: str, directory: str) -> str:
    """lit runs a test in a folder of its own."""
    flag, _, value = option.partition("=")
    path = os.path.abspath(os.path.join(directory, value))
    return f"{flag}={path}" if os.path.isfile(path) else option


def as_typed(path: str) -> str:
    """Its bare name, if that leads to it, or to a script that starts it as in a wheel."""
    found = shutil.which(_name(path))
    if not found:
        return path
    is_wrapper = is_embedded(MlirProcess(found, (), "", {}))
    shared = os.path.commonpath([os.path.realpath(found), path])
    is_in_wheel = is_wrapper and shared == str(Path(os.path.realpath(found)).parent.parent)
    return _name(path) if is_in_wheel or os.path.samefile(found, path) else path
