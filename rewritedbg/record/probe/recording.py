"""Records a command with the probe inside it.

The probe writes trace events itself. They are passed on as they are, since even reading them
here would take longer than the tool does.
"""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from rewritedbg import __version__
from rewritedbg.errors import UserError, did_you_mean
from rewritedbg.record.ending import Ended
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.pattern_names import expression_for, short_name
from rewritedbg.record.probe.build import preloaded_probe, probe_version
from rewritedbg.record.probe.installation import RUN_VARIABLE, NoProbe, find_mlir
from rewritedbg.record.probe.spool import Sighting, Spool
from rewritedbg.record.process import Command
from rewritedbg.record.recording import Progress, Recording
from rewritedbg.record.sharing.variables import shown_command
from rewritedbg.record.source import Source
from rewritedbg.record.source_text import sources_of
from rewritedbg.trace import events as ev
from rewritedbg.trace.file import Sink, decode, encode, writing_bytes

Write = Callable[[bytes], object]

_OTHER_THREAD = "passes that ran on another thread at the same time were not recorded"


class ProbeRecording(Recording):
    """Raises `NoProbe` where the probe cannot go."""

    def __init__(self, source: Source, command: Command) -> None:
        self._source, self._command = source, command
        self._program = command.program().resolve()
        self._mlir = find_mlir(self._program, command.words[1:], probe_version())
        if self._mlir and re.search(r"[ :]", gettempdir()):
            raise NoProbe("LD_PRELOAD cannot name a folder with a space or a colon; set TMPDIR")
        self._built = preloaded_probe(self._mlir) if self._mlir else None
        self._only_pass = source.only_pass.lstrip("-")
        self._only_function = source.only_function.removeprefix("@")
        self.header = ev.Header(
            producer="probe",
            producer_version=__version__,
            command=shown_command(source),
        )
        limits = {"pass": self._only_pass, "function": self._only_function}
        if kept := " of ".join(f"the {what} {name}" for what, name in limits.items() if name):
            self.header.missing["verdicts"] = f"only {kept} was recorded; record it all to see more"

    def run(self, sink: Sink, progress: Progress) -> ev.End:
        return self._record(lambda data: sink(decode(data)), progress, pass_through=False)

    def save(self, path: str | Path) -> tuple[ev.End, Sequence[ev.Event]]:
        with writing_bytes(path, self.header) as write:
            return self._record(
                write, lambda _: None, pass_through=True
            ), []  # The tool has spoken.

    def _record(self, write: Write, progress: Progress, pass_through: bool) -> ev.End:
        with (
            TemporaryDirectory(prefix="rewritedbg-") as folder,
            Spool.made_in(Path(folder)) as spool,
        ):
            relay = _Relay(spool, write)
            ended = self._command.run(
                self._environment(Path(folder)),
                lambda: progress(f"{relay.forward(has_ended=False):,} steps recorded"),
                pass_through,
                workers=lambda: list(filter(None, [spool.counters().writer])),
                writable=[Path(folder)],
            )
            relay.forward(has_ended=True)
            counters = spool.counters()
        *crash, end = ended.events(bool(counters.writer), bool(counters.errors))
        assert isinstance(end, ev.End)
        saw_mlir = bool(counters.written or relay.sightings)
        # `record` stands in for the tool in a build, so a run with no pass is no error there.
        if end.status in ("succeeded", "failed") and (saw_mlir or not pass_through):
            self._check(ended, saw_mlir, relay.sightings)
        if any(each.kind == "thread" for each in relay.sightings):
            write(encode([ev.Diagnostic("warning", _OTHER_THREAD)]))
        self.processes = _processes(relay.sightings)
        self.header.sources = sources_of(self._command, self._source, self.processes)
        write(encode([ev.Revised(self.header), *crash, end]))
        return end

    def _environment(self, folder: Path) -> dict[str, str]:
        variables = {
            RUN_VARIABLE + probe_version(): str(folder),
            "REWRITEDBG_ONLY_PASS": self._only_pass,
            "REWRITEDBG_ONLY_FUNCTION": self._only_function,
            "REWRITEDBG_DISABLE": "|".join(map(expression_for, self._source.disabled)),
        }
        if self._mlir and self._built:
            (folder / "built").symlink_to(self._built)  # The cache's own path may have a space.
            probe, gate = f"{folder}/built/probe.so", f"{folder}/built/gate.so"
            is_direct = self._mlir.program == self._program
            preloaded = [probe if is_direct else "", gate, os.environ.get("LD_PRELOAD")]
            variables["LD_PRELOAD"] = ":".join(filter(None, preloaded))
            variables |= {"REWRITEDBG_PROBE": probe, "REWRITEDBG_MLIR": str(self._mlir.library)}
        return variables

    def _unmatched_names(self, sightings: Sequence[Sighting]) -> Iterator[str]:
        def seen(kind: str) -> set[str]:
            return {each.name for each in sightings if each.kind == kind}

        for kind, name in (("pass", self._only_pass), ("function", self._only_function)):
            if name and name not in seen(kind):
                yield f"no {kind} of this run is called '{name}'{did_you_mean(name, seen(kind))}"
        patterns = seen("pattern")
        for name in self._source.disabled:
            if not any(map(re.compile(expression_for(name)).match, patterns)):
                hint = did_you_mean(name, set(map(short_name, patterns)))
                yield f"no pattern of this run's conversions is called '{name}'{hint}"

    def _check(self, ended: Ended, saw_mlir: bool, sightings: Sequence[Sighting]) -> None:
        """Raises `UserError` if the run did not come to what was asked for."""
        name, failure = self._command.words[0], ended.last_lines()
        if not saw_mlir and ended.code:
            raise UserError(f"{name} failed before any pass ran:\n{failure}".strip())
        if not saw_mlir:
            raise UserError(f"{name} ran no MLIR pass or conversion, so there is nothing to show")
        for message in self._unmatched_names(sightings):
            raise UserError(message + f"\nnote: the run failed:\n{failure}" * bool(ended.code))


