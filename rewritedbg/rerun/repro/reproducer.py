"""The file that is attached to a bug report, or kept as a lit test."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rewritedbg.rerun.repro.isolation import Isolated
from rewritedbg.rerun.repro.opts import Opt
from rewritedbg.text import counted, one_line
from rewritedbg.trace import Trace

_PLACEHOLDER = re.compile(r"elided_\d+_bytes_[0-9A-F]+_xxh64_[0-9a-f]{16}")
_LIT_KEYWORD = re.compile(r"(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|ALLOW_RETRIES):")


@dataclass(frozen=True)
class Reproducer:
    isolated: Isolated
    opt: Opt
    verdict: Literal["Checked", "Unchecked", "Not reproduced"]
    reason: str
    origin: str = ""
    """In words, the place in the run."""

    @property
    def is_incomplete(self) -> bool:
        return bool(incompleteness(self.isolated.text))

    @property
    def remarks(self) -> list[str]:
        verdict, isolated = f"{self.verdict}: {self.reason}", self.isolated
        remarks = [verdict, isolated.remark, incompleteness(isolated.text)]
        return [one_line(each) for each in remarks if each]

    @property
    def text(self) -> str:
        run_line = self.opt.run_line(self.isolated.passes)
        return as_test(run_line, [self.origin, *self.remarks], self.isolated.text)


def incompleteness(ir: str) -> str:
    """Empty if no constant lacks its data."""
    count = len(set(_PLACEHOLDER.findall(ir)))
    return bool(count) * (
        f"Incomplete: the data of {counted(count, 'large constant')} is left out, as "
        "dense_resource<elided_…>. Record with --keep-constants to have it."
    )


def as_test(run_line: str, remarks: Sequence[str], ir: str) -> str:
    """lit finds its keywords anywhere in a line, even in a string, unless it is told to stop."""
    body = "\n".join([*(f"// {one_line(each)}" for each in remarks), "", ir.strip("\n"), ""])
    return "\n".join([run_line, *["// END."] * bool(_LIT_KEYWORD.search(body)), body])


def command_of(trace: Trace) -> str:
    """As the user would type it."""
    words = trace.header.command
    tool = tool_of(trace)
    return shlex.join(tool or ["rewritedbg", *words])


def tool_of(trace: Trace) -> list[str]:
    words = trace.header.command
    return words[words.index("--") + 1 :] if "--" in words else []
