"""All the steps at a glance: what sort each is, and the line that stands for it in a list."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from rewritedbg.errors import UserError
from rewritedbg.pass_options import name_and_options
from rewritedbg.text import counted
from rewritedbg.trace import Form, Sort, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.effects import effect_words
from rewritedbg.views.failing import is_recovered
from rewritedbg.views.lines import ARROW, Line, Link, Role, Span, line, muted
from rewritedbg.views.marked import Marked


class Outline:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._effect = lru_cache(1 << 10)(lambda number: effect_words(Step(trace, number)))

    @cached_property
    def passes(self) -> list[int]:
        return list(self.trace.find("pass"))

    @cached_property
    def inner_passes(self) -> dict[int, list[int]]:
        """For a pass, those that it runs itself. The outermost are under 0."""
        inner, passes = defaultdict(list), {0, *self.passes}
        for number in self.passes:
            around = self.trace.parent_of(number)
            while around not in passes:
                around = self.trace.parent_of(around)
            inner[around].append(number)
        return dict(inner)

    @cached_property
    def rewrites(self) -> Marked:
        """The steps that change the IR, or would if the trace held it."""
        trace = self.trace
        told: Iterable[int] = trace.steps_with(ev.Replace)
        if "ir" in trace.header.missing:
            told = Marked(b"".join(part for _, part in trace.marks(_rewrites)))
        return Marked.of(chain(trace.changing, told), len(trace))

    def of_sorts(self, sorts: Collection[Sort]) -> Marked:
        wanted = bytes(code in sorts for code in range(256))
        return Marked(bytes(self.trace.sorts).translate(wanted))

    def without(self, sorts: Collection[Sort]) -> Marked:
        return self.of_sorts(set(Sort) - set(sorts))

    def pass_number(self, step: int) -> int:
        """Which of the passes a step lies in, from 1; 0 if it lies in none."""
        within = Step(self.trace, step).enclosing_pass if step else None
        return bisect_right(self.passes, within.number) if within else 0

    def summary(self, number: int) -> Summary:
        step = Step(self.trace, number)
        nests = number < len(self.trace) and self.trace.parent_of(number + 1) == number
        name, sort = self._name(step), self.trace.sorts[number]
        if sort == Sort.FAILURE and is_recovered(step):
            sort = Sort.ROLLBACK
        detail = self._effect(number) if step.kind == "rewrite" else step.detail
        return Summary(
            step.kind, step.op_name, name, step.outcome, detail, step.reason, sort, nests
        )

    def _name(self, step: Step) -> str:
        trace = self.trace
        if step.kind == "cast":
            return ", ".join(map(trace.value_name, getattr(trace.node(step.op), "results", ())))
        return symbol_of(trace, trace.shape_of(step.op))

    def line(self, number: int) -> Line:
        """A step, for a list of some of them."""
        at = Span(f"{number:>{len(str(len(self.trace)))}} ", "link")
        return line(at, label(self.summary(number)), link=Link("step", number))


def symbol_of(trace: Trace, shape: int) -> str:
    """As in `@main`; empty if ops of that shape have no name."""
    parts = trace.shapes[shape]
    symbol = parts.properties.get("sym_name") or parts.attributes.get("sym_name")
    return "@" + trace.texts[symbol].strip('"') if symbol else ""


def _rewrites(form: Form) -> bool:
    return form.outcome in ("applied", "folded", "rolled-back")


def step_numbered(trace: Trace, text: str) -> int:
    """A step as the user writes it. Raises `UserError`."""
    if text == "end":
        return len(trace)
    if not re.fullmatch(r"0*[0-9]{1,18}", text):
        raise UserError(f"a step is a number from 0, or 'end', not '{text}'")
    if (number := int(text.lstrip("0") or 0)) > len(trace):
        raise UserError(f"there is no step {number}: the run has {counted(len(trace), 'step')}")
    return number


class Summary(NamedTuple):
    kind: ev.StepKind
    op: str
    name: str
    """The op's symbol, or a cast's results."""
    outcome: ev.StepOutcome
    detail: str
    """As the step's; for a rewrite, what it did."""
    reason: str | None
    sort: int
    nests: bool
    """Whether steps lie inside it."""


