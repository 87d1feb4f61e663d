"""`rewritedbg`, with no other command."""

from __future__ import annotations

import click

from rewritedbg.cli.debugging import launch, run_or_cases
from rewritedbg.cli.sources import source_command
from rewritedbg.record.source import Source


@source_command("debug", optional=True)
@click.option(
    "--break",
    "breaks",
    multiple=True,
    metavar="WHERE",
    help="Stop at pattern:NAME, op:NAME, line:N, type:TYPE, decline, rollback, cast, signature "
    "or failure.",
)
@click.option(
    "--theme",
    type=click.Choice(["dark", "light"]),
    envvar="REWRITEDBG_THEME",
    show_envvar=True,
    help="Dark by default.",
)
def command(source: Source | None, breaks: tuple[str, ...], theme: str | None) -> int:
    """Step through a run, forwards and backwards. This is the default command.

    \b
    rewritedbg
    rewritedbg kernel.mlir --convert-to-llvm --break op:memref.load
    rewritedbg -- mlir-opt kernel.mlir --convert-gpu-to-spirv
    """
    if source:
        return launch(run_or_cases(source), breaks, theme)
    from rewritedbg.cli.learning import start_menu

    return launch(start_menu(), breaks, theme)
