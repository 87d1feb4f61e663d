"""`rewritedbg reduce`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING

import click

from rewritedbg.cli.output import ProgressLine, result, tell
from rewritedbg.cli.sources import recorded, source_command
from rewritedbg.files import replacing
from rewritedbg.record.source import Source
from rewritedbg.text import counted

if TYPE_CHECKING:
    from rewritedbg.rerun.reduce import Reduction


@source_command("reduce")
@click.option("-o", "output", default="-", type=click.Path(), help="Write the reduced module here.")
def command(source: Source, output: str) -> int:
    """Print the smallest input that fails for the same cause.

    Ctrl-C prints the best so far.

    \b
    rewritedbg reduce kernel.mlir --convert-to-llvm --reconcile-unrealized-casts
    rewritedbg reduce -o small.mlir -- mlir-opt kernel.mlir --convert-gpu-to-spirv
    """
    from rewritedbg.rerun.first_run import FirstRun
    from rewritedbg.rerun.reduce import Reduction

    reduction = Reduction(FirstRun(source, *recorded(source, in_part=False)))
    # A path that cannot be written is refused before the work is done, and not after.
    with nullcontext() if output == "-" else replacing(output) as file:
        status = _reduce(reduction)
        text = reduction.text.rstrip("\n") + "\n"
        if file:
            file.write(text.encode())
        else:
            result(text, end="")
    return status


def _reduce(reduction: "Reduction") -> int:
    size, status, progress = reduction.size, 0, ProgressLine()
    tell(f"rewritedbg: reducing {reduction.headline}")
    try:
        reduction.run(progress.show)
    except KeyboardInterrupt:
        status = 130
    progress.clear()
    tell(
        f"rewritedbg: {'stopped at' if status else 'reduced to'} {counted(reduction.size, 'op')} "
        f"of {size}, after {counted(reduction.reruns, 'rerun')}"
    )
    return status
