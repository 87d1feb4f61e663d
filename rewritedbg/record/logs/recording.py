"""A log as a source."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rewritedbg import __version__
from rewritedbg.record.ending import Ended
from rewritedbg.record.logs.action_log import ActionLogReader
from rewritedbg.record.logs.debug_log import DebugLogReader
from rewritedbg.record.logs.lines import clean_lines
from rewritedbg.record.logs.outline import Entry, Item, Outline
from rewritedbg.record.logs.recognition import Kind, Log
from rewritedbg.record.logs.writer import Writer
from rewritedbg.record.recording import Progress, Recording
from rewritedbg.record.sharing.variables import shown_command
from rewritedbg.record.sharing.weights import ir_without_weights
from rewritedbg.record.source import Source
from rewritedbg.runtime import bulk_work
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import TraceBuilder
from rewritedbg.trace.file import Sink

_RECORD_IT = "record the command instead: rewritedbg -- TOOL ARG…"
_LACKS: dict[Kind, dict[ev.Capability, str]] = {
    "debug-log": {
        "ir": "A debug log has only the ops that it prints, and any IR dumps beside it",
        "types": "A debug log lacks the type converter's answers",
        "mapping": "A debug log lacks the value mapping",
        "casts": "A debug log lacks the driver's casts",
    },
    "action-log": {
        "ir": "An action log has only the ops that patterns were tried on, and any IR dumps",
        "verdicts": "An action log lacks the target's verdicts",
        "outcomes": "An action log does not say which patterns applied",
        "reasons": "An action log lacks the patterns' reasons",
        "types": "An action log lacks the type converter's answers",
        "mapping": "An action log lacks the value mapping",
        "casts": "An action log lacks the driver's casts",
    },
}


def log_header(kind: Kind, source: Source, remedy: str) -> ev.Header:
    missing = {each: f"{lack}; {remedy}" for each, lack in _LACKS[kind].items()}
    return ev.Header(
        producer=kind, producer_version=__version__, command=shown_command(source), missing=missing
    )


def read_log(
    streams: Sequence[bytes], log: Log, progress: Progress, keep_constants: bool = False
) -> Outline:
    """`streams` are what one run wrote to different files, standard error first."""
    if not keep_constants:
        streams = ir_without_weights(*streams)
    reader = DebugLogReader() if log.kind == "debug-log" else ActionLogReader()
    with bulk_work():
        for data in streams:
            reader.read(clean_lines(data, log.prefix, progress))
        reader.finish()
        if log.kind == "debug-log" and b"`apply-pattern pattern: " in streams[0]:
            actions = ActionLogReader()
            for line in clean_lines(streams[0], log.prefix, progress):
                actions.take(line)
            _borrow_names(reader.attempts, actions.attempts)
    return reader.outline


def _borrow_names(nameless: Sequence[Entry], named: Sequence[Entry]) -> None:
    """Only if both logs tell of attempts on the same ops, in the same order."""
    pairs = list(zip(nameless, named, strict=False))
    if all(one.op and other.op and one.op.name.endswith(other.op.name) for one, other in pairs):
        for one, other in pairs:
            one.detail = one.detail or other.detail


def write_log(items: Sequence[Item], kind: Kind, ending: Sequence[ev.Event], sink: Sink) -> ev.End:
    """With no `ending`, the trace is cut as the log is."""
    builder = TraceBuilder(sink)
    with bulk_work():
        Writer(builder, has_addresses=kind == "debug-log").write(items)
    for event in ending:
        builder.emit(event)
    builder.flush()
    return ending[-1] if ending and isinstance(ending[-1], ev.End) else ev.End("succeeded")


class SavedLog(Recording):
    def __init__(self, source: Source, data: bytes, log: Log) -> None:
        self._data, self._log, self._keep_constants = data, log, source.keep_constants
        self._outline: Outline | None = None
        self.header = log_header(log.kind, source, _RECORD_IT)

    def _read(self, progress: Progress) -> Outline:
        outline = read_log([self._data], self._log, progress, self._keep_constants)
        self.header.notes = outline.notes
        return outline

    def save(self, path: str | Path) -> tuple[ev.End, Sequence[ev.Event]]:
        self._outline = self._read(lambda _: None)  # The header comes first, and holds its notes.
        return super().save(path)

    def run(self, sink: Sink, progress: Progress) -> ev.End:
        try:
            outline, self._outline = self._outline or self._read(progress), None
        except KeyboardInterrupt:
            return write_log([], self._log.kind, [ev.End("cancelled", 130)], sink)
        return write_log(outline.items, self._log.kind, _ending(outline), sink)


def _ending(outline: Outline) -> list[ev.Event]:
    """A log has no exit status, so this goes by what the tool said."""
    if outline.last_words:
        return Ended(1, None, "\n".join(outline.last_words)).events(died_at_work=True)
    if outline.has_error:
        return [ev.End("failed", 1)]
    return [] if outline.is_cut else [ev.End("succeeded")]
