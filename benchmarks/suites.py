"""What is measured. Each suite yields the rows of a table, its heading first."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import commands
from benchmarks.compilers import compilers
from benchmarks.inputs import APART, MLIR_OPT, PIPELINE, PLAIN, SIZES, Inputs
from benchmarks.keys import keys
from benchmarks.processes import Cost, cost, in_turns, installed, ours, output, peak_megabytes
from benchmarks.terminal import Terminal
from benchmarks.weights import weights

Rows = Iterator[tuple[str, ...]]

XDSL_PASSES = ("convert-func-to-riscv-func", "convert-arith-to-riscv", "reconcile-unrealized-casts")
RUNS, TOOL_RUNS = 3, 9


def _xdsl_opt(file: object) -> float:
    return cost(installed("xdsl-opt"), "-p", ",".join(XDSL_PASSES), str(file)).seconds


def _seconds_until(text: str, program: str, *arguments: str | Path) -> float:
    with Terminal(installed(program), *arguments) as terminal:
        return terminal.seconds_until(text)


def _phases(system: str, file: object, *passes: str) -> list[float]:
    printed = output(sys.executable, "-m", "benchmarks.phases", system, str(file), *passes)
    return [float(each) for each in printed.split()]


def _faster(what: str, goal: float, seconds: float, baseline: float) -> tuple[str, ...]:
    ratio = baseline / seconds
    verdict = "met" if ratio >= goal else "missed"
    times = f"{seconds:.2f} s", f"{baseline:.2f} s"
    return what, *times, f"{ratio:.1f}× faster", f"{goal}× faster: {verdict}"


def _within(
    what: str, goal: float, ours: float, baseline: float, unit: str = "s"
) -> tuple[str, ...]:
    ratio = ours / baseline
    verdict = "met" if ratio <= goal else "missed"
    amounts = (f"{each:.{2 if unit == 's' else 0}f} {unit}" for each in (ours, baseline))
    return what, *amounts, f"{ratio:.2f}×", f"within {goal}×: {verdict}"


def goals(inputs: Inputs) -> Rows:
    """Against the baselines"""
    yield "What", "rewritedbg", "Baseline", "Ratio", "Goal"
    trace, plain = inputs.folder / "goal.rwtrace", inputs.file("plain", 10_000)
    generic, tiny = inputs.file("generic", 10_000), inputs.file("plain", 4)
    races = [
        (
            "read, lower and record 10k plain ops; `xdsl-opt`, untraced",
            10,
            lambda: ours("record", "-o", trace, plain, *PLAIN).seconds,
            lambda: _xdsl_opt(plain),
        ),
        (
            "read and verify 10k ops in generic form; xDSL's parser",
            5,
            lambda: _phases("rewritedbg", generic)[0],
            lambda: _phases("xdsl", generic)[0],
        ),
        (
            "`opt` on three ops; `xdsl-opt`",
            1,
            lambda: ours("opt", tiny, *PLAIN).seconds,
            lambda: _xdsl_opt(tiny),
        ),
        (
            "first paint on 10k plain ops, by the clock; `xdsl-gui`",
            5,
            lambda: _seconds_until("VALUE MAPPING", "rewritedbg", plain, *PLAIN),
            lambda: _seconds_until("func.func", "xdsl-gui", plain),
        ),
    ]
    for what, goal, *measures in races:
        yield _faster(what, goal, *in_turns(RUNS, *measures))

    small = (MLIR_OPT, inputs.file("one", 4_000), *PIPELINE)
    timed = (sys.executable, "-m", "benchmarks.tool_alone", str(trace), *map(str, small))
    both = in_turns(TOOL_RUNS, lambda: float(output(*timed)), lambda: cost(*small).seconds)
    yield _within("the tool's own process, one function of 4k ops; its plain run", 1.5, *both)


def traces(inputs: Inputs) -> Rows:
    """A trace of 100k ops"""
    yield "What", "rewritedbg", "Baseline", "Ratio", "Goal"
    trace = inputs.folder / "probed.rwtrace"
    command = (MLIR_OPT, inputs.file("many", 100_000), *PIPELINE)
    ours("record", "-o", trace, "--", *command)  # The probe is compiled once.
    middle = inputs.steps_in(trace) // 2
    alone, probed, first, again = in_turns(
        TOOL_RUNS,
        lambda: cost(*command).seconds,
        lambda: ours("record", "-o", trace, "--", *command).seconds,
        lambda: ours("show", "--step", str(middle), trace).seconds,
        lambda: ours("show", "--step", str(middle), trace).seconds,
    )
    for what, goal, taken in [
        ("record `mlir-opt` on 100k ops, whole command; its plain run", 1.5, probed),
        ("record it, open it for the first time and show a step; that run", 2, probed + first),
        ("open it again and show a step; that run", 1.5, again),
    ]:
        yield _within(what, goal, taken, alone)
    yield _within(
        "that trace's size for each op; the limit", 1, trace.stat().st_size / 1e5, 140, "B"
    )
    other = inputs.trace("many", 100_000)
    for what, arguments in [
        ("`show` of its whole module", ("show", trace)),
        ("`history` of one op", ("history", "--of", "llvm.return", "--limit", "1", trace)),
        ("`diff` with itself", ("diff", trace, trace)),
        ("`diff` with the engine's trace", ("diff", trace, other)),
    ]:
        (taken,) = in_turns(RUNS, lambda each=arguments: ours(*each, statuses=(0, 1)).seconds)
        yield _within(f"{what}; the limit", 1, taken, 3)


def phases(inputs: Inputs) -> Rows:
    """Through the Python API, on plain ops"""
    yield (
        "Ops",
        "Read",
        "Lower",
        "Lower and record",
        "xDSL: read",
        "xDSL: lower",
        "Ratio, recording",
    )
    for size in SIZES:
        file = inputs.file("plain", size)
        mine, theirs = _phases("rewritedbg", file, *PLAIN), _phases("xdsl", file, *XDSL_PASSES)
        ratio = sum(theirs) / (mine[0] + mine[2])
        yield f"{size:,}", *(f"{each:.2f} s" for each in (*mine, *theirs)), f"{ratio:.1f}× faster"


def _grown(what: str, small: Cost, large: Cost) -> tuple[str, ...]:
    time, memory = (after / before for before, after in zip(small, large, strict=True))
    return (
        what,
        f"{large.seconds:.1f} s",
        f"{large.megabytes:.0f} MB",
        f"{time:.1f}×",
        f"{memory:.1f}×",
    )


def growth(inputs: Inputs) -> Rows:
    """From 10k to 100k ops (goal: at most 12×)"""
    yield "Command and input", "Time at 100k", "Memory", "Time grew", "Memory grew"
    scratch = inputs.folder / "growth.rwtrace"
    shapes = {"many": "many functions", "one": "one function", "deep": "deep nesting"}
    for kind, shape in shapes.items():
        costs: dict[str, list[Cost]] = {}
        for size in SIZES[1:]:
            file, trace = inputs.file(kind, size), inputs.trace(kind, size)
            commands = {
                "opt": (file, *PIPELINE),
                "record": ("-o", scratch, file, *PIPELINE),
                "why": (trace,),
                "steps": (trace,),
                "show": (trace,),
                "stats": (trace,),
                "diff": (trace, trace),
            }
            for name, arguments in commands.items():
                costs.setdefault(name, []).append(ours(name, *arguments))
        yield from (_grown(f"`{name}`, {shape}", *both) for name, both in costs.items())


def sources(inputs: Inputs) -> Rows:
    """The other sources and lowerings, and ten times as much of each (goal: at most 12×)"""
    yield "Command and input", "Time", "Memory", "Time grew", "Memory grew"
    record = ("record", "-o", inputs.folder / "sources.rwtrace")
    cases = [
        ("`record`, {:,} SPIR-V kernel pairs", record, "spirv", 50, ".mlir", ()),
        ("`record`, FIR of {:,} procedures", record, "fir", 20, ".fir", ()),
        ("`record`, {:,} LLVM IR functions", record, "llvm_ir", 500, ".ll", ()),
        ("`steps`, action log of {:,} ops", ("steps",), "action_log", 5_000, ".log", ()),
        ("`steps`, {:,} debug logs", ("steps",), "debug_log", 200, ".log", ()),
        ("`why` with advice, {:,} ops", ("why",), "failing", 2_000, ".mlir", PIPELINE),
        ("`reduce`, {:,} ops", ("reduce",), "failing", 2_000, ".mlir", PIPELINE),
    ]
    for what, command, kind, size, suffix, passes in cases:
        status = (1,) if command[0] == "why" else (0,)
        files = (inputs.file(kind, each, suffix) for each in (size, size * 10))
        yield _grown(
            what.format(size * 10), *(ours(*command, f, *passes, statuses=status) for f in files)
        )
    tool = (*record, "--", MLIR_OPT)
    recorded = (ours(*tool, inputs.file("many", size), *PIPELINE) for size in SIZES[1:])
    yield _grown(f"`record -- mlir-opt`, {SIZES[-1]:,} ops", *recorded)


def million(inputs: Inputs) -> Rows:
    """A million ops, of which the last fails (goal once indexed: 1 s and 250 MB; `why`, 2 s)"""
    yield "Command", "Time", "Memory"
    file, trace = inputs.file("failing", 1_000_000), inputs.folder / "million.rwtrace"

    def row(what: str, taken: Cost) -> tuple[str, ...]:
        return what, f"{taken.seconds:.1f} s", f"{taken.megabytes:.0f} MB"

    yield row("`record -- mlir-opt`", ours("record", "-o", trace, "--", MLIR_OPT, file, *APART))
    yield row("`show --step`, as the first reader", ours("show", "--step", "3000000", trace))
    steps = inputs.steps_in(trace)
    yield row(f"`show --step`, of {steps:,}", ours("show", "--step", str(steps // 2), trace))
    with Terminal(installed("rewritedbg"), trace) as terminal:
        painted = terminal.seconds_until("VALUE MAPPING")
        yield row("first paint, by the clock", Cost(painted, peak_megabytes(terminal.pid)))
    yield row("`why`", ours("why", trace, statuses=(1,)))
    yield row("`stats`", ours("stats", trace))
    yield row("`diff` with itself", ours("diff", trace, trace))


_IN_ORDER = goals, traces, phases, commands, keys, growth, sources, weights, compilers, million
SUITES = {each.__name__: each for each in _IN_ORDER}
