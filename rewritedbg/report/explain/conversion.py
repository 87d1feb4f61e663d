"""The steps of passes and of the conversion driver."""

from __future__ import annotations

from itertools import islice

from rewritedbg.report.explain.wording import NAMED, Explanation, actor, because, op_names, quoted
from rewritedbg.report.why.reasons import reason_of
from rewritedbg.report.why.remains import reconciles_casts
from rewritedbg.text import counted
from rewritedbg.trace import Snapshot, Step
from rewritedbg.trace import events as ev
from rewritedbg.trace.diagnostics import ground_of
from rewritedbg.views.attempt import Work, work_of
from rewritedbg.views.failing import ends_conversion

_EVENTS_READ = 1000
_LEGALIZE = "OperationLegalizer::legalize"
_WITH_PATTERN = "OperationLegalizer::legalizeWithPattern"
_APPLICATOR = "PatternApplicator::matchAndRewrite"
_IMPL = "ConversionPatternRewriterImpl::"
_ENTRY_POINTS = {
    "partial": ("applyPartialConversion", "illegal ops must go, and ops with no rule may stay"),
    "full": ("applyFullConversion", "every op must end up legal, even one with no rule"),
    "analysis": ("applyAnalysisConversion", "it only finds out which ops could be legalized"),
}


def explain_conversion(step: Step) -> Explanation:
    match step.kind:
        case "pass":
            return _pass(step)
        case "verdict":
            return _verdict(step)
        case "fold":
            return Explanation(_fold(step), "OperationLegalizer::legalizeWithFold")
        case "pattern":
            return _attempt(step)
        case "rollback":
            return _rollback(step)
        case "commit":
            return _commit(step)
        case "cast":
            return _cast(step)
        case _:
            return _change(step)


def _pass(step: Step) -> Explanation:
    trace, name = step.trace, quoted(step.detail)
    begins = f"The pass {name} begins" + (f" on {step.op_name}" if step.op_name else "")
    inside = trace.conversions_in(step.span[1:])
    if own := next((run for run in inside if trace.parent_of(run.first) == step.number), None):
        mode = own.event.mode
        if mode not in _ENTRY_POINTS:
            text = f"{begins}. It hands the driver a target and patterns, to legalize op by op."
            return Explanation(text, "OperationConverter::applyConversion")
        function, meaning = _ENTRY_POINTS[mode]
        article = "an" if mode == "analysis" else "a"
        return Explanation(f"{begins}, with {article} {mode} conversion: {meaning}.", function)
    if reconciles_casts(step):
        text = f"{begins}. It removes the casts that undo each other or that nothing uses."
        return Explanation(text, "reconcileUnrealizedCasts")
    if inside:
        text = f"{begins}. It runs passes of its own, and those use the conversion driver."
        return Explanation(text, "Pass::runPipeline")
    what = "No run of the conversion driver" if len(step.span) > 1 else "No step"
    return Explanation(f"{begins}. {what} was recorded in it.", "Pass::runOnOperation")


def _verdict(step: Step) -> Explanation:
    op, maker = step.op_name, _maker(step)
    rule = f" ({quoted(step.detail)})" if step.detail else ""
    if maker is None:
        turn = f"It is the turn of {op}."
    elif maker.op == step.op:
        turn = f"{actor(maker)} changed {op} in place, so it is judged again."
    elif step.trace.birth(step.op) in (maker.number, step.number):
        turn = f"{actor(maker)} made {op}, so it is judged at once."
    else:
        turn = f"{actor(maker)} touched {op}, so it is judged at once."
    if step.outcome == "legal":
        text = f"{turn} The target calls it legal{rule}, so nothing is tried on it."
        return Explanation(text, "ConversionTarget::isLegal")
    if step.outcome == "ignored":
        why = step.detail or "it was replaced, or an op around it was dealt with as a whole"
        return Explanation(f"{turn} The driver passes over it: {why}.", f"{_IMPL}isOpIgnored")
    standing = {
        "illegal": f"The target calls it illegal{rule}",
        "no-rule": "The target has no rule for it",
    }.get(step.outcome, "The target does not call it legal")
    if "outcomes" in step.trace.header.missing or _is_unfinished(step):
        return Explanation(f"{turn} {standing}, so a fold and its patterns get a try.", _LEGALIZE)
    if step.legalized:
        return Explanation(f"{turn} {standing}, so the driver tries to rewrite it.", _LEGALIZE)
    has_patterns = any(each.kind == "pattern" for each in step.children())
    stuck = "no pattern for it works" if has_patterns else "there is no pattern for it"
    text = f"{turn} {standing} and {stuck}, so {_consequence(step, maker)}."
    return Explanation(text, _LEGALIZE if maker else "OperationConverter::convert")


