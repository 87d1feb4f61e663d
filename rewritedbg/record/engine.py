"""Runs the built-in engine on a source, with or without recording it."""

from __future__ import annotations

import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from itertools import islice

from rewritedbg import __version__
from rewritedbg.conversion import ConversionFailed, FatalError, Hook
from rewritedbg.conversion.errors import Endless
from rewritedbg.errors import SourceError, UserError, did_you_mean
from rewritedbg.ir import Module, Op
from rewritedbg.ir.verifier import InvalidOp
from rewritedbg.lowerings.flags import parse_flags
from rewritedbg.lowerings.passes import PASSES, Unsupported, fitting_passes
from rewritedbg.lowerings.pipeline import Pipeline, patterns_of, run_pipeline
from rewritedbg.record.fortran import is_fortran
from rewritedbg.record.inputs import Input
from rewritedbg.record.recorder import Recorder
from rewritedbg.record.recording import Progress, Recording, build, choice_note
from rewritedbg.record.run_lines import passes_of
from rewritedbg.record.source import Source
from rewritedbg.record.source_text import engine_sources
from rewritedbg.record.stopwatch import Stopwatch, time_limit
from rewritedbg.record.user_code.recorder import UserRecorder
from rewritedbg.runtime import bulk_work
from rewritedbg.trace import events as ev
from rewritedbg.trace.builder import TraceBuilder
from rewritedbg.trace.file import Sink

MAX_EVENTS = 50_000_000

_DRIVER_FILE = r"rewritedbg.(api|conversion|record|ir|lowerings.pipeline)\b|contextlib"


class Engine:
    """A source's input and pipeline, checked and ready to run."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.passes = PASSES
        self.own_flags: Sequence[str] = ()
        """The passes that the user's own files define or extend."""
        if source.patterns:
            from rewritedbg.record.user_code.loading import UserPasses

            user = UserPasses(source.patterns)
            self.passes, self.own_flags = user.table, user.flags
        self.pipeline = self.parse(source.flags or self.own_flags)
        self.input = Input.of(source)

    def parse(self, flags: Sequence[str]) -> Pipeline:
        with self._refusing():
            return parse_flags(flags, self.passes)

    def check_disabled(self, module: Module) -> None:
        if self.source.disabled:
            with self._refusing():
                names = {each.name for each in patterns_of(module.op, self.pipeline)}
            for name in sorted(set(self.source.disabled) - names):
                hint = did_you_mean(name, names)
                raise UserError(f"no pattern of this pipeline is called '{name}'{hint}")

    def run(self, module: Module, hook: Hook | None = None) -> list[ev.Diagnostic | ev.Crash]:
        """Lower the module in place. Returns what went wrong, if anything did.

        Raises `OutOfTime` at the source's time limit.
        """
        try:
            with (
                self._refusing(),
                bulk_work(),
                redirect_stdout(sys.stderr),
                time_limit(self.source.time_limit),
            ):
                run_pipeline(module.op, self.pipeline, hook, self.source.disabled)
        except ConversionFailed as error:
            nodes = hook.ir.nodes if isinstance(hook, Recorder) else {}

            def on(op: Op, message: str, is_note: bool) -> ev.Diagnostic:
                severity = "note" if is_note else "error"
                return ev.Diagnostic(severity, message, nodes.get(op, 0), str(op.location))  # type: ignore[arg-type]

            first = on(error.op, str(error), False)
            if isinstance(error.__cause__, InvalidOp):
                first.origin = "verifier"
            return [first, *(on(*note, True) for note in error.notes)]
        except (UserError, BrokenPipeError):
            raise
        except (Exception, SystemExit) as error:
            crash = _crash(error)
            if isinstance(hook, UserRecorder):
                hook.catch_up()
                crash.site = hook.sites.raised(error)
            return [crash]
        return []

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        """Add to a refusal the command that does the job."""
        try:
            yield
        except Unsupported as error:
            source = self.source
            is_fir = source.file.endswith(".fir") or any("fir-" in each for each in source.flags)
            tool = ("fir-opt" if is_fir else "mlir-opt", source.file, *source.flags)
            if is_fortran(source.file):
                tool = ("flang", "-c", source.file)
            message = f"{error}\nnote: record the real tool instead: rewritedbg {Source(tool=tool)}"
            if error.op and (at := error.op.location).line:
                text = self.input.texts.get(at.file, "")
                raise SourceError(message, at.file, at.line, at.column, text) from None
            raise UserError(message) from None


class EngineRecording(Recording):
    def __init__(self, source: Source) -> None:
        self.engine = engine = Engine(source)
        self._module: Module | None = engine.input.module(engine.input.span())
        is_named = source.flags and engine.pipeline
        notes = [] if is_named else [self._choose_passes(self._module)]
        engine.check_disabled(self._module)
        self.settled = replace(engine.source, text=engine.input.text, data=None)
        self.header = ev.Header(
            producer="engine",
            disabled=list(source.disabled),
            producer_version=__version__,
            command=engine.source.arguments(),
            sources=engine_sources(engine.input.texts, engine.input.span(), source.keep_constants),
            notes=engine.input.notes + notes,
        )

    def _choose_passes(self, module: Module) -> str:
        engine = self.engine
        chosen = passes_of(engine.source, engine.input.text, engine.parse, engine.own_flags)
        flags, origin = chosen or (list(engine.own_flags), "the patterns file")
        if not flags:
            flags, origin = [f"--{name}" for name in fitting_passes(module.op)], "its dialects"
        if not flags and len(list(islice(module.op.walk(), 2))) == 1:
            raise UserError(f"{engine.input.name} holds no ops")
        if not flags:
            raise UserError(
                f"no built-in pass fits the dialects of {engine.input.name}; name a pass, give "
                "--patterns, or record your own tool: rewritedbg -- TOOL ARG…"
            )
        engine.source = replace(engine.source, flags=tuple(flags))
        engine.pipeline = engine.parse(flags)
        return choice_note(origin, flags)

    def run(self, sink: Sink, progress: Progress) -> ev.End:
        engine = self.engine
        module, self._module = self._module or engine.input.module(engine.input.span()), None
        clock, room = Stopwatch(), MAX_EVENTS

        def bounded(events: Sequence[ev.Event]) -> None:
            nonlocal room
            sink(events)
            room -= len(events)
            if room < 0 and not isinstance(events[-1], ev.End):
                raise Endless(f"the run has reached the limit of {MAX_EVENTS:,} events")

        def work(builder: TraceBuilder) -> ev.End:
            kind = UserRecorder if engine.source.patterns else Recorder
            recorder = kind(builder, module, engine.source.keep_constants, clock)
            problems = engine.run(module, recorder)
            for problem in problems:
                problem.message = recorder.spelling.of_text(problem.message)
                builder.emit(problem)
            if not problems:
                return ev.End("succeeded")
            return ev.End("crashed" if isinstance(problems[0], ev.Crash) else "failed", 1)

        return build(bounded, progress, work, clock)


def _crash(error: BaseException) -> ev.Crash:
    """With the frames of the patterns and rules that were running, and not the driver's."""
    frames = [
        f"{each.filename}:{each.lineno}: in {each.name}: {each.line}"
        for each in traceback.extract_tb(error.__traceback__, limit=-50)
        if not re.search(_DRIVER_FILE, each.filename)
    ]
    kind = "" if isinstance(error, FatalError) else f"{type(error).__name__}: "
    return ev.Crash(
        f"{kind}{error}",
        tuple(frames),
        own_frame=len(frames) - 1 if frames else None,
        is_endless=isinstance(error, Endless),
    )
