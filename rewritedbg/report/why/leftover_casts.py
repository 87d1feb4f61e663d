"""Casts that reconciliation left, and why they do not cancel."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.report.why.casts import Casts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation
from rewritedbg.report.why.groups import Group
from rewritedbg.report.why.known import is_final
from rewritedbg.report.why.origins import origin_of
from rewritedbg.report.why.remains import Remains
from rewritedbg.report.why.wording import pass_label, pass_name
from rewritedbg.trace import Step

_LONGEST_PATH = 16


class _Path(NamedTuple):
    """A value's way through a run of casts, to an op that is no cast."""

    casts: list[int]
    user: int


class LeftoverCasts:
    def __init__(self, remains: Remains) -> None:
        self._remains, self._groups, self._facts = remains, remains.groups, remains.facts
        self._trace, self._end, self._casts = self._facts.trace, self._facts.end, Casts(self._facts)

    def _paths(self) -> Iterator[_Path]:
        at, survivors = self._end, self._facts.survivors
        makers = {v: op for op in survivors.named([CAST]) for v in at.op(op).results}
        users = {
            op for value in makers for op in self._trace.ever_used_by(value) if op in survivors
        }
        seen: set[tuple[int, str]] = set()
        for user in sorted(users, key=survivors.place):
            name = survivors[user]
            for value in at.operands(user) if name != CAST else ():
                cast = makers.get(value)
                if cast is None or (cast, name) in seen:
                    continue
                seen.add((cast, name))
                chain: dict[int, None] = {}
                while cast and cast not in chain and len(chain) < _LONGEST_PATH:
                    chain[cast] = None
                    cast = next((makers[v] for v in at.operands(cast) if v in makers), None)
                yield _Path(list(reversed(chain)), user)

    def group(self) -> None:
        paths = list(self._paths())
        # Casts made after the last reconciliation are work in progress, unless they are all that
        # is left to do.
        only_order_is_wrong = all(map(self._is_round_trip, paths))
        for path in paths:
            in_scope = bool(self._remains.last_reconciled(path.casts[-1]))
            if any(map(self._remains.was_reconciled, path.casts)) or (
                only_order_is_wrong and in_scope
            ):
                self._group_of(path).casts |= dict.fromkeys(path.casts)

    def _is_round_trip(self, path: _Path) -> bool:
        wanted = self._casts.types(path.casts[-1], self._end)[1]
        return any(self._casts.types(cast, self._end)[0] == wanted for cast in path.casts)

    def _group_of(self, path: _Path) -> Group:
        first, last = path.casts[0], path.casts[-1]
        if self._is_round_trip(path):
            return self._add(path, self._uncancelled(path))
        inputs = self._end.operands(first)
        if inputs and self._casts.direction(first) != "source":
            supplier = self._casts.supplier(inputs[0], self._end)
            if self._is_unlowered(supplier):
                return self._blame(path, supplier, inputs[0])
        if self._casts.direction(last) != "target" and self._is_unlowered(path.user):
            return self._blame(path, path.user, None)
        return self._add(path, self._mismatch(path))

    def _is_unlowered(self, op: int) -> bool:
        name = self._facts.survivors.get(op, CAST)
        return op in self._groups.by_op or not (is_final(name) or name == CAST)

    def _blame(self, path: _Path, op: int, value: int | None) -> Group:
        """The op at one end of the path was not converted. It supplies `value`, or is the user."""
        group, is_new = self._remains.group_unconverted("leftover-cast", op)
        if not is_new:
            return group
        explanation = group.explanation
        cast = path.casts[0 if value else -1]
        old, new = self._casts.types(cast, self._end)[:: 1 if value else -1]
        title = self._facts.placed(op)
        if value is None:
            keeps = f"{title} still takes {old}, but its operand comes as {new}"
        elif self._trace.owner(value) == op:
            keeps = f"{title} still yields {old}, but that is wanted as {new}"
        else:
            is_own = self._end.parent(self._trace.owner(value)) == op
            argument = f"argument {self._facts.value_name(value)}".strip()
            held = f"its {argument}" if is_own else f"the block {argument} that it feeds"
            keeps = f"{title} is left, and {held} is still {old}, but is wanted as {new}"
        label = pass_label(self._reconciler(path))
        explanation.sentences[:0] = [
            keeps,
            f"the cast between the two has no opposite next to it, so {label} cannot cancel it",
        ]
        explanation.evidence.append(self._history(path))
        return group

    def _add(self, path: _Path, explanation: Explanation) -> Group:
        if explanation.cause in self._groups:
            group = self._groups.of(explanation.cause)
            known = group.explanation.passes
            known += [each for each in explanation.passes if each not in known]
            return group
        explanation.evidence.append(self._history(path))
        explanation.step = explanation.step or self._facts.birth(path.casts[-1])
        return self._groups.add("leftover-cast", path.casts[-1], explanation)

    def _reconciler(self, path: _Path) -> Step:
        """The pass that last went over these casts, or over where they now stand."""
        return self._facts.step(max(map(self._remains.last_reconciled, path.casts)))

    def _uncancelled(self, path: _Path) -> Explanation:
        """The casts make a round trip."""
        reconciler, latest = self._reconciler(path), max(map(self._facts.birth, path.casts))
        name, label = pass_name(reconciler), pass_label(reconciler)
        casts = f"the casts {self._route(path)}"
        if latest < reconciler.number:
            text = f"{casts} lead back to a type that they began with, yet {label} left them"
            return Explanation(Cause("lone-cast", name), [text], [], reconciler.number, [name])
        maker = self._facts.step(latest)
        text = (
            f"{casts} undo each other, but {label} ran before {pass_label(maker)} made the last of "
            "them, and did not go over them again"
        )
        passes = [name, pass_name(maker)]
        return Explanation(Cause("too-early", name), [text], [], reconciler.number, passes)

    def _mismatch(self, path: _Path) -> Explanation:
        """Both ends are lowered, and to different types."""
        first, last = path.casts[0], path.casts[-1]
        (start, old), (old_too, end) = (self._casts.types(c, self._end) for c in (first, last))
        label = pass_label(self._reconciler(path))
        stays = f"{label} only cancels casts that lead back to the type they began with"
        births = [self._facts.birth(each) for each in (first, last)]
        if list(map(self._casts.direction, (first, last))) != ["source", "target"]:
            return self._lone(path, last if births[0] else first, stays)
        one, other = map(self._facts.step, births)
        same = "it" if old == old_too else old_too
        sentences = [
            f"{pass_label(one)} converts {old} to {start}, but {pass_label(other)} converts "
            f"{same} to {end}",
            f"a value that passes between their ops goes {self._route(path)}, and {stays}",
        ]
        passes = [pass_name(one), pass_name(other)]
        # A pass whose options set it apart is one cause, however many others it disagrees with.
        with_options = [
            pass_name(each) for each in (one, other) if pass_label(each) != pass_name(each)
        ]
        subject = with_options[0] if len(with_options) == 1 else " ".join(sorted(passes))
        return Explanation(Cause("disagreement", subject), sentences, [], 0, passes)

    def _lone(self, path: _Path, cast: int, stays: str) -> Explanation:
        born, (source, result) = self._facts.birth(cast), self._casts.types(cast, self._end)
        maker = self._facts.step(born) if born else None
        made = f"was made by {pass_label(maker)}" if maker else "was already in the input"
        inputs = self._end.operands(path.casts[0])
        start = self._casts.describe(inputs[0], self._end) if inputs else "nothing"
        sentences = [
            f"a cast from {source} to {result} {made}, and no other cast undoes it",
            f"the value goes from {start}, to {self._facts.placed(path.user)}",
            stays,
        ]
        name = pass_name(maker) if maker else ""
        explanation = Explanation(Cause("lone-cast", name or "the input"), sentences, [], 0, [name])
        ends = [*(self._casts.supplier(each, self._end) for each in inputs[:1]), path.user]
        explanation.tell(*filter(None, map(partial(origin_of, self._facts), ends)))
        return explanation

    def _route(self, path: _Path) -> str:
        types = [self._casts.types(each, self._end) for each in path.casts]
        return " → ".join([types[0][0], *(result for _, result in types)])

    def _history(self, path: _Path) -> Evidence:
        facts, end = self._facts, self._facts.last
        lines = []
        for cast in path.casts:
            born = self._facts.birth(self._casts.first_form(cast))
            made = "it came with the input"
            if born:
                told = self._casts.told_direction(cast)
                made = f"made by {pass_label(facts.step(born))}" + f" as a {told} cast" * bool(told)
                if rewrite := facts.rewrite_around(born):
                    made += f", for {rewrite.op_name}"
            story = [Evidence(made, born or None)]
            if self._remains.was_reconciled(cast):
                number = self._remains.last_reconciled(cast)
                own = [each.number for each in facts.steps_on(cast, "cast") if each.number > number]
                left = f"{pass_label(facts.step(number))} left it"
                story.append(Evidence(left, own[0] if own else number))
            lines.append(Evidence(facts.line(cast, self._end), end, story))
        lines.append(Evidence(f"used by {facts.line(path.user, self._end)}", end))
        return Evidence(f"the value goes {self._route(path)}", end, lines)