def _maker(verdict: Step) -> Step | None:
    parent = verdict.parent
    return parent if parent and parent.kind in ("pattern", "fold") else None


def _is_unfinished(verdict: Step) -> bool:
    is_attempting = any(each.outcome == "unknown" for each in verdict.children())
    return is_attempting or (_stops_in(verdict) and not verdict.legalized)


def _stops_in(step: Step) -> bool:
    """Whether the trace breaks off before a step is over, so that more might have followed."""
    end = step.trace.end
    is_whole = end is not None and end.status in ("succeeded", "failed")
    return not is_whole and step.last_nested == len(step.trace)


def _consequence(verdict: Step, maker: Step | None) -> str:
    """Of an op that could not be legalized."""
    run = verdict.trace.conversion_at(verdict.number)
    if maker and maker.outcome == "rolled-back":
        return f"the work of {'the fold' if maker.kind == 'fold' else actor(maker)} is undone"
    if maker and run and not run.event.rollback and maker.outcome == "unknown":
        return "the run aborts: without rollback, what a pattern makes must be legalized"
    if ends_conversion(verdict):
        is_full = run and run.event.mode == "full" and verdict.outcome == "no-rule"
        return "the conversion fails" + ": a full one leaves no such op" * bool(is_full)
    if run and run.event.mode == "partial" and not maker:
        return "it stays, as a partial conversion allows"
    return "it is not legalized" if maker else "it stays"


def _fold(step: Step) -> str:
    op, work = step.op_name, work_of(step, _EVENTS_READ)
    if step.outcome == "folded":
        if not work.replaced and work.modified:
            return f"The folder of {op} tidied it in place, so the driver judges it once more."
        made = op_names(step.trace, work.created)
        result = f"a new {made}" if made else "a value that already exists"
        return f"{op} folds to {result}, so no pattern is needed for it."
    if step.outcome == "rolled-back":
        return f"{op} folds, but to a constant that cannot be legalized, so the fold is undone."
    asked = f"An op that is not legal is offered to its own folder, which may simplify {op} away."
    if step.outcome == "unchanged":
        return f"{asked} Here that does not settle it{because(step)}."
    return f"{asked} The trace does not show the answer."


def _attempt(step: Step) -> Explanation:
    op, name, parent = step.op_name or "an op", actor(step), step.parent
    if step.outcome == "declined":
        return _decline(step)
    if step.outcome == "unknown":
        is_untold = "outcomes" in step.trace.header.missing
        end = "This trace does not hold" if is_untold else "The run stopped before"
        return Explanation(f"{name} is tried on {op}. {end} its answer.", _APPLICATOR)
    work = work_of(step, _EVENTS_READ)
    did = f"{name} {_deed(step, work)}"
    if step.outcome == "rolled-back":
        text = f"{did}. That will be undone, as all it makes must become legal{because(step)}."
        return Explanation(text, _WITH_PATTERN)
    run = step.trace.conversion_at(step.number)
    if not run and not (parent and parent.kind == "verdict"):
        return Explanation(f"{did}, outside any dialect conversion.", _APPLICATOR)
    if work.signatures:
        text = f"{did}. A block with converted arguments takes over the ops, and the mapping leads"
        return Explanation(
            f"{text} from each old argument to what stands for it.",
            f"{_IMPL}applySignatureConversion",
        )
    if casts := [each for each in _casts_made(step) if each.kind == "target"]:
        original = casts[0].original
        operand = step.trace.value_name(original) if original else "an operand"
        text = f"No value of the converted type stood for {operand}, so the driver made a target"
        return Explanation(f"{text} cast. Then {did}.", f"{_IMPL}remapValues")
    if any(each.op == step.op for each in work.replaced):
        if run and not run.event.rollback:
            then = "Rollback is off, so its users are changed at once"
        else:
            then = "The old op stays until the commit, so that this can still be undone"
        return Explanation(f"{did}. {then}.", f"{_IMPL}replaceOp")
    return Explanation(f"{did}. What it made or changed is judged next.", _WITH_PATTERN)


