"""What became of a pass, in terms that stay the same when it is run by itself."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from rewritedbg.report.ir_text import comparable_text
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev

_NUMBERING = re.compile(r"%[\w$.#-]+|(?<=distinct\[)\d+|0x[0-9a-f]{8,16}\b")
_ERROR = re.compile(r"(?m)\berror: (.*)")


class Fate(NamedTuple):
    how: Literal["fails", "crashes", "hangs", "succeeds"]
    detail: str = ""
    """The first error, the op in hand, or the IR that it left; empty if the trace lacks that."""

    @staticmethod
    def of(step: Step, in_outline: bool = False) -> Fate:
        """`in_outline` leaves out what two printers may spell otherwise."""
        trace, end = step.trace, step.trace.end
        if step.outcome == "succeeded":
            return Fate("succeeds", _result(step, in_outline))
        if step.outcome == "unknown" and end and end.status == "cancelled":
            return Fate("hangs")
        if step.outcome == "unknown" and trace.count(ev.Crash):
            last = Step(trace, step.last_nested)
            return Fate("crashes", last.op_name * (last.kind != "pass"))
        said = [each for each in trace.each(ev.Diagnostic, step.span) if each.severity == "error"]
        # A log has errors that the pass printed and survived, and they have no step of their own.
        message = said[-1 if "ir" in trace.header.missing else 0].message if said else ""
        return Fate("fails", "" if in_outline else plain(message))

    def is_like(self, other: Fate) -> bool:
        return self.how == other.how and self.detail in ("", other.detail)

    def in_words(self) -> str:
        detail = {"fails": f" with: {self.detail}", "crashes": f" on {self.detail}"}
        return f"it {self.how}{detail.get(self.how, '') * bool(self.detail)}"


def plain(message: str) -> str:
    """An error's first line, without the op that newer versions of MLIR print after it."""
    first = message.strip().partition("\n")[0]
    return _NUMBERING.sub("_", re.sub(r""": (?:%.*? = )?"[\w.]+"\(.*""", "", first))


def errors_in(stderr: str) -> list[str]:
    return list(map(plain, _ERROR.findall(stderr)))


def _result(step: Step, in_outline: bool) -> str:
    after = Snapshot(step.trace, step.last_nested)
    if "ir" in step.trace.header.missing or not step.op:
        return ""
    if in_outline:
        return " ".join(map(step.trace.op_name, after.walk(step.op)))
    return comparable_text(after, step.op)
