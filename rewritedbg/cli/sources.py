"""The SOURCE arguments that commands share."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from rewritedbg import stopping
from rewritedbg.cli.output import progress_shown, tell_notes, tell_stop
from rewritedbg.errors import UserError, did_you_mean
from rewritedbg.record.source import Source

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from rewritedbg.record.recording import Recording
    from rewritedbg.trace import Trace


class _Seconds(click.types.FloatParamType):
    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        seconds: float = super().convert(value, param, ctx)
        if not 0 < seconds < math.inf:
            self.fail(f"{value} is not a number of seconds above 0", param, ctx)
        return seconds


_INTERRUPTED = "rewritedbg.interrupted"
_OPTIONS = [
    click.argument("words", nargs=-1, type=click.Path(), metavar="SOURCE"),
    click.option(
        "--patterns", multiple=True, type=click.Path(), help="Load your own lowering from Python."
    ),
    click.option(
        "--disable-pattern",
        "disabled",
        multiple=True,
        metavar="NAME",
        help="Run without a pattern.",
    ),
    click.option("--case", type=int, metavar="N", help="Take one `// -----` case, or one IR dump."),
    click.option("--only-pass", default="", metavar="NAME", help="Record one pass of a tool."),
    click.option(
        "--only-function", default="", metavar="NAME", help="Record one function of a tool."
    ),
    click.option(
        "--reader",
        default="",
        metavar="TOOL",
        help="The program that reads what the engine cannot.",
    ),
    click.option("--keep-constants", is_flag=True, help="Keep large constants in the trace."),
    click.option(
        "--time-limit",
        type=_Seconds(),
        metavar="SECONDS",
        help="Stop the run after this long, and go on with what was recorded.",
    ),
]
_FLAGS_WITH_VALUE = ("--pass-pipeline", "-p", "--p", "--spirv-ext")


class _TakingPasses(click.Command):
    ignore_unknown_options = True

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        from rewritedbg.lowerings.passes import PASSES

        flags = (flag for name in PASSES if (flag := f"--{name}").startswith(incomplete))
        return [*super().shell_complete(ctx, incomplete), *map(CompletionItem, flags)]


def source_command(
    name: str, optional: bool = False
) -> Callable[[Callable[..., int]], click.Command]:
    """Make a command of a function whose first argument is a `Source`, or `None` if `optional`."""

    def decorate(function: Callable[..., int]) -> click.Command:
        @wraps(function)
        def with_source(words: tuple[str, ...], **options: Any) -> int:
            context = click.get_current_context()
            own = {key: options.pop(key) for key in list(options) if key in Source.__annotations__}
            source = _source(words, context, own)
            if source is None and not optional:
                raise UserError(
                    f"{name} needs a SOURCE: FILE [PASS…], a trace, a log, or -- TOOL ARG…"
                )
            status = function(source, **options)
            return 130 if context.meta.get(_INTERRUPTED) else status

        decorated = source_options(with_source)
        return click.command(name, _TakingPasses)(decorated)

    return decorate


def source_options(function: Callable[..., int]) -> Callable[..., int]:
    """Adds the argument `words`, and an option for each optional field of a `Source`."""
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def files_and_flags(
    words: tuple[str, ...], context: click.Context, most_files: int | None = None
) -> tuple[list[str], tuple[str, ...]]:
    known = [each for parameter in context.command.params for each in parameter.opts]
    files: list[str] = []
    flags: list[str] = []
    for before, word in zip(("", *words), words, strict=False):
        name = word.partition("=")[0]
        if name.startswith("--") and (hint := did_you_mean(name, known, cutoff=0.8)):
            raise UserError(f"unknown option '{name}'{hint}")
        is_file = before not in _FLAGS_WITH_VALUE and (word == "-" or not word.startswith("-"))
        (files if is_file and len(files) != most_files else flags).append(word)
    return files, tuple(flags)


def _source(
    words: tuple[str, ...], context: click.Context, options: dict[str, Any]
) -> Source | None:
    files, flags = files_and_flags(words, context, most_files=1)
    if context.obj is not None:
        if words or not context.obj:
            raise UserError("give either FILE [PASS…] or -- TOOL ARG…")
        return Source(tool=context.obj, **options)
    if words and not files:
        raise UserError(f"no input file was given with '{words[0]}'; write - for standard input")
    return Source(files[0], flags, **options) if files else None


def trace_of(source: Source, in_part: bool = True) -> Trace:
    return recorded(source, in_part)[1]


def recorded(source: Source, in_part: bool = True) -> tuple[Recording, Trace]:
    """Run or open a source, and tell the user what they should know about it.

    With `in_part`, Ctrl-C ends only the run, and the command goes on with what was recorded.
    """
    from rewritedbg.record.dispatch import recording_of
    from rewritedbg.record.kinds import Kind, identify

    kind, source, _ = identify(source)
    recording = recording_of(source)
    with progress_shown() as progress:
        # A run may write to the terminal itself.
        trace = recording.trace(progress) if kind is Kind.TRACE else recording.trace()
    if trace.end and trace.end.status == "cancelled" and kind is not Kind.TRACE:
        if not trace.end.timed_out:
            if stopping.terminated_by or not (in_part and len(trace)):
                raise KeyboardInterrupt
            click.get_current_context().meta[_INTERRUPTED] = True
        tell_stop(trace.end)
    tell_notes(trace.header.notes)
    if trace.end is None:
        what = "the tool's log" if source.tool else source.name
        tell_notes([f"{what} is cut; it is shown up to its last whole event"])
    return recording, trace