_OUTCOMES: dict[str, tuple[str, Role]] = {
    **dict.fromkeys(("succeeded", "applied", "folded", "materialized"), ("✓", "good")),
    "failed": ("✗", "bad"),
    "declined": ("⊘", "warning"),
    **dict.fromkeys(("legal", "ignored", "no-rule", "unchanged"), ("·", "muted")),
    **dict.fromkeys(("cancelled", "unused"), ("~", "muted")),
    "illegal": ("◇", "warning"),
    "rolled-back": ("↶", "warning"),
    "stayed": ("~", "cast"),
    "done": ("◆", "keyword"),
    "converged": ("✓", "good"),
    "gave-up": ("∞", "bad"),
    "changed": ("◇", "keyword"),
    "erased": ("−", "warning"),
}


def outcome_spans(outcome: ev.StepOutcome) -> tuple[Span, Span]:
    """A sign and a word."""
    sign, role = _OUTCOMES.get(outcome, ("?", "muted"))
    return Span(f"{sign} ", role), Span(outcome.replace("-", " "), role)


@lru_cache(maxsize=1 << 12)
def label(step: Summary) -> tuple[Span, ...]:
    sign, word = outcome_spans(step.outcome)
    if step.outcome == "no-rule" and step.sort != Sort.LEGAL:
        sign = outcome_spans("illegal")[0]
    if step.kind == "verdict" and step.outcome == "unknown" and step.nests:
        # A log does not tell an illegal op from one with no rule.
        sign, word = outcome_spans("illegal")[0], muted("not legal")
    if step.sort == Sort.IDLE_RUN:
        sign, word = muted("· "), muted("no change")
    if step.sort == Sort.GAVE_UP and step.outcome != "gave-up":
        sign, word = Span("∞ ", "bad"), Span(f"loops; {word.text}".removesuffix("; unknown"), "bad")
    if step.kind == "visit" and step.sort == Sort.OTHER:
        sign, word = outcome_spans("unknown")
    if step.sort == Sort.IDLE_ATTEMPT:
        sign, word = muted(sign.text), muted(word.text)
    is_quiet = sign.role == "muted"
    name = [Span(f" {step.name}", "muted" if is_quiet else "")] if step.name else []
    op = [Span(step.op, "muted" if is_quiet else "op"), *name]
    outcome = [Span("  "), word]
    tone: Role = "muted" if is_quiet else "keyword"
    match step.kind:
        case "pass" if step.sort == Sort.IDLE_PASS:
            spans = [muted(f"· pass {step.detail} {step.name}".rstrip() + "  no change")]
        case "pass":
            bare = name_and_options(step.detail)[0]
            options = muted(step.detail.removeprefix(bare))
            spans = [sign, muted("pass "), Span(bare, "strong"), options, *name]
            spans += outcome if step.outcome != "succeeded" else []
        case "verdict" if step.sort in (Sort.FAILURE, Sort.ROLLBACK):
            sign = outcome_spans("failed" if step.sort == Sort.FAILURE else "rolled-back")[0]
            spans = [sign, *op, Span(f"  {word.text}, not legalized", sign.role)]
        case "verdict":
            spans = [sign, *op, *outcome]
        case "driver":
            spans = [sign, Span(f"{step.detail} driver", tone), muted(" in "), *op]
            spans += outcome if word.text != "done" else []
        case "iteration":
            spans = [sign, Span(f"iteration {step.detail}", tone), *outcome * is_quiet]
        case "visit" if step.outcome == "erased":
            spans = [sign, *op, Span("  dead, erased", word.role)]
        case "visit":
            spans = [sign, muted("visit "), *op, *outcome]
        case "rewrite":
            spans = [sign, Span(step.detail or "a rewrite that leaves every op as it was")]
        case "pattern":
            spans = [sign, op[0], ARROW, Span(step.detail, "pattern")]
            spans += outcome if step.outcome != "applied" else []
        case "fold":
            spans = [sign, muted("fold "), op[0], *outcome]
        case "cast":
            spans = [sign, muted("cast"), *name, *outcome]
        case "rollback":
            spans = [Span("↶ rollback", "warning"), muted(f"  {step.detail}" * bool(step.detail))]
        case _:
            spans = [sign, Span(step.kind, "keyword"), Span(f"  {step.detail}" * bool(step.detail))]
    return line(spans, muted(f": {step.reason}") if step.reason else ()).spans
