"""`rewritedbg show`."""

import json

import click

from rewritedbg.cli.output import result
from rewritedbg.cli.sources import source_command, trace_of
from rewritedbg.errors import UserError
from rewritedbg.record.source import Source
from rewritedbg.trace import Snapshot


@source_command("show")
@click.option("--step", default="end", metavar="N|end", help="0 is the input; end by default.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--generic", is_flag=True, help="Print only the whole module, in generic form.")
@click.option("--spell-out", is_flag=True, help="Give long types and attributes no aliases.")
def command(source: Source, step: str, as_json: bool, generic: bool, spell_out: bool) -> int:
    """Print the IR, pattern, value mapping and casts at a step.

    \b
    rewritedbg show --step 12 kernel.mlir --convert-to-llvm
    rewritedbg show --step end --generic run.rwtrace
    """
    from rewritedbg.report.ir_text import module_text
    from rewritedbg.views.outline import step_numbered

    trace = trace_of(source)
    number = step_numbered(trace, step)
    snapshot = Snapshot(trace, number)
    if generic and (not snapshot.root or "ir" in trace.header.missing):
        how = trace.header.missing.get("ir", "It ends before the module was recorded.")
        raise UserError(f"this trace does not hold the whole module. {how}")
    if generic and not as_json:
        result(module_text(snapshot))
        return 0
    from rewritedbg.report.show import Shown

    shown = Shown(trace, number, whole=generic or step == "end")
    if as_json:
        result(json.dumps(shown.json() | ({"ir": module_text(snapshot)} if generic else {})))
    else:
        result(shown.text(spell_out))
    return 0
