"""`rewritedbg gdb`."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from rewritedbg.cli.output import progress_shown, result
from rewritedbg.cli.sources import recorded, source_command
from rewritedbg.errors import UserError
from rewritedbg.files import STDIN_NAME
from rewritedbg.record.mlir_process import MlirProcess
from rewritedbg.record.source import Source

if TYPE_CHECKING:
    from rewritedbg.trace import Step, Trace


@source_command("gdb")
@click.option("--step", "number", type=int, required=True, metavar="N", help="Where to stop.")
@click.option(
    "--debugger",
    default="",
    metavar="PROGRAM",
    help="A gdb or an lldb. By default $REWRITEDBG_DEBUGGER, else gdb, else lldb.",
)
@click.option(
    "--find-return",
    is_flag=True,
    help="Only print the `return` that the pattern took, and the lines that led there.",
)
def command(source: Source, number: int, debugger: str, find_return: bool) -> int:
    """Stop your tool in gdb or lldb, at the entry of a step's pattern.

    The tool is recorded, and then run again up to that step. Exits as the debugger does.

    \b
    rewritedbg gdb --step 12 -- my-opt kernel.mlir --lower-mine
    rewritedbg gdb --step 12 --debugger lldb -- my-opt kernel.mlir --lower-mine
    rewritedbg gdb --step 480 --find-return -- python compile_kernel.py
    """
    from rewritedbg.rerun.debugger.handover import find_debugger
    from rewritedbg.rerun.debugger.inspector import ToolInspector
    from rewritedbg.rerun.first_run import FirstRun
    from rewritedbg.rerun.subjects import without_caches
    from rewritedbg.views.lines import plain
    from rewritedbg.views.returns import return_lines

    if not source.tool:
        raise UserError("gdb runs your own tool again: give -- TOOL ARG…")
    if find_return and debugger:
        raise UserError("--debugger does not apply to --find-return, which takes the gdb on PATH")
    if not find_return:
        find_debugger(debugger)  # Before a run that may be long.
    with without_caches(source) as source:
        first = FirstRun(source, *recorded(source, in_part=False))
        attempt, inspector = _attempt_at(first.trace, number), ToolInspector.of(first, debugger)
        if not find_return:
            with progress_shown() as progress:
                debug = inspector.stop_at(attempt, progress)
            _listen_to_terminal(first.process(attempt.number))
            return debug()
        with progress_shown() as progress:
            found = inspector.return_of(attempt, progress)
    result(plain(return_lines(found, attempt.detail)))
    return 0


def _listen_to_terminal(process: MlirProcess | None) -> None:
    """If our standard input was the tool's IR, the debugger's commands are not there."""
    with suppress(OSError):
        if process and STDIN_NAME in process.lines and process.stdin == os.readlink("/dev/fd/0"):
            os.dup2(os.open(os.ttyname(2), os.O_RDWR), 0)


def _attempt_at(trace: Trace, number: int) -> Step:
    from rewritedbg.trace import Step
    from rewritedbg.views.attempt import nearest_attempt

    if not 0 < number <= len(trace):
        raise UserError(f"there is no step {number}; the run has steps 1 to {len(trace)}")
    if attempt := nearest_attempt(Step(trace, number)):
        return attempt
    following = next(trace.find("pattern", range(number, len(trace) + 1)), None)
    hint = f"; the next one is at step {following}" if following else ""
    raise UserError(f"no pattern is at step {number}{hint}")
