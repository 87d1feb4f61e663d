"""Sees to it that a trace takes the place of nothing but a trace."""

import os

from rewritedbg.errors import UserError
from rewritedbg.record.source import TRACE_SUFFIXES, Source
from rewritedbg.trace.file import is_trace


def check_output(output: str, source: Source) -> None:
    """Raises `UserError`. A file that the run itself writes there is left to `files.replacing`."""
    if output == "-":
        raise UserError(f"a trace goes to a file, such as run{TRACE_SUFFIXES[0]}")
    if os.path.exists(output) and not os.path.isfile(output):
        return  # A device or a pipe holds nothing to lose.
    check_apart(output, source, "the trace")
    # An empty file is what mktemp leaves.
    if os.path.isfile(output) and os.path.getsize(output) and not is_trace(output):
        raise UserError(f"{output} is not a trace, so it is not replaced; choose another name")


def check_apart(output: str, source: Source, what: str) -> None:
    """Raises `UserError` if the output is a file that the source names."""
    arguments = (part for word in source.tool[1:] for part in (word, word.partition("=")[2]))
    for each in filter(None, (source.file, *source.patterns, *arguments)):
        if os.path.realpath(each) == os.path.realpath(output):
            raise UserError(f"{what} would be written over {each}; choose another name for -o")
