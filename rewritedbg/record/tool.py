"""Records the user's own command, by the best means that its build allows."""

from rewritedbg.record.probe import NoProbe
from rewritedbg.record.probe.recording import ProbeRecording
from rewritedbg.record.process import Command
from rewritedbg.record.recording import Recording
from rewritedbg.record.source import Source


def tool_recording(source: Source) -> Recording:
    try:
        return ProbeRecording(source, Command.of(source))
    except NoProbe as why_no_probe:
        from rewritedbg.record.logs.fallback import LogRecording

        return LogRecording(source, why_no_probe)
