"""What `show` prints."""

from __future__ import annotations

from itertools import chain
from typing import Any

from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.attempt import candidates, driver_of, work_of
from rewritedbg.views.lines import BLANK, heading, plain
from rewritedbg.views.mapping import Entry
from rewritedbg.views.panes import PANES
from rewritedbg.views.scope import Scope
from rewritedbg.views.sites import source_of
from rewritedbg.views.users import live_users
from rewritedbg.views.wording import Wording

Json = dict[str, Any]


class Shown:
    """A step, and the function around it."""

    def __init__(self, trace: Trace, step: int, whole: bool = False) -> None:
        self.trace, self.step, self._scope = trace, step, Scope(trace, step, whole)
        self.index, self.snapshot = self._scope.index, self._scope.snapshot
        self.index.wording = Wording(trace, plain=True)

    def text(self, spells_out: bool = False) -> str:
        self.index.wording.spells_out = spells_out
        panes = (chain([BLANK, heading(pane.title)], pane.within(self._scope)) for pane in PANES)
        lines = self.index.wording.with_legend(chain.from_iterable(panes))
        return f"step {self.step}/{len(self.trace)}\n{plain(lines)}"

    def json(self) -> Json:
        trace, step = self.trace, Step(self.trace, self.step) if self.step else None
        scope = self._scope
        return {
            "step": self.step,
            "steps": len(trace),
            "kind": step and step.kind,
            "op": (step and step.op_name) or None,
            "outcome": step and step.outcome,
            "ir": "\n".join(map(scope.tree.text, scope.functions)),
            "pattern": self._attempt(step) if step and step.pattern else None,
            "mapping": [self._entry(e) for e in scope.entries if trace.stands(e.step, self.step)],
            "casts": [self._cast(op) for op in scope.casts if self.snapshot.exists(op)],
            "needed_casts": [
                self._crossing("source", each.inputs, (each.value,)) for each in scope.needs
            ],
            "missing": trace.header.missing,
        }

    def _names(self, values: ev.Ids) -> list[str]:
        return [self.trace.value_name(each) for each in values]

    def _types(self, values: ev.Ids) -> list[str]:
        return [self.snapshot.type_of(each) for each in values]

    def _entry(self, entry: Entry) -> Json:
        return {
            "from": ", ".join(self._names(entry.old)),
            "to": self._names(entry.new),
            "from_types": self._types(entry.old),
            "to_types": self._types(entry.new),
            "step": entry.step,
        }

    def _crossing(self, kind: str, inputs: ev.Ids, results: ev.Ids) -> Json:
        return {
            "kind": kind,
            "from": self._types(inputs),
            "to": self._types(results),
            "inputs": self._names(inputs),
            "results": self._names(results),
            "users": [self.trace.op_name(op) for op in live_users(self.snapshot, results)],
        }

    def _cast(self, op: int) -> Json:
        cast = self.index.casts.cast(op, self.snapshot)
        facts = {"step": cast.made, "fates": [fate._asdict() for fate in cast.fates]}
        return self._crossing(cast.kind, cast.inputs, cast.results) | facts

    def _attempt(self, step: Step) -> Json:
        trace, pattern, work = self.trace, step.pattern, work_of(step)
        assert pattern
        operands = Snapshot(trace, step.number - 1).operands(step.op) if step.op else ()
        return {
            "name": pattern.name,
            "root": step.op_name,
            "benefit": pattern.benefit,
            "outcome": step.outcome,
            "reason": step.reason,
            "source": source_of(step),
            "driver": driver_of(trace, step.number),
            "operands": self._names(operands),
            "remapped": work.remapped and [self._names(each) for each in work.remapped],
            "created": [name for node in work.created if (name := trace.op_name(node))],
            "types": [
                {
                    "from": trace.texts[each.type],
                    "to": each.to and [trace.texts[to] for to in each.to],
                }
                for each in work.types
            ],
            "candidates": [
                {"name": name, "benefit": benefit, "outcome": tried and tried.outcome}
                for name, benefit, tried in candidates(step)
            ],
        }
