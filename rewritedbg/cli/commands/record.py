"""`rewritedbg record`."""

import click

from rewritedbg.cli.output import tell_notes, tell_problems, tell_stop
from rewritedbg.cli.sources import source_command
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import Source
from rewritedbg.record.trace_output import check_output


@source_command("record")
@click.option(
    "-o",
    "output",
    required=True,
    type=click.Path(),
    help="The trace to write. It replaces only a trace.",
)
def command(source: Source, output: str) -> int:
    """Save a trace, also of a run that fails or crashes.

    \b
    rewritedbg record -o run.rwtrace kernel.mlir --convert-to-llvm
    rewritedbg record -o run.rwtrace -- mlir-opt kernel.mlir --convert-gpu-to-spirv
    """
    check_output(output, source)
    recording = recording_of(source)
    tell_notes(told := list(recording.header.notes))
    end, problems = recording.save(output)
    tell_notes([each for each in recording.header.notes if each not in told])
    tell_problems(problems, recording.header.sources)
    if end.timed_out:
        tell_stop(end)
    return end.exit_code
