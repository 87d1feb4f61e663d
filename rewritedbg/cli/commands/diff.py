"""`rewritedbg diff`."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

import click
import msgspec

from rewritedbg.cli.output import progress_shown, result
from rewritedbg.cli.sources import files_and_flags, source_options, trace_of
from rewritedbg.errors import UserError
from rewritedbg.record.kinds import Kind, identify
from rewritedbg.record.source import Source

_USAGE = (
    "diff needs two runs: A B, or A -- TOOL ARG…, or one SOURCE and --disable-pattern NAME; "
    "A and B are traces, logs or input files"
)


@click.command("diff", context_settings={"ignore_unknown_options": True})
@source_options
@click.option("--json", "as_json", is_flag=True, help="Print the comparison as JSON.")
@click.pass_context
def command(
    context: click.Context, /, words: tuple[str, ...], as_json: bool, **options: Any
) -> int:
    """Find the first decision at which two runs part. Exits 1 if they do.

    Passes and --patterns apply to the sides that the engine runs; --disable-pattern applies to the
    second side alone.

    \b
    rewritedbg diff old.rwtrace new.rwtrace
    rewritedbg diff kernel.mlir --convert-to-llvm --disable-pattern LoadLowering
    rewritedbg diff kernel.mlir --convert-to-llvm -- mlir-opt kernel.mlir --convert-to-llvm
    """
    from rewritedbg.report.diff import compare
    from rewritedbg.report.diff.text import comparison_lines

    sources = _sides(*files_and_flags(words, context), context.obj, Source(**options))
    a, b = (trace_of(each, in_part=False) for each in sources)
    with progress_shown() as progress:
        comparison = compare(a, b, progress)
    if as_json:
        result(json.dumps(msgspec.to_builtins(comparison), indent=2))
    else:
        result("\n".join(comparison_lines(comparison, [str(each) for each in sources])))
    return 0 if comparison.same else 1


def _sides(
    files: list[str], flags: tuple[str, ...], tool: tuple[str, ...] | None, given: Source
) -> list[Source]:
    if files.count("-") > 1:
        raise UserError("standard input can be only one of the two runs")
    found = list(map(identify, [*map(Source, files), *([Source(tool=tool)] if tool else [])]))
    found *= 2 if len(found) == 1 and given.disabled else 1
    if len(found) != 2:
        raise UserError(_USAGE)
    sides = [each.source for each in found]
    by_engine = [each.kind in (Kind.ENGINE_INPUT, Kind.LLVM_IR) for each in found]
    for_engine = {"flags": flags} | {k: getattr(given, k) for k in ("patterns", "case", "reader")}
    for_tool = {"only_pass": given.only_pass, "only_function": given.only_function}
    # An option that fits neither side goes to both, to be refused there.
    for at, each in enumerate(sides):
        is_trace = found[at].kind is Kind.TRACE
        own: dict[str, Any] = {"keep_constants": given.keep_constants and not is_trace}
        own |= for_engine if by_engine[at] or not any(by_engine) else {}
        if not found[at].kind.is_saved or all(side.kind.is_saved for side in found):
            own["time_limit"] = given.time_limit
        own |= for_tool if each.tool or not tool else {}
        sides[at] = replace(each, **own)
    return [sides[0], replace(sides[1], disabled=given.disabled)]
