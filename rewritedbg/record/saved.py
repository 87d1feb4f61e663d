"""A trace that is already on disk."""

from itertools import islice

from rewritedbg.record.recording import Progress, Recording
from rewritedbg.trace import Trace, load
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import BATCH
from rewritedbg.trace.file import Sink


class SavedRecording(Recording):
    def __init__(self, path: str, data: bytes | None = None) -> None:
        self._path, self._data = path, data
        self._trace: Trace | None = None

    def run(self, sink: Sink, progress: Progress) -> ev.End:
        trace = self.trace(progress)
        events = iter(trace.events)
        while batch := list(islice(events, BATCH)):
            sink(batch)
        return trace.end or ev.End("cancelled")

    @property
    def header(self) -> ev.Header:  # type: ignore[override]
        return self.trace().header

    def trace(self, progress: Progress = lambda _: None) -> Trace:
        """A large one takes its first reader a while, so it is opened no sooner than this."""
        if self._trace is None:
            self._trace = load(self._path, self._data, progress)
        return self._trace
