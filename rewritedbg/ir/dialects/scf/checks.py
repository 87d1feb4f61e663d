"""Whether the regions of scf's ops agree with their operands and results."""

from collections import Counter
from collections.abc import Iterable

from rewritedbg.ir.bodies import body_fault, mismatch
from rewritedbg.ir.dialects.scf.parts import FORALL_BOUNDS, switch_cases
from rewritedbg.ir.graph import Op, Region
from rewritedbg.ir.mixed import known_integer
from rewritedbg.ir.registry import groups
from rewritedbg.ir.types import I1, INDEX
from rewritedbg.text import counted

YIELD = "scf.yield"


def _first(faults: Iterable[str | None]) -> str | None:
    return next(filter(None, faults), None)


def _branch_fault(op: Op, region: Region, name: str) -> str | None:
    return body_fault(region, name, (), YIELD, op.result_types)


def for_loop(op: Op) -> str | None:
    counter, _, _, *carried = op.operand_types
    return mismatch("its results", op.result_types, carried) or body_fault(
        op.regions[0], "body", (counter, *carried), YIELD, carried
    )


def conditional(op: Op) -> str | None:
    then, otherwise = op.regions
    if op.results and not otherwise.first:
        return "has results, so it needs an else region"
    return _branch_fault(op, then, "then region") or (
        _branch_fault(op, otherwise, "else region") if otherwise.first else None
    )


def while_loop(op: Op) -> str | None:
    before, after = op.regions
    inputs, results = op.operand_types, op.result_types
    return body_fault(
        before, "before region", inputs, "scf.condition", (I1, *results)
    ) or body_fault(after, "after region", results, YIELD, inputs)


def execute_region(op: Op) -> str | None:
    (region,) = op.regions
    if region.first is None:
        return "needs a block in its region"
    exits = (block.terminator for block in region if block.terminator.name == YIELD)
    return mismatch("the arguments of its region", region.first.argument_types, ()) or _first(
        mismatch(f"each '{YIELD}'", each.operand_types, op.result_types) for each in exits
    )


def parallel_loop(op: Op) -> str | None:
    lower, upper, steps, initial = groups(op, op.operands).values()
    if not len(lower) == len(upper) == len(steps) > 0:
        return "needs as many lower bounds, upper bounds and steps, and at least one of each"
    if any(step is not None and step <= 0 for step in map(known_integer, steps)):
        return "has a constant step that is not positive"
    return mismatch("its results", op.result_types, [each.type for each in initial]) or body_fault(
        op.regions[0], "body", [INDEX] * len(steps), "scf.reduce", op.result_types
    )


def reduction(op: Op) -> str | None:
    if len(op.regions) != len(op.operands):
        return (
            f"has {counted(len(op.operands), 'operand')}, but {counted(len(op.regions), 'region')}"
        )
    return _first(
        body_fault(region, f"region #{n}", (type, type), "scf.reduce.return", (type,))
        for n, (region, type) in enumerate(zip(op.regions, op.operand_types, strict=True))
    )


def forall_loop(op: Op) -> str | None:
    rank, shared = len(FORALL_BOUNDS[1].numbers(op)), groups(op, op.operand_types)["outputs"]
    return (
        _first(each.fault(op, rank) for each in FORALL_BOUNDS)
        or mismatch("its results", op.result_types, shared)
        or body_fault(op.regions[0], "body", (*[INDEX] * rank, *shared), "scf.forall.in_parallel")
    )


def index_switch(op: Op) -> str | None:
    cases = switch_cases(op)
    if len(cases) != len(op.regions) - 1:
        return f"has {counted(len(cases), 'case')}, but regions for {len(op.regions) - 1}"
    for number, count in Counter(cases).items():
        if count > 1:
            return f"has case {number} more than once"
    names = ("default region", *(f"case {number}" for number in cases))
    return _first(_branch_fault(op, *each) for each in zip(op.regions, names, strict=True))
