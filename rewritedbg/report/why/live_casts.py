"""A cast that was still needed when a conversion ended, and that nothing could build."""

from __future__ import annotations

from rewritedbg.report.why.blocked import Blockage, Turn, verdict_line
from rewritedbg.report.why.casts import Casts, behind_casts
from rewritedbg.report.why.code import code_lines
from rewritedbg.report.why.facts import Facts
from rewritedbg.report.why.finding import Cause, Evidence, Explanation, Finding
from rewritedbg.report.why.greedy import tell_greedy_declines
from rewritedbg.report.why.known import dialect_of
from rewritedbg.report.why.misuse import slip_around
from rewritedbg.report.why.origins import origin_of
from rewritedbg.report.why.stuck import explain_unreplaced
from rewritedbg.report.why.untouched import why_unvisited
from rewritedbg.report.why.wording import actor, first_few, listed, pass_label, pass_name
from rewritedbg.trace import Step
from rewritedbg.trace import events as ev


def live_cast(facts: Facts, cast: int, step: Step) -> Finding:
    """`step` is the one at which the cast's materialization failed."""
    return _LiveCast(facts, cast, step).finding()


class _LiveCast:
    def __init__(self, facts: Facts, cast: int, step: Step) -> None:
        self._facts, self._trace, self._casts = facts, facts.trace, Casts(facts)
        self._cast, self._step, self._at = cast, step, facts.at(step)
        self._inputs = self._at.operands(cast)
        self._from, self._to = self._casts.types(cast, self._at)
        self._users = self._casts.users(cast, self._at)
        run = self._trace.conversion_at(step.number)
        self._runs = [run] if run else []
        self._first_step = run.first if run else 1

    def finding(self) -> Finding:
        facts, step, cast = self._facts, self._step, self._cast
        is_target = self._inputs and self._casts.direction(cast) == "target"
        culprit, explanation = self._target() if is_target else self._source()
        kind = f"{self._casts.told_direction(cast)} materialization".strip()
        lack = step.reason if step.kind == "cast" else None
        lack = lack or f"no {kind} built one"
        explanation.sentences.insert(1, f"a cast would have to bridge the two, but {lack}")
        born = self._facts.birth(cast)
        users = (facts.shown(each, step.number) for each in self._users)
        story = [
            Evidence(f"made for a {kind}", born or None),
            Evidence("kept alive by", step.number, first_few(users, len(self._users))),
            Evidence(f"not built: {lack}", step.number),
        ]
        explanation.evidence.append(Evidence(facts.line(cast, self._at), step.number, story))
        explanation.step = step.number
        explanation.passes.insert(0, pass_name(step))
        if slip := slip_around(facts, culprit, step.number, f"{self._from} {self._to}"):
            if explanation.cause.what == "old-value":  # The slip says the same, and more.
                explanation.sentences.pop()
            slip.add_to(explanation)
        return facts.finding("live-cast", culprit, explanation)

    def _source(self) -> tuple[int, Explanation]:
        """A value was converted or dropped, and a user of it was not."""
        facts, original = self._facts, self._casts.original(self._cast)
        rewrite = self._rewrite_of(original)
        who = f"{actor(rewrite)} on {facts.placed(rewrite.op)}" if rewrite else "the driver"
        is_result = rewrite and original and self._trace.owner(original) == rewrite.op
        value = facts.value_name(original) or ("its result" if is_result else "a value")
        did = f"turned {value} from {self._to} into {self._from}"
        if not self._inputs:
            did = f"removed {value} and gave nothing in its place"
        change = f"In {pass_label(self._step)}, {who} {did}"
        culprit = self._users[0] if self._users else self._cast
        users = listed(map(facts.placed, self._users), 3) or "another op"
        needs = "needs" if len(self._users) < 2 else "need"
        explanation = self._left_alone(culprit)
        if rewrite and is_result and self._inputs and self._converts_no_type():
            culprit = rewrite.op
            explanation = self._retyped(rewrite, explanation)
        explanation.sentences.insert(0, f"{change}, but {users} still {needs} it as {self._to}")
        explanation.evidence.insert(
            0, Evidence(f"{who} {did}", rewrite.number if rewrite else None)
        )
        return culprit, explanation

    def _converts_no_type(self) -> bool:
        is_known = self._runs and "types" not in self._trace.header.missing
        return bool(is_known) and not self._runs[0].answers

    def _retyped(self, rewrite: Step, users: Explanation) -> Explanation:
        """Where no type is being converted, a new type is the pattern's own doing."""
        text = (
            f"the replacement has another type than the one that {self._facts.title(rewrite.op)} "
            "declares, and no type converter called for that"
        )
        cause = Cause("retyped", rewrite.op_name)
        evidence = [Evidence(text, rewrite.number, code_lines(rewrite)), *users.evidence]
        return Explanation(cause, [text], evidence, 0, culprit=rewrite.number)

    def _target(self) -> tuple[int, Explanation]:
        """A user was converted, and what supplies its operand was not."""
        facts, value = self._facts, behind_casts(self._inputs[0], self._at)
        asker = facts.rewrite_around(self._facts.birth(self._cast))
        who = f"{actor(asker)} on {facts.placed(asker.op)}" if asker else "the driver"
        wish = f"{who} needs an operand converted to {self._to}"
        culprit = self._casts.supplier(value, self._at)
        explanation = self._left_alone(culprit)
        explanation.sentences.insert(
            0,
            f"In {pass_label(self._step)}, {wish}, but that operand is "
            f"{self._casts.describe(value, self._at)}, and is still {self._from}",
        )
        explanation.evidence.insert(0, Evidence(wish, asker.number if asker else None))
        return culprit, explanation

    def _rewrite_of(self, original: int) -> Step | None:
        """The attempt that replaced a value."""
        trace = self._trace
        if original:
            owner = trace.owner(original)
            numbers = trace.replacing_steps(owner)
            maps = trace.about(ev.Map, "old", original)
            numbers += (number for number, each in maps if each.old == (original,))
            numbers += (number for number, _ in trace.about(ev.Signature, "old", owner))
        else:
            numbers = [self._facts.birth(trace.owner(each)) for each in self._inputs]
        standing = (each for each in numbers if trace.stands(each, self._step.number))
        return next(filter(None, map(self._facts.rewrite_around, standing)), None)

    def _left_alone(self, op: int) -> Explanation:
        """Why the op at the cast's old end was not converted."""
        facts, name = self._facts, self._trace.op_name(op)
        span = range(self._first_step, self._step.number + 1)
        verdicts = [each for each in facts.steps_on(op, "verdict") if each.number in span]
        made = facts.rewrite_around(born) if (born := self._facts.birth(op)) in span else None
        changed = [each for each in facts.steps_on(op, "pattern") if each.number in span]
        changed = [each for each in changed if each.outcome == "applied"]
        changed = [each for each in changed if self._trace.stands(each.number, self._step.number)]
        if changed and (unreplaced := explain_unreplaced(facts, changed[0])):
            return unreplaced
        if rewrite := made or next(iter(changed), None):
            text = (
                f"{actor(rewrite)} built that {name} with the old value or type, and not with "
                "the converted one"
                if made
                else f"{actor(rewrite)} applied to that {name}, and left it the old value or type"
            )
            return Explanation(
                Cause("old-value", name), [text], [Evidence(text, rewrite.number)], 0
            )
        if not verdicts:
            text = f"the driver never looked at {name}{why_unvisited(facts, op, self._runs)}"
            return Explanation(Cause("unvisited", dialect_of(name)), [text], [], 0)
        verdict = verdicts[-1]
        if not verdict.legalized:
            explanation = Blockage(facts, Turn.of(verdict)).explain(with_rule=False)
            if verdict.outcome == "no-rule":
                explanation.sentences.append(f"{name} is not marked illegal, so the driver left it")
            if not Turn.of(verdict).telling:
                tell_greedy_declines(facts, op, explanation)
            return explanation
        rule = f" ({verdict.detail})" if verdict.detail else ""
        sentences = [
            {
                "legal": f"the target calls {name} legal{rule}, so the driver left it",
                "ignored": f"the driver passed over {name}{rule}",
            }.get(verdict.outcome, f"{name} was folded in place, and stayed")
        ]
        evidence = [Evidence(verdict_line(verdict), verdict.number)]
        if origin := origin_of(facts, op, verdict):
            sentences.append(origin.text)
            evidence.append(origin)
        return Explanation(Cause("accepted", name), sentences, evidence, 0)
