"""Tells which kind of source is given. Each producer is imported only when it is needed."""

from dataclasses import replace

from rewritedbg.errors import UserError
from rewritedbg.record.llvm_source import is_llvm_ir
from rewritedbg.record.recording import Recording
from rewritedbg.record.source import Source

ENGINE_OPTIONS = ("flags", "patterns", "disabled", "case", "reader")


def recording_of(source: Source) -> Recording:
    """Raises `UserError` for bad usage or unreadable input."""
    if source.tool:
        from rewritedbg.record.tool import TOOL_OPTIONS, tool_recording

        refuse_options(source, "a tool", *TOOL_OPTIONS)
        return tool_recording(source)
    if not source.is_trace:
        from rewritedbg.record.inputs import loaded

        source = loaded(source)
    if source.is_trace:  # A pipe shows what it is only once it has been read.
        from rewritedbg.record.saved import SavedRecording

        refuse_options(source, "a saved trace")
        return SavedRecording(source.file, source.data)
    from rewritedbg.record.inputs import contents, log_in

    if log := log_in(source):
        from rewritedbg.record.logs.recording import SavedLog

        refuse_options(source, "a log")
        return SavedLog(source, contents(source), log)
    if is_llvm_ir(source):
        from rewritedbg.record.spirv_calls import CallsRecording

        refuse_options(source, "LLVM IR", "flags")
        return CallsRecording(source)
    from rewritedbg.record.engine import EngineRecording

    refuse_options(source, "the engine", *ENGINE_OPTIONS)
    return EngineRecording(source)


def refuse_options(source: Source, kind: str, *taken: str) -> None:
    """Nothing is silently ignored: of a source's optional fields, only `taken` may be set."""
    blank = Source()
    rest = replace(source, file="", tool=(), **{name: getattr(blank, name) for name in taken})
    if unused := rest.arguments()[1:]:
        raise UserError(f"{unused[0]} does not apply to {kind}")
