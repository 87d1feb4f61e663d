"""Lowers the functions and calls of an LLVM IR file to SPIR-V, with or without a trace."""

from __future__ import annotations

import re
from dataclasses import replace

from rewritedbg import __version__
from rewritedbg.calls.lowering import lower
from rewritedbg.calls.options import PASS, parse_extensions
from rewritedbg.calls.tracing import Tracer, diagnostics
from rewritedbg.record import lit
from rewritedbg.record.inputs import Input
from rewritedbg.record.kinds import names_call_lowering
from rewritedbg.record.recording import Progress, Recording, build, choice_note
from rewritedbg.record.sharing.llvm_weights import without_llvm_weights
from rewritedbg.record.source import Source
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import TraceBuilder
from rewritedbg.trace.file import Sink

_MODELLED_TRIPLES = re.compile(r"(spirv?(32|64)[\w.]*(-unknown)*)?")


class CallsRecording(Recording):
    def __init__(self, source: Source) -> None:
        extensions = parse_extensions(source.flags)
        input, notes = Input.of(source), []
        if not names_call_lowering(source):
            found = () if source.flags else _extensions_on_run_line(input)
            chosen = (PASS, *found)
            origin = "its RUN line" if found else "its suffix"
            notes.append(choice_note(origin, chosen))
            source = replace(source, flags=(*chosen, *source.flags))
            extensions = parse_extensions(source.flags)
        self._lowered = lower(input.name, input.text, extensions)
        if not _MODELLED_TRIPLES.fullmatch(triple := self._lowered.module.triple):
            notes.append(f"the file is for {triple}; it is lowered for spirv64-unknown-unknown")
        text = input.text if source.keep_constants else without_llvm_weights(input.text)
        self.header = ev.Header(
            producer="calls",
            producer_version=__version__,
            command=source.arguments(),
            sources={input.name: text},
            notes=notes,
        )

    def assembly(self) -> tuple[str, list[ev.Diagnostic]]:
        """The SPIR-V, or else what llc refuses."""
        lowered = self._lowered
        problems = [each for d in lowered.journal.refused for each in diagnostics(lowered, d)]
        return ("" if problems else lowered.assembly()), problems

    def run(self, sink: Sink, progress: Progress) -> ev.End:
        def work(builder: TraceBuilder) -> ev.End:
            Tracer(self._lowered, builder).run()
            return ev.End("failed", 1) if self._lowered.journal.refused else ev.End("succeeded")

        return build(sink, progress, work)


def _extensions_on_run_line(input: Input) -> list[str]:
    """The `--spirv-ext` flags of the first command that has any."""
    for stage in lit.stages(input.text, input.name, ";"):
        command = " ".join(stage.words)
        if lists := re.findall(r" --?spirv-ext[= ]([-+\w,]+)", command):
            return [f"--spirv-ext={each}" for each in lists]
    return []
