"""The aspects of an op, and of what is around it, that a verifier's complaint may be about."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.misuse.dominance import dominates
from rewritedbg.report.why.producers import fed_by
from rewritedbg.report.why.symbols import ever_called, is_called, references_of
from rewritedbg.report.why.wording import brief, type_list
from rewritedbg.text import counted
from rewritedbg.trace import Snapshot
from rewritedbg.trace.diagnostics import Complaint

NONE = "none"


class Aspect(NamedTuple):
    name: str
    """Such as `the type of operand #1`, where `{}` stands for the op."""
    state: str
    nodes: tuple[int, ...]
    """Those whose edits change it."""
    deed: str = ""
    """How to say that it came to be so, where its name and its states would not do."""


class Aspects:
    def __init__(self, facts: Facts, complaint: Complaint) -> None:
        self._facts, self._trace, self._complaint = facts, facts.trace, complaint
        self._ever_called = cache(partial(ever_called, facts))

    def at_issue(self, op: int, at: Snapshot, with_body: bool = True) -> Iterator[Aspect]:
        about, which, words = self._complaint
        if about == "dominance":
            yield from self._order(op, at)
        elif about == "blocks":
            yield Aspect("the number of blocks in {}", str(at.block_count(op)), ())
        elif about == "terminator":
            yield from self._ends(op, at)
        elif about in ("agreement", "values"):
            yield from self._types(op, at)
        elif about in ("operand", "result"):
            yield from (e for e in self._types(op, at) if f"{about} #{which} " in e.name)
        elif about == "sources":
            values = fed_by(op, at)
            nodes = op, *map(self._trace.owner, values)
            yield Aspect("the sources of {}", str(values), nodes, "gave {} other operands")
            yield self._around(op, at)
        elif about == "arity":
            state = at.op(op)
            yield Aspect("the number of operands of {}", str(len(state.operands)), (op,))
            yield Aspect("the number of results of {}", str(len(state.results)), (op,))
            others = [*self._symbols(op, at)] or [self._around(op, at)]
            yield from (each._replace(state=_arity(each.state)) for each in others)
        elif about == "attribute":
            yield self._entry(op, which, at)
            yield from self._symbols(op, at)
        else:
            state = at.op(op)
            names = state.properties if about == "types" else self._facts.entries(op, at)
            # One with a dialect's prefix is not the op's own, and may be no more than a cache.
            names = {name: text for name, text in names.items() if "." not in name or name in words}
            yield from self._types(op, at)
            yield from (self._entry(op, name, at) for name in names)
            yield from self._symbols(op, at)
            yield from self._blocks(op, at) if with_body else ()
            if about == "parent" or self._is_last(op, at):
                yield self._around(op, at)

    def others(self, op: int, at: Snapshot) -> Iterator[Aspect]:
        """For a complaint that none of those explains."""
        for position, value in enumerate(at.operands(op)):
            owner = self._trace.owner(value)
            source = self._facts.line(owner, at) if not at.is_block(owner) else "a block argument"
            yield Aspect(f"the source of operand #{position} of {{}}", source, (op, owner))
        yield Aspect("the op around {}", self._trace.op_name(at.parent(op)), (op,))
        if at.regions(op):
            inner = [e for e in at.walk(op) if not (self._trace.is_cast(e) or at.replaced_at(e))]
            newest = max(inner[1:], default=0)
            deed = f"left {self._trace.op_name(newest) or 'nothing'} inside {{}}"
            yield Aspect("what {} holds", f"{len(inner)} {newest}", (newest,), deed)

    def _types(self, op: int, at: Snapshot) -> Iterator[Aspect]:
        state = at.op(op)
        yield Aspect("the number of operands of {}", str(len(state.operands)), (op,))
        for noun, values in (("operand", state.operands), ("result", state.results)):
            for position, value in enumerate(values):
                nodes = op, self._trace.owner(value)
                yield Aspect(f"the type of {noun} #{position} of {{}}", at.type_of(value), nodes)

    def _entry(self, op: int, name: str, at: Snapshot) -> Aspect:
        return Aspect(f"'{name}' of {{}}", self._facts.entries(op, at).get(name, NONE), (op,))

    def _around(self, op: int, at: Snapshot) -> Aspect:
        parent = at.parent(op)
        return Aspect("the op around {}", self._outline(parent, at), (parent,))

    def _outline(self, op: int, at: Snapshot) -> str:
        """An op's name and the types that others must agree with."""
        entries, types = self._facts.entries(op, at) if op else {}, ""
        if op and (results := at.op(op).result_types):
            types = type_list(results)
        types = entries.get("function_type") or entries.get("type") or types
        return self._trace.op_name(op) + f" of type {brief(types)}" * bool(types)

    def _symbols(self, op: int, at: Snapshot) -> Iterator[Aspect]:
        for name in references_of(self._facts, op, at):
            every = self._ever_called(name)
            found = [each for each in every if is_called(self._facts, each, name, at)]
            state = self._outline(found[-1], at) if found else NONE
            deed = f"took away the symbol @{name}, which {{}} names" * (not found)
            yield Aspect(f"the symbol @{name}, which {{}} names,", state, (*every,), deed)

    def _blocks(self, op: int, at: Snapshot) -> Iterator[Aspect]:
        def arguments(block: int) -> str:
            return type_list(list(map(at.type_of, at.arguments(block))))

        for position, block in enumerate(at.state(op).successors):
            name = f"the argument types of successor #{position} of {{}}"
            yield Aspect(name, arguments(block), (op, block))
        for position, region in enumerate(at.regions(op)):
            entry, last = at.next(region), at.previous(region)
            name = f"region #{position} of {{}}"
            yield Aspect(f"the argument types of {name}", arguments(entry) if entry else NONE, ())
            if last and not at.is_block(last):
                given = type_list(list(map(at.type_of, at.operands(last))))
                yield Aspect(f"the types that end {name}", given, (last,))

    def _order(self, op: int, at: Snapshot) -> Iterator[Aspect]:
        which = self._complaint.which
        for position, value in enumerate(at.operands(op)):
            if which in ("", str(position)):
                which_one = f"operand #{position} of {{}}"
                state, nodes = str(dominates(value, op, at)), (op, self._trace.owner(value))
                deed = f"left {which_one} defined where it does not dominate that use"
                yield Aspect(which_one, state, nodes, deed)

    def _ends(self, op: int, at: Snapshot) -> Iterator[Aspect]:
        following = self._following(op, at)
        name = self._trace.op_name(following)
        deed = f"put {name} after {{}}" if name else "left {} at the end of its block"
        yield Aspect("what follows {}", name, (following,), deed)
        ends = (node for region in at.regions(op) for node in at.contents(region))
        last = [node for node in ends if not at.is_doomed(node) and self._is_last(node, at)]
        names = ", ".join(self._trace.op_name(each) or NONE for each in last)
        yield Aspect("the last ops of the blocks of {}", names or NONE, (*last,))

    def _is_last(self, node: int, at: Snapshot) -> bool:
        return not self._following(node, at)

    def _following(self, node: int, at: Snapshot) -> int:
        """The next op of a block that is to stay; 0 if there is none."""
        while (node := at.next(node)) and not at.is_block(node):
            if not at.replaced_at(node):
                return node
        return 0


def _arity(outline: str) -> str:
    """How many values a function's type takes and gives, in any dialect's spelling."""
    flat = re.sub(r"^.*? of type (?:![\w.]+<(.*)>$)?", r"\1", outline).replace("->", "→")
    while (flatter := re.sub(r"<[^<>]*>", "", flat)) != flat:
        flat = flatter
    before, inputs, after = re.split(r"[()]", f"{flat}()", maxsplit=2)
    results = (before + after).replace("void", "")
    takes, gives = (len(re.findall(r"\w[^,]*", each)) for each in (inputs, results))
    return f"{counted(takes, 'argument')} and {counted(gives, 'result')}"
