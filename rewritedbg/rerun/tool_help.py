"""What an opt tool says of itself in `--help`: the passes and pipelines that it has."""

from __future__ import annotations

import re
from typing import NamedTuple

from rewritedbg.rerun.tool_runs import ToolRerun

_SECONDS = 10
_HEADING = re.compile(r"( *)(Passes|Pass Pipelines):")
# A name that fills its column runs into the dash before its summary.
_ENTRY = re.compile(r"( *)--?(\w[\w-]*?)((?:=| <)\S*)? *- +(.*)")
_OPTION = re.compile(r"(?m)^  --?([\w-]+)(=<)?")


class ListedPass(NamedTuple):
    name: str
    summary: str
    switches: dict[str, str]
    """The options that take no value, each with its summary."""
    is_pipeline: bool


def help_of(run: ToolRerun, hidden: bool = False) -> str:
    """The tool is given no other argument, so it loads no plugin."""
    asking = (run.source.tool[0], "--help-hidden" if hidden else "--help")
    bare = run.changed(
        tool=asking, file="", text=None, data=b"", disabled=(), case=None, time_limit=_SECONDS
    )
    return bare.output().printed.decode(errors="replace")


def listed_options(help: str) -> dict[str, bool]:
    """Those that are no pass and belong to none, each with whether it takes a value."""
    return {name: bool(value) for name, value in _OPTION.findall(help)}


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
