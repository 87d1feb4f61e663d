"""Findings for a run that succeeded: what it left behind, the likeliest cause first."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, filterfalse

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Finding
from rewritedbg.report.why.known import LLVM, dialect_of, is_module, translates
from rewritedbg.report.why.leftover_casts import LeftoverCasts
from rewritedbg.report.why.remains import Remains
from rewritedbg.report.why.stuck import group_stuck_ops
from rewritedbg.report.why.wording import pass_label


def leftovers(facts: Facts) -> list[Finding]:
    remains = Remains(facts)
    group_stuck_ops(facts, remains.groups)
    if remains.reconciles and facts.end.root:
        LeftoverCasts(remains).group()
    for ops in _untranslatable_by_module(facts):
        for op in _given_up_on(remains, ops):
            group, is_new = remains.group_unconverted("leftover-op", op)
            if is_new:
                group.explanation.sentences.insert(
                    0,
                    f"{facts.title(op)} was never lowered, and is left among LLVM ops, where "
                    "mlir-translate does not accept it",
                )
    return remains.groups.findings()


def untranslatable_ops(facts: Facts) -> list[int]:
    """Those that have no translation, in modules where passes made LLVM ops. Casts do not count."""
    return [op for ops in _untranslatable_by_module(facts) for op in ops]


def _given_up_on(remains: Remains, ops: list[int]) -> list[int]:
    """Those of a module's ops that the pipeline is done with, and has not left for later passes."""
    facts = remains.facts
    if remains.reconciles and not any(r.first > remains.reconciles[-1] for r in facts.conversions):
        return list(filter(remains.was_reconciled, ops))
    functions = [_llvm_holder(facts, op) for op in ops]
    if not all(functions):
        return []
    last = max(facts.lowerers, key=lambda each: each.last, default=None)
    # A last pass that takes functions and other dialects at once is there to finish the job.
    is_closing = last and len(last.dialects) > 1 and any(
        last.first.number <= facts.birth(each) <= last.last for each in functions
    )  # fmt: skip
    return ops if is_closing or all(_has_had_its_pass(facts, op) for op in ops) else []


def _has_had_its_pass(facts: Facts, op: int) -> bool:
    """Whether a conversion of the op's own dialect met it, and did not call it legal."""
    dialect = dialect_of(facts.survivors[op])
    own = {each.label for each in facts.lowerers if dialect in each.dialects}
    turns = facts.steps_on(op, "verdict")
    return any(not each.legalized and pass_label(each) in own for each in turns)


def _llvm_holder(facts: Facts, op: int) -> int:
    return next((each for each in facts.end.ancestors(op) if _is_new_llvm(facts, each)), 0)


def _is_new_llvm(facts: Facts, op: int) -> bool:
    return dialect_of(facts.trace.op_name(op)) == LLVM and bool(facts.birth(op))


def _untranslatable_by_module(facts: Facts) -> Iterator[list[int]]:
    at = facts.end
    kinds = facts.survivors.counts() if at.root else {}
    odd = [name for name in kinds if not translates(name) and name != CAST]
    if not odd or LLVM not in map(dialect_of, kinds):
        return
    modules = list(_modules(facts, at.root))
    module_of = {op: number for number, tops in enumerate(modules) for op in tops}
    found: list[list[int]] = [[] for _ in modules]
    for op in facts.survivors.named(odd):
        if top := next(filter(module_of.__contains__, chain([op], at.ancestors(op))), 0):
            found[module_of[top]].append(op)
    for tops, ops in zip(modules, found, strict=True):
        if ops and any(_is_new_llvm(facts, op) for top in tops for op in at.walk(top)):
            yield ops


def _modules(facts: Facts, module: int) -> Iterator[list[int]]:
    """The outermost ops of a module, and those of each inner one apart."""
    at = facts.end
    nodes = (node for region in at.regions(module) for node in at.contents(region))
    own: list[int] = []
    for op in filterfalse(at.is_block, nodes):
        if is_module(facts.trace.op_name(op)):
            yield from _modules(facts, op)
        else:
            own.append(op)
    yield own
