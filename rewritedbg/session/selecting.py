"""From entries of a trace's tables to the ops and steps that use them."""

from collections.abc import Set

from rewritedbg.views.index import Index


def ops_of_shapes(index: Index, shapes: Set[int]) -> set[int]:
    """The ops that have one of these shapes at some step."""
    return set().union(*(index.ops_by_shape[each] for each in shapes))


def steps_of_patterns(index: Index, patterns: Set[int]) -> list[int]:
    events = enumerate(index.outline.events if patterns else ())
    return [number for number, each in events if each.detail in patterns and each.kind == "pattern"]
