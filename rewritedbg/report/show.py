"""What `show` prints."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import Any

from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.attempt import candidates, declining_line, work_of
from rewritedbg.views.details import step_lines
from rewritedbg.views.index import Index
from rewritedbg.views.lines import Line, not_captured, plain
from rewritedbg.views.mapping import Entry
from rewritedbg.views.tree import Tree, function_around
from rewritedbg.views.wording import Wording

Json = dict[str, Any]


class Shown:
    """A step, and the function around it."""

    def __init__(self, trace: Trace, step: int, whole: bool = False) -> None:
        self.trace, self.step, self.index = trace, step, Index(trace, self._users_of)
        self.index.wording = Wording(trace, plain=True)
        self.snapshot = snapshot = Snapshot(trace, step)
        self.tree = Tree(self.index, step)
        op = Step(trace, step).op if step and not whole else 0
        self.function = function_around(snapshot, op)
        self._functions = self._with_successor()
        self._users: dict[int, dict[int, None]] = {}
        for user in (each for function in self._functions for each in snapshot.walk(function)):
            for value in snapshot.operands(user):
                self._users.setdefault(value, {})[user] = None
        is_inside = None
        if self.function != snapshot.root:
            is_inside = set(chain(*map(snapshot.ever_inside, self._functions))).__contains__
        self._entries = list(self.index.mapping.entries(step, is_inside))
        self._casts = list(filter(is_inside, self.index.casts.at(snapshot)))
        self._needs = list(self.index.commit.needs(snapshot, self._entries))

    def _with_successor(self) -> list[int]:
        """A function that was converted has left its body to the op that was put before it."""
        function, snapshot = self.function, self.snapshot
        if not function:
            return []
        replaced = snapshot.replaced_at(function)
        before = snapshot.previous(function) if replaced else 0
        return [before, function] if before and self.trace.birth(before) == replaced else [function]

    def _users_of(self, value: int) -> list[int]:
        return list(self._users.get(value, ()))

    def text(self) -> str:
        ir = (line for function in self._functions for line in self.tree.lines(function))
        sections: dict[str, Iterable[Line]] = {
            "OP TREE": chain(not_captured(self.trace, "ir"), ir),
            "PATTERN": step_lines(self.index, self.step),
            "VALUE MAPPING": self.index.mapping.lines(self.step, self._entries),
            "CASTS": self.index.cast_lines(self.step, self._casts, self._needs),
        }
        parts = [f"{title}\n{plain(lines)}" for title, lines in sections.items()]
        return "\n\n".join([f"step {self.step}/{len(self.trace)}", *parts])

    def json(self) -> Json:
        trace, step = self.trace, Step(self.trace, self.step) if self.step else None
        return {
            "step": self.step,
            "steps": len(trace),
            "kind": step and step.kind,
            "op": (step and step.op_name) or None,
            "outcome": step and step.outcome,
            "ir": "\n".join(self.tree.text(function) for function in self._functions),
            "pattern": self._attempt(step) if step and step.pattern else None,
            "mapping": [self._entry(e) for e in self._entries if trace.stands(e.step, self.step)],
            "casts": [self._cast(op) for op in self._casts if self.snapshot.exists(op)],
            "needed_casts": [
                self._crossing("source", each.inputs, (each.value,)) for each in self._needs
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
            "users": [
                self.trace.op_name(op) for op in self.index.casts.users.live(self.snapshot, results)
            ],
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
            "source": (pattern.file and f"{pattern.file}:{declining_line(step) or pattern.line}")
            or None,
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
