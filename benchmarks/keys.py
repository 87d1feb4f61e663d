"""The debugger's keys, typed into a real pseudo-terminal."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import SIZES, Inputs
from benchmarks.processes import installed
from benchmarks.real_runs import real_runs
from benchmarks.terminal import Terminal

ENTER, ESCAPE, UP, DOWN = "\r", "\x1b", "\x1b[A", "\x1b[B"
_MOVING, _LOOKING, _ARRANGING = "}o{][", "dd|nn|dDDvv##xxff", "SS\\nn\\+)-(+="
_PIPELINE = ["l", DOWN, DOWN, UP, ESCAPE]
OTHER_KEYS = [*_MOVING, *_LOOKING, *_ARRANGING, *_PIPELINE]
OTHER_KEYS += "".join(dialog + ESCAPE for dialog in "wtiab?")


def keys(inputs: Inputs) -> Iterator[tuple[str, ...]]:
    """Keys, in CPU milliseconds until all panes are drawn (goal: 16 for a step, 50 for others)"""
    yield (
        "Input",
        "Step: median",
        "Step: 95th percentile",
        "Slowest jump",
        "Search",
        "Slowest other key",
        "Following a function, in all",
    )
    for kind, size in [*(("many", size) for size in SIZES), ("one", SIZES[-1])]:
        functions = "one function" if kind == "one" else "many functions"
        yield f"{size:,} ops, {functions}", *_figures(inputs, inputs.trace(kind, size), "fptosi")
    for run in real_runs(inputs):
        yield run.name, *_figures(inputs, run.trace, run.op)


def _figures(inputs: Inputs, trace: Path, sought: str) -> list[str]:
    count = inputs.steps_in(trace)
    with Terminal(installed("rewritedbg"), trace) as terminal:
        terminal.seconds_until("PATTERN")
        steps, jumps = [], [terminal.press(key) for key in "><"]
        for fraction in (0.1, 0.9, 0.5):
            for key in f"g{int(count * fraction)}":
                terminal.press(key)
            jumps.append(terminal.press(ENTER))
            steps += [terminal.press(key) for key in "s" * 20 + "p" * 10 + "n" * 5 + "N" * 5]
        slowest, its_key = max((terminal.press(key), key) for key in OTHER_KEYS)
        following = terminal.press("F")
        terminal.press("F")
        search = max(terminal.press(key) for key in f"/{sought}{ENTER}")
    figures = statistics.median(steps), statistics.quantiles(steps, n=20)[-1], max(jumps), search
    shown = {ESCAPE: "Esc", UP: "↑", DOWN: "↓", "|": "\\|"}.get(its_key, its_key)
    return [*(f"{each:.0f}" for each in figures), f"{slowest:.0f} (`{shown}`)", f"{following:.0f}"]
