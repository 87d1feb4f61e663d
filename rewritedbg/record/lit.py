"""Reads the shell commands on a lit test's `RUN:` lines. Nothing is run."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rewritedbg.errors import SourceError

_DIRECTIVE = re.compile(r"(RUN|DEFINE):(.*)")
_ANY_DIRECTIVE = re.compile(r"(?:RUN|DEFINE|REQUIRES|UNSUPPORTED|XFAIL|ALLOW_RETRIES):")
_PROGRAM = re.compile(r"(llvm-)?lit(-\d+)?(\.py)?")
_TOKEN = re.compile(
    r"""(?P<joint>&&|\|\||\|&?|;|&(?!>))
      | (?P<redirection>[\d&]?(?:>>?|<)&?)
      | (?P<word>(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s|&;<>"'\\])+)
      | (?P<stray>\S)""",
    re.VERBOSE,
)
_MACRO = re.compile(r"%\{[\w:-]+\}")
_PREFIX = re.compile(r"not|!|--crash|env|\w+=.*")
_MAX_LINE = 1 << 16
_MAX_MACRO_DEPTH = 10


@dataclass(eq=False)
class Stage:
    """One command of a pipe."""

    line: int
    words: list[str] = field(default_factory=list)
    """Without redirections, and without a `not` or an `env X=1` in front."""
    stdin: str = ""
    stdout: str = ""
    """The files that they are redirected to."""
    before: Stage | None = None
    """The command that is piped into it."""


def is_run_by(words: Sequence[str]) -> bool:
    """Whether a command is lit, perhaps after a launcher or `python -m`. A folder is not."""
    names = [words[0], *(each for each in words[1:] if not os.path.isdir(each))]
    return any(_PROGRAM.fullmatch(os.path.basename(each)) for each in names)


def is_directive(line: str) -> bool:
    return bool(_ANY_DIRECTIVE.search(line))


def commands(text: str) -> dict[int, str]:
    """Each RUN line as it is written, by the number of its first line."""
    return {line: content for kind, line, content in _directives(text, r"[/#;!]") if kind == "RUN"}


def check_prefixes(text: str) -> list[str]:
    """Those that a test has checks for."""
    named = ",".join(re.findall(r"-check-prefix(?:es)?[= ]+[\"']?([\w,-]+)", text)).split(",")
    return [each for each in dict.fromkeys(["CHECK", *named]) if each and has_check(text, each)]


def has_check(text: str, prefix: str) -> bool:
    kinds = r"(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?"
    return bool(re.search(rf"(?<![\w-]){prefix}{kinds}:", text))


def stages(text: str, name: str, comment: str) -> Iterator[Stage]:
    """Raises `SourceError` for a line that no shell could read."""
    macros: dict[str, str] = {}
    for keyword, line, content in _directives(text, comment):
        if keyword == "DEFINE":  # Or REDEFINE.
            macro, _, value = map(str.strip, content.partition("="))
            macros[macro] = value
            continue
        try:
            yield from (each for each in _split(_expanded(content, macros), line) if each.words)
        except ValueError as error:
            message = f"cannot read this RUN line: {error}; name the passes instead"
            raise SourceError(message, name, line, 1, text) from None


def _directives(text: str, comment: str) -> Iterator[tuple[str, int, str]]:
    """Each with its first line, and joined with those that a backslash leads on to."""
    line, counted, first = 1, 0, 0
    parts: list[str] = []
    for found in _DIRECTIVE.finditer(text) if "RUN:" in text else ():
        lead = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        if not re.fullmatch(rf"\s*(?:{comment})+\s*(?:RE)?", lead):
            continue
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        first = first if parts else line
        parts.append(found[2].strip())
        if not parts[-1].endswith("\\"):
            yield found[1], first, " ".join(each.removesuffix("\\").rstrip() for each in parts)
            parts = []
    if parts:
        yield "RUN", first, " ".join(each.removesuffix("\\") for each in parts)


def _expanded(command: str, macros: dict[str, str]) -> str:
    for _ in range(_MAX_MACRO_DEPTH):
        used = _MACRO.findall(command)
        if len(command) + sum(len(macros.get(each, "")) for each in used) > _MAX_LINE:
            raise ValueError(f"it is longer than {_MAX_LINE:,} characters")
        command = _MACRO.sub(lambda found: macros.get(found[0], found[0]), command)
    return command


def _split(command: str, line: int) -> Iterator[Stage]:
    stage, redirection = Stage(line), ""
    for token in _TOKEN.finditer(command):
        if token["stray"]:
            raise ValueError(f"a {token[0]} is not closed")
        if token["joint"]:
            yield stage
            stage = Stage(line, before=stage if token[0] in ("|", "|&") else None)
        elif token["word"]:
            word = "".join(shlex.split(token[0]))
            if redirection == "<":
                stage.stdin = word
            elif redirection in (">", ">>", "1>", "&>"):
                stage.stdout = word
            elif not redirection and (stage.words or not _PREFIX.fullmatch(word)):
                stage.words.append(word)
        redirection = token["redirection"] or ""
    yield stage
