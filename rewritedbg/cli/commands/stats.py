"""`rewritedbg stats`."""

import json
import shutil
import sys

import click
import msgspec

from rewritedbg.cli.output import progress_shown, result
from rewritedbg.cli.sources import source_command, trace_of
from rewritedbg.record.source import Source

_PIPED_WIDTH = 140


@source_command("stats")
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
def command(source: Source, as_json: bool) -> int:
    """Count ops, time, attempts, rollbacks and casts.

    \b
    rewritedbg stats kernel.mlir --convert-to-llvm
    rewritedbg stats --json -- mlir-opt kernel.mlir --convert-to-llvm
    """
    from rewritedbg.report.stats import stats
    from rewritedbg.report.stats.text import stats_lines

    trace = trace_of(source)
    with progress_shown() as progress:
        counts = stats(trace, progress)
    if as_json:
        result(json.dumps(msgspec.to_builtins(counts), indent=2))
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED_WIDTH
        # Patterns known only by name come by the hundred, and would bury the tables.
        lists_all_idle = any(each.code for each in trace.patterns)
        result("\n".join(stats_lines(counts, width, lists_all_idle)))
    return 0
