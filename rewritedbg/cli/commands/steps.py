"""`rewritedbg steps`."""

from itertools import islice

import click

from rewritedbg.cli.output import result
from rewritedbg.cli.sources import source_command, trace_of
from rewritedbg.record.source import Source


@source_command("steps")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def command(source: Source, as_json: bool) -> int:
    """List the steps of a run, indented as they nest.

    \b
    rewritedbg steps kernel.mlir --convert-to-llvm
    rewritedbg steps --json run.rwtrace
    """
    from rewritedbg.report.steps import step_list

    lines = step_list(trace_of(source), as_json)
    while batch := list(islice(lines, 4096)):
        result("\n".join(batch))
    return 0
