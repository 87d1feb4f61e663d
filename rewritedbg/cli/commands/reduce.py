"""`rewritedbg reduce`."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from rewritedbg.cli.output import ProgressLine, progress_shown, tell, tell_notes
from rewritedbg.cli.results import opt_option, text_output
from rewritedbg.cli.sources import recorded, source_command
from rewritedbg.errors import UserError
from rewritedbg.record.source import Source
from rewritedbg.text import counted

if TYPE_CHECKING:
    from rewritedbg.rerun.reduce.reduction import Reduction


@source_command("reduce")
@click.option(
    "--test",
    metavar="COMMAND",
    help="For wrong code: a shell command that reads the tool's output, and exits 0 if that is "
    "good, or 125 if it cannot tell.",
)
@opt_option
@click.option("-o", "output", default="-", type=click.Path(), help="Write the reduced test here.")
def command(source: Source, test: str | None, opt: str, output: str) -> int:
    """Cut the input and the passes down, keeping the failure's cause.

    Ctrl-C prints the best so far.

    \b
    rewritedbg reduce kernel.mlir --convert-to-llvm --reconcile-unrealized-casts
    rewritedbg reduce -o small.mlir -- mlir-opt kernel.mlir --convert-gpu-to-spirv
    rewritedbg reduce --test ./gives-42.sh -- mlir-opt kernel.mlir --canonicalize
    """
    from rewritedbg.rerun.first_run import FirstRun
    from rewritedbg.rerun.reduce.reduction import Reduction
    from rewritedbg.rerun.reduce.starts import start_of

    if test is not None and not test.strip():
        raise UserError("--test needs a command")
    with text_output(output) as write:
        first = FirstRun(source, *recorded(source, in_part=False))
        with progress_shown() as progress:
            reduction = Reduction(start_of(first, test, opt, progress))
        status = _reduce(reduction)
        write(reduction.text)
    return status


def _reduce(reduction: "Reduction") -> int:
    size, status, progress = reduction.size, 0, ProgressLine()
    tell(f"rewritedbg: reducing {reduction.goal.headline}")
    tell_notes(reduction.goal.notes)
    try:
        reduction.run(progress.show)
    except KeyboardInterrupt:
        status = 130
    with suppress(KeyboardInterrupt):
        reduction.respell()
    progress.clear()
    count = len(reduction.passes)
    passes = f" and {count} pass{'es' * (count > 1)}" * bool(count)
    tell(
        f"rewritedbg: {'stopped at' if status else 'reduced to'} {counted(reduction.size, 'op')} "
        f"of {size}{passes}, after {counted(reduction.reruns, 'rerun')}"
    )
    return status
