"""How a command ended, as the last events of its trace."""

import re
import signal
from dataclasses import dataclass

from rewritedbg.record.complaints import complaint_in, errors_before_death, other_programs_errors
from rewritedbg.record.stack_dump import last_stack
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import mismatches_in

_LAST_WORDS = re.compile(r"^(?:LLVM ERROR: |.*Assertion .*failed|UNREACHABLE executed).*", re.M)
_STACK_DUMP = re.compile(r"^Stack dump:", re.M)
_BROKEN_PIPE = "LLVM ERROR: IO failure on output stream: Broken pipe"
# By number, since not every platform names them.
_SIGPIPE, _LAST_SIGNAL = 13, 31
_FROM_OUTSIDE = (1, 2, 3, 9, 14, 15, 24)
"""HUP, INT, QUIT, KILL, ALRM, TERM and XCPU: no instruction of the tool raises these."""


@dataclass
class Ended:
    code: int
    """The exit status; negative for a signal."""
    cancelled: ev.End | None
    """How, if it was stopped by us."""
    stderr: str
    """The last of what it wrote there."""

    def events(self, died_at_work: bool = False, has_error: bool = True) -> list[ev.Event]:
        """What standard error adds to the trace, a `Crash` if there was one, and the `End`.

        A driver outlives the compiler that it starts, so the caller may know of a death too.
        `has_error` is whether the trace already holds an error.
        """
        status = self.code if self.code >= 0 else 128 - self.code
        if self.cancelled or self.code == -signal.SIGINT:
            return [self.cancelled or ev.End("cancelled", 130)]
        said: list[ev.Event] = [*mismatches_in(self.stderr)]
        has_dump = bool(_STACK_DUMP.search(self.stderr))
        if _BROKEN_PIPE in self.stderr or (_signal_in(status) == _SIGPIPE and not has_dump):
            return [*said, ev.End("failed" if status else "succeeded", status, output_closed=True)]
        # A shell gives the status of a pipe's last command, whatever became of the others.
        if self.code < 0 or has_dump or (status and died_at_work):
            return [
                *said,
                *(() if has_error else errors_before_death(self.stderr)),
                self._crash(status, has_dump),
                ev.End("crashed" if status else "succeeded", status),
            ]
        if status and not (has_error or said) and (lines := self.last_lines()):
            said += complaint_in(self.stderr) or [ev.Diagnostic("error", lines, origin="stderr")]
        elif status and (words := self._last_words()):  # A pass manager caught the abort.
            said.append(ev.Diagnostic("note", words, origin="stderr"))
        elif status:
            said += other_programs_errors(self.stderr)
        return [*said, ev.End("failed" if status else "succeeded", status)]

    def last_lines(self, count: int = 12) -> str:
        return "\n".join(self.stderr.strip().splitlines()[-count:])

    def failure(self) -> str:
        """The last lines, after the first error if a traceback has pushed that out of them."""
        lines, first = self.last_lines(), complaint_in(self.stderr)[:1]
        lost = (each for each in first if each.location and each.message not in lines)
        return "".join(f"{each.location}: error: {each.message}\n…\n" for each in lost) + lines

    def _last_words(self) -> str:
        """With the line before them, where code often says what it could not do.

        An indented one only goes on from an earlier message, as in Python's warnings.
        """
        if not (found := _LAST_WORDS.search(self.stderr)):
            return ""
        before = (e for e in self.stderr[: found.start()].splitlines()[-1:] if e == e.lstrip())
        return "\n".join([*before, _without_signature(found[0])]).strip()

    def _crash(self, status: int, has_dump: bool) -> ev.Crash:
        stack, last_words = last_stack(self.stderr), _LAST_WORDS.findall(self.stderr)[-1:]
        if self.code < 0:
            how = f"the tool died of {_named(-self.code)}"
        elif number := _signal_in(status):
            how = f"the tool died, and the command's status, {status}, stands for {_named(number)}"
        elif last_words or has_dump or status == 1:
            how = "the tool died"
        else:
            how = f"the tool died, and the command ended with status {status}"
        if not (last_words or stack.frames or has_dump) and (line := self.last_lines(1)):
            how += f'; the last line printed was "{line}"'
        return ev.Crash(
            ": ".join([how, *map(_without_signature, last_words)]),
            stack.frames,
            own_frame=stack.own_frame,
            was_killed=_signal_in(status) in _FROM_OUTSIDE,
        )


def _without_signature(last_words: str) -> str:
    """An assertion's function may fill many lines, and the stack has it too."""
    return re.sub(r"^\S+: (\S+:\d+): .*?: (?=Assertion )", r"\1: ", last_words)


def _signal_in(status: int) -> int:
    """A shell passes on a child's signal as 128 + N, and a Python script as -N; else 0.

    Programs exit with -1 for any failure, and LLVM's drivers with -2 for any crash of a child.
    """
    numbers = status - 128, (256 - status) * (status < 254)
    return next((each for each in numbers if 0 < each <= _LAST_SIGNAL), 0)


def _named(number: int) -> str:
    return f"signal {number} ({signal.strsignal(number)})"
