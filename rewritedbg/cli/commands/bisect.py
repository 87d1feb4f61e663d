"""`rewritedbg bisect`."""

import json

import click

from rewritedbg.cli.output import result, tell
from rewritedbg.cli.sources import recorded, source_command
from rewritedbg.errors import UserError
from rewritedbg.record.kinds import refuse_options
from rewritedbg.record.source import Source


@source_command("bisect")
@click.option(
    "--test",
    metavar="COMMAND",
    help="A shell command that reads the tool's output, and exits 0 if that is good, or 125 if it "
    "cannot tell. Without one, the tool's exit status decides.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the rewrite as JSON.")
def command(source: Source, test: str | None, as_json: bool) -> int:
    """Find the rewrite that turns a good run into a bad one.

    Exits 0 with one rewrite, 1 with several that cannot be told apart, and 2 with none.

    \b
    rewritedbg bisect -- mlir-opt kernel.mlir --canonicalize
    rewritedbg bisect --test ./gives-42.sh -- mlir-opt kernel.mlir --canonicalize
    rewritedbg bisect -- python check_kernel.py
    """
    from rewritedbg.rerun.bisect import text
    from rewritedbg.rerun.bisect.search import bisect
    from rewritedbg.rerun.first_run import FirstRun
    from rewritedbg.rerun.subjects import without_caches

    if not source.tool:
        raise UserError("bisect runs your own tool again and again: give -- TOOL ARG…")
    refuse_options(source, "bisect", "disabled", "keep_constants", "time_limit")
    if test is not None and not test.strip():
        raise UserError("--test needs a command")
    with without_caches(source) as source:
        first = FirstRun(source, *recorded(source, in_part=False))
        answer = bisect(first, test, lambda news: tell(f"rewritedbg: {news}"))
    if as_json:
        result(json.dumps(text.as_json(answer), indent=2))
    else:
        result("\n".join(text.answer_lines(answer)))
    return 0 if len(answer.suspects) == 1 else 1
