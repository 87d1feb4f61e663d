"""A trace that is already on disk."""

from rewritedbg.record.recording import Progress, Recording
from rewritedbg.trace import Trace, load
from rewritedbg.trace import events as ev
from rewritedbg.trace.file import Sink


class SavedRecording(Recording):
    def __init__(self, path: str, data: bytes | None = None) -> None:
        self._trace = load(path, data)
        self.header = self._trace.header

    def run(self, sink: Sink, progress: Progress) -> ev.End:
        sink(self._trace.events)
        return self._trace.end or ev.End("cancelled")

    def trace(self, progress: Progress = lambda _: None) -> Trace:
        return self._trace
