"""Runs the user's own command."""

from __future__ import annotations

import os
import select
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from rewritedbg import stopping
from rewritedbg.errors import UserError
from rewritedbg.files import WriteFailed
from rewritedbg.record.ending import Ended
from rewritedbg.record.source import Source
from rewritedbg.record.stopwatch import Stopwatch

_TICK_SECONDS = 0.05
_MARK = "REWRITEDBG_COMMAND"
_KEPT_STDERR_BYTES = 1 << 17


@dataclass(frozen=True)
class Command:
    words: Sequence[str]
    directory: str = ""
    """If it is set, the command runs there, and does not get our standard input."""
    input: bytes | None = None
    """Its standard input, in the place of ours."""
    variables: Mapping[str, str] | None = field(default=None, repr=False)
    """Its environment, in the place of ours."""
    scratch: Path | None = None
    """If it is set, the kernel lets the command write only there, where the kernel can."""
    time_limit: float | None = None
    stdout: Path | None = None
    """The file that takes its standard output."""
    has_own_group: bool = False
    """Then the terminal's signals do not reach it."""

    @staticmethod
    def of(source: Source) -> Command:
        return Command(
            source.tool,
            source.directory,
            source.data,
            source.variables,
            source.scratch,
            source.time_limit,
            source.stdout,
        )

    def environment(self) -> Mapping[str, str]:
        """What it would have if it were not recorded."""
        return os.environ if self.variables is None else self.variables

    def program(self) -> Path:
        """Raises `UserError` if there is none."""
        name = self.words[0]
        if os.name != "posix":
            raise UserError(
                f"{name} can be recorded only on Linux, macOS and their kin; here, run it with "
                "--log-actions-to=LOG and open that: rewritedbg LOG"
            )
        found = shutil.which(os.path.join(self.directory, name) if os.sep in name else name)
        if not found:
            why = "it is not an executable file" if os.sep in name else "it is not on PATH"
            raise UserError(f"cannot run {name}: {why}")
        return Path(found)

    def run(
        self,
        environment: Mapping[str, str],
        tick: Callable[[], object],
        pass_through: bool,
        on_stderr: Callable[[bytes], object] | None = None,
        workers: Callable[[], Sequence[int]] = tuple,
        writable: Sequence[Path] = (),
        steps: Callable[[], int | None] = lambda: None,
    ) -> Ended:
        """`environment` is added to its own. `tick` is called often, and may raise an interrupt.

        Without `pass_through`, nothing that the command prints is shown. `on_stderr` takes its
        standard error instead of the terminal. `workers` are other processes to stop with it.
        `writable` are folders or files that the recorder needs, besides `scratch`. `steps` says
        how many have begun, if that is known.
        """
        mark = _MARK, os.urandom(8).hex()
        start = partial(self._start, dict([*environment.items(), mark]), pass_through)
        if self.scratch:
            from rewritedbg.record.confinement import can_confine, confined

            start = partial(confined, start, [self.scratch, *writable]) if can_confine() else start
        stderr = b""
        forward = on_stderr or (to_our_stderr if pass_through else None)
        clock, counted, cancelled = Stopwatch(self.time_limit), None, None
        with stopping.held() as stop, start() as process:
            try:
                for data in _stderr_of(process):
                    stderr = (stderr + data)[-_KEPT_STDERR_BYTES:] if data else stderr
                    if data and forward:
                        forward(data)
                    try:
                        tick()
                    except KeyboardInterrupt:
                        stop.signal = stop.signal or signal.SIGINT
                    except UserError as error:
                        raise WriteFailed(str(error)) from None
                    if (count := steps()) is None or count != counted:
                        counted = count
                        clock.note_step()
                    if stop.signal:
                        cancelled = clock.interrupted()
                        break
                    if clock.is_over() and process.poll() is None:
                        cancelled = clock.timed_out()
                        break
            finally:
                if stop.signal or process.poll() is None:
                    from rewritedbg.record import process_tree

                    known: Sequence[int] = ()
                    with suppress(UserError):  # The recorder's failure may be why we are here.
                        known = workers()
                    process_tree.stop(process, mark, known, stop.signal or signal.SIGTERM)
        if stop.signal and not cancelled:
            cancelled = clock.interrupted()
        return Ended(process.returncode, cancelled, stderr.decode(errors="replace"))

    def _start(self, environment: Mapping[str, str], pass_through: bool) -> subprocess.Popen[bytes]:
        with (
            TemporaryFile(dir=self.scratch) as given,
            open(self.stdout or os.devnull, "wb") as output,
        ):
            given.write(self.input or b"")
            given.seek(0)
            try:
                return subprocess.Popen(
                    self.words,
                    cwd=self.directory or None,
                    env={**self.environment(), **environment},
                    stdin=given if self.directory or self.input is not None else None,
                    stdout=None if pass_through else output,
                    stderr=subprocess.PIPE,
                    close_fds=False,  # As in `<(…)`, and make's job server.
                    process_group=0 if self.has_own_group else None,
                )
            except OSError as error:
                raise UserError(f"cannot run {self.words[0]}: {error.strerror}") from None


def _stderr_of(process: subprocess.Popen[bytes]) -> Iterator[bytes]:
    """Yields at least once a tick, until the process has ended and all that it wrote is read."""
    assert process.stderr
    pipe = process.stderr.fileno()
    while True:
        has_ended = process.poll() is not None
        if not select.select([pipe], [], [], 0 if has_ended else _TICK_SECONDS)[0]:
            if has_ended:
                return
            yield b""
        elif data := os.read(pipe, 1 << 16):
            yield data
        else:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_TICK_SECONDS)
                return
            yield b""


def to_our_stderr(data: bytes) -> None:
    with suppress(OSError):
        sys.stderr.buffer.write(data)
        sys.stderr.flush()