def _decline(step: Step) -> Explanation:
    op, name, reason, ground = step.op_name, actor(step), step.reason or "", ground_of(step)
    after = Step(step.trace, min(step.last_nested + 1, len(step.trace)))
    if after.number > step.last_nested and (after.kind, after.op) == ("pattern", step.op):
        then = "The next pattern gets its turn."
    else:
        then = "The trace stops here." if _stops_in(step) else "No other pattern is left to try."
    if ground == "recursion":
        text = f"{name} is skipped for {op}: it is at work further up, and could loop for ever."
        return Explanation(f"{text} {then}", _WITH_PATTERN)
    if ground == "operand-type":
        text = f"{name} never starts on {op}: the driver first converts the operands' types"
        return Explanation(f"{text}, and is {quoted(reason)}. {then}", f"{_IMPL}remapValues")
    if ground == "one-to-many":
        text = f"{name} takes one value for each operand, but one of {op} has several, or none."
        return Explanation(f"{text} {then}", "ConversionPattern::getOneToOneAdaptorOperands")
    said = reason_of(step)
    why = f": {quoted(said).rstrip('.')}" if said else ", and the trace holds no reason"
    return Explanation(f"{name} declines {op}{why}. {then}", _WITH_PATTERN)


def _deed(step: Step, work: Work) -> str:
    op, made = step.op_name, op_names(step.trace, work.created)
    replacement = next((each for each in work.replaced if each.op == step.op), None)
    if replacement and made:
        return f"replaces {op} with {made}"
    if replacement:
        is_forwarded = any(replacement.values)
        return f"replaces {op} with values that exist" if is_forwarded else f"removes {op}"
    if step.op in work.modified:
        return f"changes {op} in place" + f" and makes {made}" * bool(made)
    if made:
        return f"makes {made} for {op}"
    return f"reports success on {op}"


def _rollback(step: Step) -> Explanation:
    parent, work = step.parent, work_of(step, _EVENTS_READ)
    taken = op_names(step.trace, work.erased)
    erased = f", which erases {taken}" if taken else ""
    if parent and parent.kind in ("pattern", "fold"):
        who = "the fold" if parent.kind == "fold" else actor(parent)
        text = f"All that {who} did to {parent.op_name} is undone, newest first{erased}."
        return Explanation(f"{text} The op is as it was before that attempt.", f"{_IMPL}resetState")
    run = step.trace.conversion_at(step.number)
    is_analysis = run and run.event.mode == "analysis"
    why = "An analysis changes nothing" if is_analysis else "An op could not be legalized"
    text = f"{why}, so the driver undoes the whole conversion, its successful patterns too."
    return Explanation(text, f"{_IMPL}undoRewrites")


def _commit(step: Step) -> Explanation:
    text = "Every op has had its turn, so users get the new values and the replaced ops are erased."
    if count := step.trace.count(ev.Cast, step.own):
        text += f" The driver makes {counted(count, 'source cast')} where an old type is needed."
    return Explanation(text, f"{_IMPL}applyRewrites")


def _cast(step: Step) -> Explanation:
    trace, before = step.trace, Snapshot(step.trace, step.number - 1)
    state = before.op(step.op)
    inputs = quoted(", ".join(map(before.type_of, state.operands))) or "nothing"
    cast = f"The cast from {inputs} to {quoted(', '.join(state.result_types))}"
    if step.outcome == "cancelled":
        text = f"{cast} is part of a round trip, so users take the value from before it."
        return Explanation(text, "reconcileUnrealizedCasts")
    if step.outcome == "unused":
        text = f"{cast} has no user left but other casts, so it is erased."
        return Explanation(text, "reconcileUnrealizedCasts")
    made = _casts_made(Step(trace, birth), step.op) if (birth := trace.birth(step.op)) else []
    run = trace.conversion_at(step.number)
    if not run:
        text = f"{cast} has a user and no cast to cancel it, so it is left in the IR."
        return Explanation(text, "reconcileUnrealizedCasts")
    kind = made[0].kind if made and made[0].kind in ("source", "target") else ""
    function = (
        f"TypeConverter::materialize{kind.title()}Conversion"
        if kind
        else "OperationConverter::applyConversion"
    )
    callback = f"{kind} materialization".strip()
    built = op_names(trace, work_of(step, _EVENTS_READ).created) or "its value"
    result = {
        "materialized": f"so the type converter's {callback} builds {built} in its place",
        "stayed": "and is left for a later pass to cancel",
        "failed": f"and no {callback} builds it, so the conversion fails",
    }.get(step.outcome, f"so the type converter is asked for a {callback}")
    return Explanation(f"{cast} is still in use, {result}.", function)


def _change(step: Step) -> Explanation:
    what = f" ({quoted(step.detail)})" if step.detail else ""
    text = f"This lies outside any recorded pattern{what}. No target judges what it changes."
    return Explanation(text, "Pass::runOnOperation")


def _casts_made(step: Step, op: int = 0) -> list[ev.Cast]:
    """The step's first casts; with `op`, just that one."""
    if op:
        made = step.trace.about(ev.Cast, "op", op)
        return [event for number, event in made if number == step.number]
    return list(islice(step.trace.each(ev.Cast, step.own), NAMED))
