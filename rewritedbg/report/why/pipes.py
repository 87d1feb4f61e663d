"""The inputs of a run, and which of them carry on from others, as the tools of a pipe do."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from itertools import pairwise
from operator import itemgetter

from rewritedbg.report.why.facts import Facts
from rewritedbg.trace import Snapshot, Step, Trace
from rewritedbg.trace import events as ev

_LONGEST_PIPE = 64


def inputs(trace: Trace) -> list[range]:
    """The steps of each module that a tool was given in turn, as by `--split-input-file`."""
    starts = [0]
    seen: set[int] = set()
    for number, root in trace.all(ev.Root):
        step = Step(trace, number) if seen and root.op not in seen and number else None
        if step and step.kind == "change" and not step.depth and number > starts[-1]:
            starts.append(number)
        seen.add(root.op)
    return [range(*each) for each in pairwise([*starts, len(trace) + 1])]


def stages(trace: Trace) -> list[Facts]:
    """One for each input. One that is op for op what another process made follows on from that.

    So it does not matter whether the module went through a pipe or a file.
    """
    found = [Facts(trace, span) for span in inputs(trace)]
    takeovers = list(trace.all(ev.Process))
    if len({each.number for _, each in takeovers}) < 2:
        return found
    # By what they hold, then by their process.
    results: defaultdict[Hashable, dict[int, deque[Facts]]] = defaultdict(dict)
    for facts in found:
        if not facts.end.root:
            continue
        before = bisect_left(takeovers, max(facts.span.start, 1), key=itemgetter(0))
        process = takeovers[before - 1][1].number if before else 0
        ops = _input_of(facts)
        like = results[_outline(Snapshot(trace, facts.span.start), ops)]
        maker = next((each for each in reversed(like) if each != process), None)
        if maker is not None and _may_follow(facts, ops, like[maker][0]):
            facts.follow(like[maker].popleft(), ops)
            if not like[maker]:
                del like[maker]
        if not facts.failed_passes and facts.forerunners < _LONGEST_PIPE:
            results[_outline(facts.end, facts.survivors)].setdefault(process, deque()).append(facts)
    return found


def _input_of(facts: Facts) -> list[int]:
    start = Snapshot(facts.trace, facts.span.start)
    return list(start.walk(start.root)) if start.root else []


def _outline(at: Snapshot, ops: Iterable[int]) -> Hashable:
    """What printing and parsing keep for sure."""
    return tuple((op.name, op.result_types) for op in map(at.op, ops))


def _may_follow(facts: Facts, ops: list[int], earlier: Facts) -> bool:
    """If `earlier` left its ops as they were, `ops` may be its file again, or merely a like one."""
    if list(earlier.survivors) != _input_of(earlier):
        return True
    start = Snapshot(facts.trace, facts.span.start)
    pairs = list(zip(map(start.op, ops), map(earlier.end.op, earlier.survivors), strict=True))
    is_same = all((a.properties, a.attributes) == (b.properties, b.attributes) for a, b in pairs)
    return is_same and any(a.location != b.location for a, b in pairs)
