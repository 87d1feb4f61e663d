"""What a step outside a conversion did to the IR, where every change takes effect at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev
from rewritedbg.views.attempt import Work, work_of

EVENTS_READ = 1000
_NAMED = 3


def net_work(step: Step, limit: int | None = EVENTS_READ) -> Work:
    """Without the ops that it made only to erase them, and with every replacement that shows."""
    work = work_of(step, limit)
    created, erased = set(work.created), set(work.erased)
    work.replaced = [each for each in work.replaced if each.op not in created]
    work.modified = {each: None for each in work.modified if each not in created}
    work.replaced += _untold_replacements(step, work)
    replaced = {each.op for each in work.replaced}
    work.created = [each for each in work.created if each not in erased]
    work.erased = [each for each in work.erased if each not in created and each not in replaced]
    return work


def _untold_replacements(step: Step, work: Work) -> Iterator[ev.Replace]:
    """An op was replaced if the step gave its users other values, and left it with none."""
    trace, told = step.trace, {each.op for each in work.replaced}
    before, after = Snapshot(trace, step.number - 1), Snapshot(trace, step.number)
    moved: dict[int, dict[int, None]] = {}
    for user in (each for each in work.modified if not trace.is_block(each)):
        old, new = before.operands(user), after.operands(user)
        for was, now in zip(old, new, strict=True) if len(old) == len(new) else ():
            if was != now and was not in new:
                moved.setdefault(was, {})[now] = None
    for op in dict.fromkeys(map(trace.owner, moved)):
        if op not in told and not trace.is_block(op):
            results = before.op(op).results
            if not any(any(after.users(each)) for each in results):
                yield ev.Replace(op, tuple(tuple(moved.get(each, ())) for each in results))


def new_values(replacement: ev.Replace) -> ev.Ids:
    return tuple(value for values in replacement.values for value in values)


def effect_words(step: Step) -> str:
    """As in `replaces arith.addi with %x; makes arith.constant`. Empty if it changed no op."""
    trace, work = step.trace, net_work(step)
    swaps = sorted(
        (each for each in work.replaced if new_values(each)), key=lambda each: each.op != step.op
    )
    dropped = [each.op for each in work.replaced if not new_values(each)]
    named = {trace.owner(value) for each in swaps[:1] for value in new_values(each)}
    parts = {
        "replaces": _swap(step, swaps[0]) if swaps else "",
        "also replaces": _names(trace, (each.op for each in swaps[1:])),
        "erases": _names(trace, [*dropped, *work.erased]),
        "makes": _names(trace, (each for each in work.created if each not in named)),
        "changes": "" if swaps else _names(trace, work.modified),
    }
    done = [f"{verb} {names}" for verb, names in parts.items() if names]
    done += ["moves ops"] * bool(work.moves)
    return "; ".join(done) or "changes blocks" * bool(work.created or work.erased or work.modified)


def _swap(step: Step, replacement: ev.Replace) -> str:
    trace = step.trace

    def stand_in(value: int) -> str:
        owner = trace.owner(value)
        name = trace.op_name(owner)
        is_new = name and trace.birth(owner) == step.number
        return name if is_new else f"{name} {trace.value_name(value)}".lstrip()

    new = _few(map(stand_in, new_values(replacement)))
    return f"{trace.op_name(replacement.op)} with {new}"


def _names(trace: Trace, nodes: Iterable[int]) -> str:
    return _few(filter(None, map(trace.op_name, nodes)))


def _few(names: Iterable[str]) -> str:
    distinct = dict.fromkeys(names)
    return ", ".join(islice(distinct, _NAMED)) + " and more" * (len(distinct) > _NAMED)
