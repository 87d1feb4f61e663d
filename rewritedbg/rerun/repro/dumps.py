"""Has an opt tool print what a trace lacks: the IR before a pass, and its own pipeline."""

from __future__ import annotations

import re

from rewritedbg.rerun.repro.at_hand import kept_options
from rewritedbg.rerun.repro.isolation import Isolated
from rewritedbg.rerun.repro.pipelines import MODULE, Pipeline, Placed, parsed
from rewritedbg.rerun.runs import Unrepeatable
from rewritedbg.rerun.tool_help import help_of, listed_options
from rewritedbg.rerun.tool_runs import ToolRerun
from rewritedbg.text import COLOUR

_DUMP_FLAGS = (
    "--mlir-print-ir-before-all",
    "--mlir-print-ir-module-scope",
    "--mlir-disable-threading",
    "--mlir-print-debuginfo",
    "--mlir-print-op-generic",
)
_BANNER = re.compile(
    r"// -----// IR Dump Before .*?(?:: | \()(?P<pass>[\w.-]+(?:\{.*\})?)\)? "
    r"\('(?P<anchor>[\w.]+)' operation"
)
_SPLITS = re.compile(r"--?split-input-file")
_IR_LINE = re.compile(r'["#!{} \t\n]|$')
_DUMPED_PIPELINE = re.compile(r"(?m)^Pass Manager with \d+ passes:\n")


def dumped(run: ToolRerun, position: int) -> Isolated:
    """Before the pass that follows so many others. Raises `Unrepeatable`."""
    dump = _Dump(position)
    run.with_words((*run.words, *_DUMP_FLAGS)).output(dump.take)
    if not (banner := _BANNER.match(dump.banner)):
        raise Unrepeatable("the tool does not print the IR before that pass")
    own = Placed.read(list(dict.fromkeys([MODULE, banner["anchor"]])), banner["pass"])
    # A banner never has the whole nesting, and until MLIR 22 it lacks the options.
    like = [each for each in pipeline_of(run) if each.name == own.name]
    like = [each for each in like if each.anchors[-1] == banner["anchor"]] or [
        each._replace(anchors=own.anchors) for each in like
    ]
    like = [each for each in like if each.options == own.options] or like
    text = "".join(dump.lines)
    names = frozenset([own.name, *re.findall(r'"(\w+\.[\w.]+)"\(', text)])
    return Isolated(text, (like[0] if like else own,), names)


def generic_input(run: ToolRerun) -> str:
    """Each case of the tool's input, with `// -----` between them; empty for no opt tool."""
    listed = listed_options(help_of(run, hidden=True))
    words = run.source.tool
    own = [*kept_options(words[1:], listed), *filter(_SPLITS.match, words)]
    printing = run.with_words((words[0], run.source.file, *own, "--mlir-print-op-generic"))
    return printing.changed(disabled=()).output().printed.decode(errors="replace")


def pipeline_of(run: ToolRerun) -> Pipeline:
    """As an opt tool itself spells it, with its named pipelines expanded; none for another."""
    said = bytearray()
    empty = run.changed(text="", disabled=())
    empty.with_words((*run.words, "--dump-pass-pipeline")).output(said.extend)
    text = said.decode(errors="replace")
    return parsed(text[found.end() :]) if (found := _DUMPED_PIPELINE.search(text)) else ()


class _Dump:
    """Keeps one of the dumps that go by, since all together may be huge."""

    def __init__(self, position: int) -> None:
        self._to_go, self._rest = position + 1, bytearray()
        self.banner = ""
        self.lines: list[str] = []

    def take(self, data: bytes) -> None:
        self._rest += data
        if b"\n" not in data:
            return
        *whole, self._rest = self._rest.split(b"\n")
        for each in whole:
            line = re.sub(COLOUR, "", each.decode(errors="replace"))
            if line.startswith("// -----// IR Dump"):
                self._to_go -= 1
                self.banner = self.banner if self._to_go else line
            elif not self._to_go and (_IR_LINE.match(line) or line == "#-}"):
                self.lines.append(line + "\n")
            elif not self._to_go:  # The pass has begun to speak.
                self._to_go = -1
