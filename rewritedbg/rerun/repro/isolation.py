"""The IR before a pass, and the pass with its options and its nesting."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rewritedbg.ir import Module, Op
from rewritedbg.ir.text import print_module
from rewritedbg.report.ir_text import module_of
from rewritedbg.rerun.repro.pipelines import Pipeline, Placed, nesting
from rewritedbg.rerun.repro.symbols import names_used_by, own_name
from rewritedbg.trace import Snapshot, Step


class Isolated(NamedTuple):
    text: str
    """In generic form, with locations."""
    passes: Pipeline
    """The one; none for the translation to LLVM IR, which follows the last pass."""
    names: frozenset[str]
    """Of the passes and the ops, which hint at the tool that knows them."""
    remark: str = ""
    module: Module | None = None
    """What `text` was printed from."""


def isolations(step: Step) -> Iterator[Isolated]:
    """The whole module; and then, if that differs, without the other ops that the pass would meet.

    When a nested pass ran, its earlier siblings were through with it and later ones not yet ready.
    """
    before, path = Snapshot(step.trace, step.number - 1), nesting(step)
    module, passes = module_of(before, path[-1]), (Placed.of(step),)
    anchors = _counterparts(before, path, module)
    names = frozenset({passes[0].name, *names_in(module)})
    subject = f"{anchors[0].name} @{own_name(anchors[0])}".removesuffix(" @")
    peers = _peers(anchors)
    remark = f"The pass was at {subject}, and the command runs it on each such op." * bool(peers)
    yield Isolated(_text(module), passes, names, remark, module)
    module = module_of(before, path[-1]) if peers else module
    if peers and _erase_unneeded(module.op, _peers(_counterparts(before, path, module))):
        remark = f"The pass was at {subject}. Other such ops, which it does not use, are left out."
        yield Isolated(_text(module), passes, names, remark, module)


def after_all(last: Snapshot) -> Isolated:
    module = module_of(last)
    return Isolated(_text(module), (), frozenset(names_in(module)), module=module)


def _text(module: Module) -> str:
    return print_module(module, generic=True, locations=True)


def names_in(module: Module) -> set[str]:
    return {*module.op.attributes, *(each.name for each in module.op.walk())}


def _counterparts(before: Snapshot, path: list[int], module: Module) -> list[Op]:
    ops = dict(zip(before.walk(path[-1]), module.op.walk(), strict=True))
    return [ops[each] for each in path]


def _peers(anchors: list[Op]) -> list[Op]:
    """The other ops that the same nesting leads to."""
    pairs = ((op, each) for op, parent in pairwise(anchors) for each in parent.children())
    return [each for op, each in pairs if each.name == op.name and each is not op]


def _erase_unneeded(root: Op, peers: list[Op]) -> bool:
    """Whether any went."""
    spare = {each for each in peers if not any(result.users for result in each.results)}
    by_name: dict[str, list[Op]] = {}
    for each in spare:
        by_name.setdefault(own_name(each), []).append(each)
    pending = [root]
    while pending:
        op = pending.pop()
        for name in names_used_by(op):
            needed = by_name.pop(name, [])
            spare.difference_update(needed)
            pending += needed
        pending += (each for each in op.children() if each not in spare)
    for each in spare:
        each.erase()
    return bool(spare)
