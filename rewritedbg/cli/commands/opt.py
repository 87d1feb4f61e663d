"""`rewritedbg opt`."""

from __future__ import annotations

import click

from rewritedbg.cli.output import result, tell, tell_notes, tell_problems
from rewritedbg.cli.sources import source_command
from rewritedbg.errors import SourceError, UserError
from rewritedbg.files import replacing
from rewritedbg.record.kinds import Kind, identify
from rewritedbg.record.source import Source
from rewritedbg.record.stopwatch import TIMED_OUT
from rewritedbg.stopping import OutOfTime


@source_command("opt")
@click.option("-o", "output", default="-", type=click.Path(), help="Write here, if all goes well.")
@click.option("--split-input-file", "split", is_flag=True, help="Take each `// -----` case alone.")
@click.option("--mlir-print-op-generic", "generic", is_flag=True, help="Print the generic form.")
@click.option("--mlir-print-debuginfo", "locations", is_flag=True, help="Print ops' locations.")
def command(source: Source, output: str, split: bool, generic: bool, locations: bool) -> int:
    """Lower a file and print it, like mlir-opt.

    \b
    rewritedbg opt kernel.mlir --convert-scf-to-cf --convert-to-llvm -o lowered.mlir
    rewritedbg opt kernel.ll --lower-spirv-calls
    """
    kind, source, _ = found = identify(source)
    if kind is Kind.LOG:
        raise UserError(f"{source.name} is a log, not IR; open it with: rewritedbg {source.file}")
    if kind in (Kind.TOOL, Kind.TRACE):
        raise UserError("opt takes FILE [PASS…]; for other sources use: show --step end --generic")
    found.check_options()
    if split and source.case:
        raise UserError("give either --split-input-file or --case")
    if kind is Kind.ENGINE_INPUT:
        text, status = _lower(source, split, generic, locations)
    elif split or generic or locations:
        raise UserError("--split-input-file and --mlir-print-… do not apply to LLVM IR")
    else:
        text, status = _lower_calls(source)
    if output == "-":
        result(text, end="")
    elif not status:
        with replacing(output) as file:
            file.write(text.encode())
    return status


def _lower_calls(source: Source) -> tuple[str, int]:
    from rewritedbg.record.spirv_calls import CallsRecording

    recording = CallsRecording(source)
    tell_notes(recording.header.notes)
    text, problems = recording.assembly()
    tell_problems(problems, recording.header.sources)
    return text, 1 if problems else 0


def _lower(source: Source, split: bool, generic: bool, locations: bool) -> tuple[str, int]:
    from rewritedbg.ir.text import cases, print_module
    from rewritedbg.record.engine import Engine

    engine = Engine(source)
    printed, status = [], 0
    for span in cases(engine.input.text) if split else [engine.input.span()]:
        printed.append("")
        try:
            module = engine.input.module(span)
            engine.check_disabled(module)
            problems = engine.run(module)
        except OutOfTime:
            tell("rewritedbg: error: the run reached its time limit")
            tell_notes([f"to see where: rewritedbg why {source}"])
            return "", TIMED_OUT
        except SourceError as error:  # The other cases still get their turn.
            tell(error.render())
            status = 2
            continue
        if problems:
            tell_problems(problems, engine.input.texts)
            status = status or 1
        else:
            printed[-1] = print_module(module, generic, locations) + "\n"
    tell_notes(engine.input.notes)
    return "// -----\n".join(printed), status
