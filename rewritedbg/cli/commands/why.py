"""`rewritedbg why`."""

import json
import sys

import click
import msgspec

from rewritedbg.cli.output import progress_shown, result, tell
from rewritedbg.cli.sources import recorded, source_command
from rewritedbg.record.source import Source


@source_command("why")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@click.option("--no-advice", is_flag=True, help="Do not rerun to find a pipeline that works.")
@click.option("--no-rerun", is_flag=True, help="Run nothing again: no advice, and no gdb.")
def command(source: Source, as_json: bool, no_advice: bool, no_rerun: bool) -> int:
    """Explain the root cause of each failure.

    Exits 1 with a finding, 0 with none, and 2 if the trace is too poor to tell.

    \b
    rewritedbg why kernel.mlir --convert-to-llvm --reconcile-unrealized-casts
    rewritedbg why -- mlir-opt kernel.mlir --convert-gpu-to-spirv
    rewritedbg why --time-limit 10 -- mlir-opt kernel.mlir --canonicalize
    """
    from rewritedbg.report.why import all_clear, doubt, findings
    from rewritedbg.report.why.text import finding_lines

    recording, trace = recorded(source)
    found = findings(trace)
    unsure = None if found else doubt(trace)
    if found and source.tool and not no_rerun:
        from rewritedbg.rerun.debugger.declines import with_returns
        from rewritedbg.rerun.first_run import FirstRun

        with progress_shown() as progress:
            found = with_returns(FirstRun(source, recording, trace), found, progress)
    if found and not as_json:
        result("\n\n".join("\n".join(finding_lines(each)) for each in found))
        sys.stdout.flush()  # Reruns take time, and the findings need not wait for them.
    advice = None
    if found and not (no_advice or no_rerun) and found[0].kind != "hang":
        from rewritedbg.rerun.advice import advise
        from rewritedbg.rerun.first_run import FirstRun

        advice = advise(FirstRun(source, recording, trace), found)
    if as_json:
        answer = {"findings": found, "advice": advice, "doubt": unsure}
        result(json.dumps(msgspec.to_builtins(answer), indent=2))
    elif advice:
        result("\n".join(["", *advice.lines()]))
    elif not (found or unsure):
        result(all_clear(trace))
    if unsure:
        tell(f"rewritedbg: error: cannot tell: {unsure}")
    return 1 if found else 2 if unsure else 0