class _Relay:
    """Passes the probe's events on, with each pattern put in where the probe met it."""

    def __init__(self, spool: Spool, write: Write) -> None:
        self._spool, self._write = spool, write
        self.sightings: list[Sighting] = []
        self._patterns: deque[Sighting] = deque()
        self._offset = 0

    def forward(self, has_ended: bool) -> int:
        """Returns the number of steps so far."""
        # The probe uses the spool's space again only if it finds all taken, and it writes on
        # while a first round is passed on. A second round is short enough to catch up.
        self._take(has_ended=False)
        return self._take(has_ended)

    def _take(self, has_ended: bool) -> int:
        counters = self._spool.counters()
        new = self._spool.sightings()
        self.sightings += new
        self._patterns += (each for each in new if each.kind == "pattern")
        for data in self._spool.lines(counters, has_ended):
            self._write(b"".join(self._with_patterns(data)))
            self._offset += len(data)
        return counters.steps

    def _with_patterns(self, data: bytes) -> Iterator[bytes]:
        done = 0
        while self._patterns and (cut := self._patterns[0].offset - self._offset) < len(data):
            yield data[done:cut] + encode([_pattern(self._patterns.popleft())])
            done = cut
        yield data[done:]


def _processes(sightings: Sequence[Sighting]) -> list[MlirProcess]:
    found: dict[int, MlirProcess] = {}
    for each in sightings:
        if each.kind == "process":
            program, directory, stdin, stdout, *words = each.name.split("\0")[:-1]
            pairs = (entry.partition("=")[::2] for entry in each.root.split("\0")[:-1])
            own = {k: v for k, v in pairs if not k.startswith(("REWRITEDBG_", "LD_PRELOAD"))}
            found[each.benefit] = MlirProcess(program, tuple(words), directory, own, stdin, stdout)
        elif each.kind == "lines":
            lines = found[each.benefit].lines.setdefault(each.name, set())
            lines.update(map(int, each.root.split()))
    return list(found.values())


def _pattern(seen: Sighting) -> ev.Pattern:
    name = short_name(seen.name) or "(unnamed)"
    return ev.Pattern(name, seen.root, seen.benefit, seen.name if seen.name != name else "")
