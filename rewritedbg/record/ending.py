"""How a command ended, as the last events of its trace."""

import re
import signal
from dataclasses import dataclass

from rewritedbg.trace import events as ev

_MAX_FRAMES = 24
_LAST_WORDS = re.compile(r"^(?:LLVM ERROR: |.*Assertion .*failed|UNREACHABLE executed).*", re.M)
_NOT_THE_TOOL = re.compile(r"^llvm::sys::|SignalHandler|rewritedbg::|^__wrap_")
_FRAME = re.compile(r"^ *#?\d+ .*0x[0-9a-f]{8,}.*", re.M)


@dataclass
class Ended:
    code: int
    """The exit status; negative for a signal."""
    cancelled: bool
    stderr: str
    """The last of what it wrote there."""

    def events(self, died_at_work: bool = False, has_error: bool = True) -> list[ev.Event]:
        """A `Crash` if there was one, and the `End`.

        A driver outlives the compiler that it starts, so the caller may know of a death too.
        `has_error` is whether the trace already holds an error.
        """
        status = self.code if self.code >= 0 else 128 - self.code
        if self.cancelled or self.code == -signal.SIGINT:
            return [ev.End("cancelled", 130)]
        if self.code < 0 or (self.code and (died_at_work or "Stack dump:" in self.stderr)):
            return [self._crash(), ev.End("crashed", status)]
        if not status:
            return [ev.End("succeeded")]
        said = self.last_lines() or f"the tool exited with status {status}"
        return [*[ev.Diagnostic("error", said)] * (not has_error), ev.End("failed", status)]

    def last_lines(self, count: int = 12) -> str:
        return "\n".join(self.stderr.strip().splitlines()[-count:])

    def _crash(self) -> ev.Crash:
        how = "the tool died"
        if self.code < 0:
            how = f"the tool died of signal {-self.code} ({signal.strsignal(-self.code)})"
        frames = _FRAME.findall(self.stderr)
        said = _LAST_WORDS.findall(self.stderr) or ([] if frames else [self.last_lines(1)])
        named = (re.match(r" *#\d+ 0x\w+ (?!\()(.*?)(?: \(/[^ ]*\+0x\w+\))?$", f) for f in frames)
        calls = [found[1] for found in named if found]
        own = [each for each in dict.fromkeys(calls) if not _NOT_THE_TOOL.search(each)]
        return ev.Crash(": ".join(filter(None, [how, *said[-1:]])), tuple(own[:_MAX_FRAMES]))
