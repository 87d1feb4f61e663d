"""The steps of the greedy and the walk driver, and of passes that rewrite with no driver."""

from __future__ import annotations

from rewritedbg.report.explain.wording import Explanation, actor, because
from rewritedbg.trace import Step
from rewritedbg.views.attempt import driver_of
from rewritedbg.views.effects import effect_words

_WORKLIST = "GreedyPatternRewriteDriver::processWorklist"
_ENDINGS = {
    "converged": " It ends once nothing changes any more.",
    "gave-up": " It gives up at its limit of iterations or rewrites, with changes still coming.",
}


def explain_rewriting(step: Step) -> Explanation | None:
    """`None` for a step that is no part of these."""
    match step.kind:
        case "driver":
            return _driver(step)
        case "iteration":
            text = (
                f"Iteration {step.detail} begins: every op in {step.op_name} goes on the worklist. "
                "If anything changes, another follows."
            )
            return Explanation(text, "RegionPatternRewriteDriver::simplify")
        case "visit":
            return _visit(step)
        case "rewrite":
            text = f"With no pattern, the code in hand {_work(step)}. It takes effect at once."
            return Explanation(text, "RewriterBase")
        case "fold" | "pattern" if driver_of(step.trace, step.number) != "conversion":
            return _attempt(step)
    return None


def _driver(step: Step) -> Explanation:
    if step.detail == "walk":
        text = (
            f"The walk driver begins on {step.op_name}. It takes each op once, inner ones first, "
            "and does not fold or come back to what patterns make."
        )
        return Explanation(text, "walkAndApplyPatterns")
    text = (
        f"The greedy driver begins in {step.op_name}. It has no target and no rollback: it erases "
        "dead ops, folds and applies patterns."
    )
    return Explanation(text + _ENDINGS.get(step.outcome, ""), "applyPatternsGreedily")


def _visit(step: Step) -> Explanation:
    turn = f"It is the turn of {step.op_name}."
    is_walk = step.parent is not None and step.parent.detail == "walk"
    if step.outcome == "erased":
        text = f"{turn} Nothing uses it and it has no side effect, so it is erased."
        return Explanation(text, "isOpTriviallyDead")
    if step.outcome == "changed":
        then = "A fold or a pattern rewrites it"
        then += "" if is_walk else ", and the ops concerned go back on the worklist"
    elif any(each.outcome == "unknown" for each in step.children()):
        then = "A fold or its patterns get a try"
    else:
        tried = any(each.kind == "pattern" for each in step.children())
        then = "Every pattern for it declines" if tried else "No pattern is tried on it"
        then += ", so it stays"
    return Explanation(f"{turn} {then}.", "walkAndApplyPatterns" if is_walk else _WORKLIST)


def _attempt(step: Step) -> Explanation:
    function = "Operation::fold" if step.kind == "fold" else "PatternApplicator::matchAndRewrite"
    who = f"The folder of {step.op_name}" if step.kind == "fold" else actor(step)
    if step.outcome in ("applied", "folded"):
        return Explanation(f"{who} {_work(step)}. It takes effect at once.", function)
    if step.outcome == "unknown":
        return Explanation(f"{who} is tried, and was not seen to return.", function)
    why = because(step) or ", and gives no reason"
    return Explanation(f"{who} leaves {step.op_name} as it is{why}.", function)


def _work(step: Step) -> str:
    return effect_words(step) or "changes no op that the trace shows"
