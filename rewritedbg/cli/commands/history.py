"""`rewritedbg history`."""

import json

import click

from rewritedbg.cli.output import result, tell_notes
from rewritedbg.cli.sources import source_command, trace_of
from rewritedbg.record.source import Source


@source_command("history")
@click.option(
    "--of", "what", required=True, metavar="WHAT", help="An op's name, a %value or FILE:LINE."
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    metavar="N",
    help="How many of the ops that fit are told of.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the histories as JSON.")
def command(source: Source, what: str, limit: int, as_json: bool) -> int:
    """Tell where an op came from, and what it became.

    \b
    rewritedbg history --of llvm.icmp kernel.mlir --convert-scf-to-cf --convert-to-llvm
    rewritedbg history --of kernel.mlir:7 -- mlir-opt kernel.mlir --canonicalize
    rewritedbg history --of %sum --json run.rwtrace
    """
    from rewritedbg.report.history import history_data, history_lines, nodes_meant
    from rewritedbg.views.index import Index
    from rewritedbg.views.lines import plain

    index = Index(trace_of(source))
    nodes = nodes_meant(index.trace, what)
    if as_json:
        ops = [history_data(index, each) for each in nodes[:limit]]
        result(json.dumps({"of": what, "count": len(nodes), "ops": ops}, indent=2))
    else:
        index.wording.spells_out = False
        histories = (index.wording.with_legend(history_lines(index, n)) for n in nodes[:limit])
        result(f"\n\n{'─' * 40}\n\n".join(map(plain, histories)))
        if len(nodes) > limit:
            tell_notes([f"these are {limit} of {len(nodes):,}; --limit N tells of more"])
    return 0
