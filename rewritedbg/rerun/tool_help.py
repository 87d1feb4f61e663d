"""What an opt tool says of itself in `--help`: the passes and pipelines that it has."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from rewritedbg.record.process import Command
from rewritedbg.rerun.tool_runs import ToolRerun

_SECONDS = 10
_HEADING = re.compile(r"( *)(Passes|Pass Pipelines):")
# A name that fills its column runs into the dash before its summary.
_ENTRY = re.compile(r"( *)--?(\w[\w-]*?)((?:=| <)\S*)? *- +(.*)")


class ListedPass(NamedTuple):
    name: str
    summary: str
    switches: dict[str, str]
    """The options that take no value, each with its summary."""
    is_pipeline: bool


def help_of(run: ToolRerun, hidden: bool = False) -> str:
    """The tool is given no other argument, so it loads no plugin."""
    asking = (run.source.tool[0], "--help-hidden" if hidden else "--help")
    with run.changed(tool=asking, file="", text=None).prepared() as (source, _):
        assert source.scratch
        output = source.scratch / "help"
        command = replace(Command.of(source), input=b"", stdout=output, time_limit=_SECONDS)
        ended = command.run(command.environment(), lambda: None, pass_through=False)
        if ended.cancelled and not ended.cancelled.timed_out:
            raise KeyboardInterrupt
        return output.read_text(errors="replace")


def listed_passes(help: str) -> dict[str, ListedPass]:
    """Empty for a tool that takes no passes as flags."""
    found: dict[str, ListedPass] = {}
    heading = latest = None
    for line in help.splitlines():
        if begins := _HEADING.fullmatch(line):
            heading, latest = begins, None
        elif heading and (entry := _ENTRY.fullmatch(line)):
            depth = len(entry[1]) - len(heading[1])
            if depth <= 0:
                heading = None
            elif depth == 2:
                is_pipeline = heading[2] != "Passes"
                latest = found[entry[2]] = ListedPass(entry[2], entry[4], {}, is_pipeline)
            elif latest and not entry[3]:
                latest.switches[entry[2]] = entry[4]
    return found
