"""The passes that a test's `// RUN:` lines put its IR through, for a file given with none."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import NamedTuple

from rewritedbg.errors import SourceError, UserError
from rewritedbg.lowerings.pipeline import Pipeline
from rewritedbg.record import lit
from rewritedbg.record.source import Source

_MAX_COMMANDS = 1000
_OPT = re.compile(r".*opt(-\d+)?(\.exe)?\}?")
_CHECKS_ONLY = re.compile(r"%?FileCheck.*|count|diff|cmp|grep|test|echo|rm|mkdir|touch|wc")
_OUTPUT = re.compile(r"--?o(?:=(.*))?")
OUTPUT_OPTION = re.compile(
    r"--?(split-input-file|output-split-marker|verify-diagnostics|emit-bytecode.*|debug|debug-only"
    r"|color|dump-pass-pipeline|log-actions-to|mlir-(print|elide|timing|pretty|use-nameloc"
    r"|output-format|diagnostic|disable-diag|pass-statistics|pass-pipeline-(crash|local))[\w-]*)"
    r"(=.*)?"
)
"""An opt tool's option that says how it reports, or that its file has several cases."""
_NOT_PASSES = re.compile(
    rf"%s|{OUTPUT_OPTION.pattern}"
    r"|--?(verify-(each|roundtrip)|allow-unregistered-dialect|mlir-disable-thread[\w-]*)(=.*)?"
)


class Chosen(NamedTuple):
    flags: list[str]
    origin: str
    """In words."""


def passes_of(
    source: Source, text: str, parse: Callable[[Sequence[str]], Pipeline], own: Sequence[str]
) -> Chosen | None:
    """Those of the first route that the engine can follow; `None` if no line names a pass.

    If `own` has the flags of a patterns file, only routes with one of them count. Raises
    `SourceError`, with a command that would do, if there are routes and none can be followed.
    """
    refusal = None
    routes = [each for each in _routes(text, source.name) if not own or each.mentions(own)]
    for route in routes:
        try:
            if flags := route.flags(parse):
                where = f" at line {route.line}" * (len(routes) > 1)
                return Chosen(flags, f"its RUN line{where}")
        except UserError as error:
            why = str(error).partition("\n")[0]
            message = f"this RUN line cannot be followed: {why}\nnote: {route.instead(source)}"
            refusal = refusal or SourceError(message, source.name, route.line, 1, text)
    if refusal:
        raise refusal
    return None


@dataclass(frozen=True)
class _Route:
    """Commands of which the first reads the test, and each other what the one before it wrote."""

    line: int
    commands: tuple[tuple[str, ...], ...] = ()
    """Without their outputs, and without their inputs but for the test itself, `%s`."""

    def mentions(self, flags: Sequence[str]) -> bool:
        return any(flag[2:] in word for flag in flags for each in self.commands for word in each)

    def flags(self, parse: Callable[[Sequence[str]], Pipeline]) -> list[str]:
        """Raises `UserError` if the engine cannot do what the commands do."""
        for program, *_ in self.commands:
            if not _runs_passes(program):
                raise UserError(f"it runs {program}")
        parts = list(map(_passes_among, self.commands))
        pipelines = list(map(parse, parts))
        flags = [each for part in parts for each in part]
        try:
            return flags if parse(flags) else []
        except UserError:  # One of several has a --pass-pipeline.
            elements = ",".join(str(each) for pipeline in pipelines for each in pipeline)
            return [f"--pass-pipeline=builtin.module({elements})"]

    def instead(self, source: Source) -> str:
        """A command for the user to read and type."""
        folder = os.path.dirname(source.file) or os.curdir
        paths = {"%s": source.file, "%S": folder, "%p": folder}
        first, *rest = (
            [re.sub("%[sSp]", lambda found: paths[found[0]], word) for word in each]
            for each in self.commands
        )
        if first[0] == "rewritedbg":
            beside = os.path.splitext(source.file)[0] + ".py"
            named = tuple(word for before, word in pairwise(first) if before == "--patterns")
            patterns = named or (*source.patterns, beside if os.path.isfile(beside) else "FILE.py")
            flags = tuple(word for each in self.commands for word in _passes_among(each))
            again = replace(source, flags=flags, patterns=tuple(dict.fromkeys(patterns)))
            return f"if the pass is in a patterns file, load that: rewritedbg {again}"
        tool = (*first, *[source.file] * ("%s" not in self.commands[0]))
        if rest:
            tool = ("sh", "-c", " | ".join(map(shlex.join, [tool, *rest])))
        return f"name the passes, or record the real tool: rewritedbg {Source(tool=tool)}"


def _routes(text: str, name: str) -> Iterator[_Route]:
    """The longest ones, in order. What comes after the last tool like mlir-opt is left out."""
    in_file: dict[str, _Route] = {}
    in_pipe: dict[lit.Stage | None, _Route] = {}
    found: list[_Route] = []
    for stage in islice(lit.stages(text, name, "//"), _MAX_COMMANDS):
        in_file["%s"] = _Route(stage.line)
        words, output = _without_output(stage.words)
        read = next((each for each in (*words[1:], stage.stdin) if each in in_file), "")
        before = in_file[read] if read else in_pipe.get(stage.before)
        program = os.path.basename(words[0])
        if before is None or _CHECKS_ONLY.fullmatch(program):
            continue
        route = before
        if program not in ("cat", "tee"):
            command = tuple(each for each in words if each == "%s" or each not in (read, "-"))
            route = replace(before, commands=(*before.commands, command))
            if _runs_passes(program) or not before.commands:
                found.append(route)
        if written := (output if output != "-" else "") or stage.stdout:
            in_file[written] = route
        else:
            in_pipe[stage] = route
    prefixes = {(each.line, each.commands[:n]) for each in found for n in range(len(each.commands))}
    return (each for each in found if (each.line, each.commands) not in prefixes)


def _runs_passes(program: str) -> bool:
    return is_opt(program) or os.path.basename(program) == "rewritedbg"


def is_opt(program: str) -> bool:
    """Whether it is called as mlir-opt is."""
    return bool(_OPT.fullmatch(os.path.basename(program)))


def _without_output(words: Sequence[str]) -> tuple[list[str], str]:
    kept, output, rest = [words[0]], "", iter(words[1:])
    for word in rest:
        if found := _OUTPUT.fullmatch(word):
            output = next(rest, "") if found[1] is None else found[1]
        else:
            kept.append(word)
    return kept, output


def _passes_among(command: Sequence[str]) -> list[str]:
    """Patterns files are left out: only the user may load one."""
    start = 2 if command[0] == "rewritedbg" and "".join(command[1:2]).isalpha() else 1
    return [
        word
        for before, word in pairwise(command[start - 1 :])
        if not _NOT_PASSES.fullmatch(word) and "--patterns" not in (before, word.partition("=")[0])
    ]
