"""`rewritedbg record`."""

import os

import click

from rewritedbg.cli.output import tell_notes, tell_problems
from rewritedbg.cli.sources import source_command
from rewritedbg.errors import UserError
from rewritedbg.record.dispatch import recording_of
from rewritedbg.record.source import TRACE_SUFFIXES, Source


@source_command("record")
@click.option("-o", "output", required=True, type=click.Path(), help="The trace to write.")
def command(source: Source, output: str) -> int:
    """Save a trace, also of a run that fails or crashes.

    \b
    rewritedbg record -o run.rwtrace kernel.mlir --convert-to-llvm
    rewritedbg record -o run.rwtrace.gz -- mlir-opt kernel.mlir --convert-gpu-to-spirv
    """
    if output == "-":
        raise UserError(f"a trace goes to a file, such as run{TRACE_SUFFIXES[0]}")
    for each in (source.file, *source.patterns, *source.tool):
        if os.path.isfile(each) and os.path.isfile(output) and os.path.samefile(each, output):
            raise UserError(f"the trace would be written over {each}; choose another name for -o")
    recording = recording_of(source)
    tell_notes(recording.header.notes)
    end, problems = recording.save(output)
    tell_problems(problems, recording.header.sources)
    return end.exit_code
