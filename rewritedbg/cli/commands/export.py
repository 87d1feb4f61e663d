"""`rewritedbg export`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import replace

import click

from rewritedbg.cli.output import progress_shown, tell_notes
from rewritedbg.cli.sources import source_command, trace_of
from rewritedbg.errors import UserError
from rewritedbg.files import replacing
from rewritedbg.record.source import Source

_MOST_STEPS = 1000


@source_command("export", optional=True)
@click.option(
    "-o",
    "output",
    required=True,
    type=click.Path(),
    help="The page to write, or - for standard output. It replaces only an .html file.",
)
@click.option("--pass", "pass_name", default="", metavar="NAME", help="Hold this pass's steps.")
@click.option("--function", default="", metavar="NAME", help="Hold the steps on this function.")
@click.option("--step", metavar="N|end", help="Open there, and of a long run hold what is near.")
@click.option("--break", "breaks", multiple=True, metavar="WHERE", help="Stop there with c and C.")
@click.option(
    "--max-steps",
    type=click.IntRange(min=1),
    default=_MOST_STEPS,
    metavar="N",
    help=f"Narrow a run to this many steps; {_MOST_STEPS} by default.",
)
@click.option("--lesson", metavar="LESSON", help="Export a lesson, in the place of a SOURCE.")
@click.option("--trust", is_flag=True, help="Let a lesson that is not bundled run its Python.")
def command(
    source: Source | None,
    output: str,
    pass_name: str,
    function: str,
    step: str | None,
    breaks: tuple[str, ...],
    max_steps: int,
    lesson: str | None,
    trust: bool,
) -> int:
    """Write a web page that steps through a run, and needs no server.

    \b
    rewritedbg export -o run.html -- mlir-opt kernel.mlir --convert-gpu-to-spirv
    rewritedbg export -o tiling.html --pass iree-codegen-tile-and-fuse model.rwtrace
    rewritedbg export -o rollback.html --lesson rollback
    """
    _check_output(output)
    if source and not (lesson or trust):
        html = _of_run(source, pass_name, function, step, breaks, max_steps)
    elif lesson and not (source or pass_name or function or step or breaks):
        html = _of_lesson(lesson, trust, output, max_steps)
    else:
        raise UserError("export takes a SOURCE, or else --lesson LESSON and perhaps --trust")
    if output == "-":
        sys.stdout.buffer.write(html)
    else:
        with replacing(output) as file:
            file.write(html)
    return 0


def _check_output(output: str) -> None:
    """Before the run, which may be long."""
    if not os.path.isdir(os.path.dirname(output) or os.curdir) or os.path.isdir(output):
        raise UserError(f"cannot write {output}: -o takes a file in a folder that exists")
    is_page = output == "-" or output.lower().endswith((".html", ".htm"))
    if not is_page and os.path.isfile(output) and os.path.getsize(output):
        raise UserError(f"{output} is not an .html file, so it is not replaced")


def _of_run(
    source: Source,
    pass_name: str,
    function: str,
    step: str | None,
    breaks: Sequence[str],
    most: int,
) -> bytes:
    from rewritedbg.cli.debugging import run_of
    from rewritedbg.page.document import document
    from rewritedbg.page.extent import Wish
    from rewritedbg.page.run import run_page
    from rewritedbg.session.runs import Opened, Run
    from rewritedbg.views.outline import step_numbered

    trace = trace_of(source)
    wish = Wish(most, pass_name, function)
    wish = wish if step is None else replace(wish, step=step_numbered(trace, step))
    with progress_shown() as progress:
        opened = Opened.of(Run(run_of(source).title, lambda _: trace), progress)
        page, extent = run_page(opened, wish, breaks, progress)
    tell_notes(filter(None, [extent.said]))
    return document(page, opened.run.title, opened.why)


def _of_lesson(name: str, trust: bool, output: str, most: int) -> bytes:
    from rewritedbg.cli.learning import trusted_course
    from rewritedbg.lessons.guide import prose
    from rewritedbg.page.document import document
    from rewritedbg.page.lesson import lesson_page

    course = trusted_course(name, trust, ["export", "-o", output, "--trust", "--lesson", name])
    script = course.lesson.script
    return document(lesson_page(course, most), script.title, prose(script.summary))
