"""A SOURCE of the command line, as data."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from rewritedbg.files import STDIN_NAME, read_bytes
from rewritedbg.record.logs.recognition import Log

TRACE_SUFFIXES = (".rwtrace", ".rwtrace.gz")


class Form(NamedTuple):
    """What a file turned out to hold. Neither means IR or Fortran."""

    is_trace: bool = False
    log: Log | None = None


class Holding(NamedTuple):
    """Which of a tool's rewrites are counted, and after how many the rest are held back."""

    most: int
    scope: Literal["", "all", "named"] = ""
    """Those of the greedy and walk drivers; conversions' too; or the disabled patterns' alone."""
    spared: tuple[str, ...] = ()
    """Passes whose rewrites are all let through, uncounted."""


class Stop(NamedTuple):
    """Where a tool waits for a debugger."""

    pattern: str
    """Its full name."""
    passes: int
    """How many have begun by then in one process."""
    attempt: int
    """Which of that pattern's since the last of them began, from 1."""


@dataclass(frozen=True)
class Source:
    """Either `file`, with flags if the engine is to run on it, or `tool`."""

    file: str = ""
    flags: tuple[str, ...] = ()
    """Passes and their options, as mlir-opt spells them."""
    tool: tuple[str, ...] = ()
    """The user's own command."""
    patterns: tuple[str, ...] = ()
    """Python files with the user's own lowerings."""
    disabled: tuple[str, ...] = ()
    case: int | None = None
    """Which of a file's `// -----` cases to take, from 1."""
    only_pass: str = ""
    only_function: str = ""
    reader: str = ""
    """The program that reads what the engine cannot; by default it is looked for on PATH."""
    keep_constants: bool = False
    """Whether the trace holds large constants and resources whole."""
    time_limit: float | None = None
    """The seconds after which the run is stopped."""
    holding: Holding | None = None
    stop: Stop | None = None
    stdout: Path | None = None
    """The file that takes the standard output of `tool`."""
    directory: str = ""
    """Where `tool` runs, if not here. It then gets no standard input."""
    variables: Mapping[str, str] | None = field(default=None, repr=False, compare=False)
    """The environment of `tool`, if not ours."""
    scratch: Path | None = None
    """The only folder that `tool` may write to, if it is a rerun."""
    text: str | None = None
    """Stands in for what `file` holds."""
    data: bytes | None = field(default=None, repr=False)
    """What `file` held, once it has been read: a pipe can be read only once."""
    form: Form | None = None
    """Set by `identify`, which then need not look again."""

    @property
    def name(self) -> str:
        """What messages call the file."""
        return STDIN_NAME if self.file == "-" else self.file

    def contents(self) -> bytes:
        """Raises `UserError` if the file cannot be read."""
        if self.text is not None:
            return self.text.encode()
        return read_bytes(self.file) if self.data is None else self.data

    def arguments(self) -> list[str]:
        """What to type after `rewritedbg` or one of its commands."""
        options = [
            *(("--patterns", each) for each in self.patterns),
            *(("--disable-pattern", each) for each in self.disabled),
            ("--case", str(self.case or "")),
            ("--only-pass", self.only_pass),
            ("--only-function", self.only_function),
            ("--reader", self.reader),
            ("--time-limit", f"{self.time_limit:g}" if self.time_limit else ""),
        ]
        words = [word for option in options if option[1] for word in option]
        words += ["--keep-constants"] * self.keep_constants
        return [*words, "--", *self.tool] if self.tool else [self.file, *self.flags, *words]

    def __str__(self) -> str:
        return shlex.join(self.arguments())
