"""Each command, on real compilers and their traces."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from benchmarks.inputs import Inputs
from benchmarks.processes import Cost, cost, in_turns, installed, ours, peak_megabytes
from benchmarks.real_runs import RealRun, real_runs
from benchmarks.terminal import Terminal
from rewritedbg.trace import Step, Trace, load

RUNS = 3
_DRIFT = 500


def commands(inputs: Inputs) -> Iterator[tuple[str, ...]]:
    """Every command, on a small and a large real trace"""
    runs = real_runs(inputs)
    yield "Command", *(run.name for run in runs)
    columns = [dict(_measured(run)) for run in runs]
    yield from ((what, *(column[what] for column in columns)) for what in columns[0])


def _measured(run: RealRun) -> Iterator[tuple[str, str]]:
    trace, again, page = run.trace, run.trace.with_stem("again"), run.trace.with_suffix(".html")
    loaded = load(trace)
    yield "the trace", f"{len(loaded):,} steps, {trace.stat().st_size / 1e6:.2f} MB"
    middle = str(len(loaded) // 2)
    longest = _longest_pass(loaded)

    def command(*arguments: object, statuses: tuple[int, ...] = (0,)) -> partial[Cost]:
        return partial(ours, *map(str, arguments), statuses=statuses)

    # They take turns in this order, so each first reader meets a trace that was just recorded.
    measures = {
        "the compiler alone": partial(cost, *run.command),
        "`record`": command("record", "-o", again, "--", *run.command),
        "`why`, as the first reader": command("why", again),
        "`why`": command("why", trace),
        "the debugger's first paint, by the clock": partial(_first_paint, run),
        "`show --step`": command("show", "--step", middle, trace),
        "`show`": command("show", trace),
        "`steps`": command("steps", trace),
        "`steps --json`": command("steps", "--json", trace),
        "`stats`": command("stats", trace),
        "`history` of one op": command("history", "--of", run.op, "--limit", 1, trace),
        "`diff` with itself": command("diff", trace, trace),
        "`diff` with another recording": command("diff", trace, again, statuses=(0, 1)),
        "`repro --step`": command("repro", "--step", longest, trace, statuses=(0, 1)),
        "`export`": command("export", "-o", page, trace),
    }
    tool, without = ("--", *run.command), [f"--disable-pattern={each}" for each in run.needed]
    measures |= {
        "`repro --step`, run and checked": command("repro", "--step", longest, *tool),
        "`gdb --step`, to its prompt": command("gdb", "--step", _amid_attempts(loaded), *tool),
        "`why` of a failing run, with advice": command("why", *without, *tool, statuses=(1,)),
        "`reduce` of that run": command("reduce", *without, *tool),
    }
    for what, best in zip(measures, in_turns(RUNS, *measures.values()), strict=True):
        yield what, f"{best.seconds:.2f} s, {best.megabytes:.0f} MB"
    yield "the exported page", f"{page.stat().st_size / 1e3:.0f} KB"


def _longest_pass(trace: Trace) -> int:
    """Of those that run no other pass inside them."""
    spans = {each: Step(trace, each).span for each in trace.find("pass")}
    innermost = (each for each, later in pairwise([*spans, 0]) if later not in spans[each])
    return max(innermost, key=lambda each: len(spans[each]))


def _amid_attempts(trace: Trace) -> int:
    """Where they lie closest in the later half, since step numbers drift between recordings."""
    tried = list(trace.find("pattern", range(len(trace) // 2, len(trace))))
    reach = min(_DRIFT, len(tried) // 4)
    middles = range(reach, len(tried) - reach)
    return tried[min(middles, key=lambda each: tried[each + reach] - tried[each - reach])]


def _first_paint(run: RealRun) -> Cost:
    with Terminal(installed("rewritedbg"), run.trace) as terminal:
        return Cost(terminal.seconds_until("PATTERN"), peak_megabytes(terminal.pid))
