"""`rewritedbg repro`."""

import os

import click

from rewritedbg.cli.output import progress_shown, tell
from rewritedbg.cli.results import opt_option, text_output
from rewritedbg.cli.sources import recorded, source_command
from rewritedbg.record.source import Source
from rewritedbg.record.trace_output import check_apart


@source_command("repro")
@click.option("--step", metavar="N", help="Take the pass at this step, not the one that failed.")
@opt_option
@click.option("-o", "output", default="-", type=click.Path(), help="Write the file here.")
def command(source: Source, step: str | None, opt: str, output: str) -> int:
    """Print the IR before one pass, under a RUN line for it.

    It is checked by running it, where an opt tool is at hand. Exits 1 if the pass then fares
    otherwise than it did in its pipeline.

    \b
    rewritedbg repro -o bug.mlir -- iree-compile model.mlir --iree-hal-target-device=local
    rewritedbg repro --step 260 -- python kernel.py
    rewritedbg repro run.rwtrace
    """
    from rewritedbg.rerun.first_run import FirstRun
    from rewritedbg.rerun.repro.making import reproducer
    from rewritedbg.views.outline import step_numbered

    if output != "-" and os.path.isfile(output):
        check_apart(output, source, "the reproducer")
    with text_output(output) as write:
        first = FirstRun(source, *recorded(source))
        number = None if step is None else step_numbered(first.trace, step)
        with progress_shown() as progress:
            made = reproducer(first, number, opt, progress)
        write(made.text)
    for remark in made.remarks:
        tell(f"rewritedbg: {remark[0].lower()}{remark[1:]}")
    return int(made.verdict == "Not reproduced")
