"""A run that failed, as the search for a cure sees it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from rewritedbg.report.why import Finding
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.known import dialect_of
from rewritedbg.report.why.wording import pass_name
from rewritedbg.rerun.advice.known_passes import is_llvms
from rewritedbg.rerun.pass_list import PassList
from rewritedbg.rerun.tool_help import ListedPass
from rewritedbg.trace import Snapshot, Step, Trace


@dataclass(frozen=True)
class Ailment:
    trace: Trace
    finding: Finding
    passes: PassList
    listed: Mapping[str, ListedPass]
    """What the tool has without plugins; empty if it does not say."""

    @cached_property
    def ran(self) -> dict[str, Step]:
        return passes_run(self.trace)

    @property
    def at_fault(self) -> list[str]:
        """The pass that should have dealt with the op, if there is one."""
        return [] if self.finding.cause.what == "no-pass" else self.finding.passes[:1]

    @cached_property
    def type_kinds(self) -> list[str]:
        """Those of the op's operands and results, such as `tensor`."""
        facts = Facts(self.trace)
        op = facts.end.op(ops[0]) if (ops := facts.survivors.named([self.finding.op])) else None
        types = (*op.result_types, *map(facts.end.type_of, filter(None, op.operands))) if op else ()
        return list(dict.fromkeys(each.partition("<")[0] for each in types))

    @cached_property
    def is_others_job(self) -> bool:
        """Whether the pass at fault is none of LLVM's, and has patterns for the op's dialect."""
        own = (e for e in Facts(self.trace).lowerers if pass_name(e.first) in self.at_fault)
        dialect = dialect_of(self.finding.op)
        return any(dialect in e.dialects and not is_llvms(pass_name(e.first)) for e in own)

    def is_stock(self, name: str) -> bool:
        """Whether a pass comes with the tool or the engine."""
        return name in self.listed or is_llvms(name)

    @cached_property
    def places(self) -> list[tuple[int, str]]:
        """Each item of the command that runs passes, with the name of the first."""
        pipelines = (name for name, each in self.listed.items() if each.is_pipeline)
        named = {at: name for name in reversed([*self.ran, *pipelines]) for at in self._at(name)}
        return sorted(named.items())

    def holding(self, name: str) -> list[tuple[int, str]]:
        """The items that are a pass; failing those, the pipelines, in one of which it ran."""
        if positions := self._at(name):
            return [(position, name) for position in positions]
        return [each for each in self.places if each[1] not in self.ran]

    def _at(self, name: str) -> list[int]:
        return self.passes.positions(name)

    @cached_property
    def anchors(self) -> dict[int, list[str]]:
        """For each place, what a textual pipeline must nest it in, for it to run where it did."""
        spelled = self.passes.around is not None
        runs = ((at, None if spelled else self.ran.get(name)) for at, name in self.places)
        return {at: self._names(self.nesting(run)) if run else [] for at, run in runs}

    @cached_property
    def function(self) -> list[str]:
        """The ops that lead from the module to the innermost symbol around the finding's op."""
        facts, path = Facts(self.trace), self.nesting(Step(self.trace, self.finding.step))
        while path and "sym_name" not in facts.entries(path[-1]):
            path.pop()
        return self._names(path)

    def _names(self, ops: list[int]) -> list[str]:
        return list(map(self.trace.op_name, ops))

    def nesting(self, step: Step) -> list[int]:
        """A step's op and those around it, outermost first, without the module.

        It is as when the op was made, since a conversion changes a function before its body.
        """
        at = Snapshot(self.trace, self.trace.birth(step.op))
        return [step.op, *at.ancestors(step.op)][-2::-1] if step.op else []


def passes_run(trace: Trace) -> dict[str, Step]:
    """By name, the first step of each."""
    found: dict[str, Step] = {}
    for step in (Step(trace, each) for each in Facts(trace).passes):
        found.setdefault(pass_name(step), step)
    return found
