"""What an op's text needs to know of its regions."""

from rewritedbg.trace import Snapshot


def entry_of(snapshot: Snapshot, region: int) -> int:
    """A region's first block; 0 if it has none."""
    first = snapshot.next(region)
    return first if first and snapshot.is_block(first) else 0


def with_body(snapshot: Snapshot, op: int) -> Snapshot:
    """For an op that has given its body away and is to go, a step at which it still had that."""
    regions, trace = snapshot.regions(op), snapshot.trace

    def entries(at: Snapshot) -> int:
        return sum(bool(entry_of(at, each)) for each in regions)

    if entries(snapshot) == len(regions):
        return snapshot
    birth, last = trace.birth(op), snapshot.replaced_at(op) or trace.death(op)
    if last is None or last > snapshot.step:
        return snapshot
    earlier = (Snapshot(trace, step) for step in (max(last - 1, birth), birth))
    return max([snapshot, *earlier], key=entries)
