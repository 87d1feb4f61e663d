"""The order in which patterns are tried, fixed once for each conversion."""

from collections import defaultdict
from collections.abc import Sequence

from rewritedbg.conversion.patterns import Pattern
from rewritedbg.conversion.target import ConversionTarget

_UNREACHED = 1 << 30


class PatternOrder(dict[str, Sequence[Pattern]]):
    """`order[name]` is the patterns for ops of that name, first to last."""

    def __init__(self, patterns: Sequence[Pattern], target: ConversionTarget) -> None:
        rooted = [each for each in patterns if each.root and target.action(each.root) != "legal"]
        rootless = [each for each in patterns if each.root is None]
        # With no rootless pattern, the search for viable ones runs from the last added to the
        # first, and that is what breaks ties.
        self._viable = _by_root(rooted if rootless else _viable(rooted, target))
        self._added = _by_root(rooted)
        self._depths: dict[str, int] = {}
        for root in self._viable:
            self._depth(root)
        self._rootless = sorted(rootless, key=self._cost)

    def __missing__(self, name: str) -> Sequence[Pattern]:
        viable = sorted(self._viable.get(name, []), key=self._cost)
        # A pattern that can lead nowhere gets the "impossible" benefit, 65535, and so comes first.
        hopeless = [each for each in self._added.get(name, []) if viable and each not in viable]
        rooted, rootless, merged = hopeless + viable, list(self._rootless), []
        while rooted and rootless:
            merged.append((rootless if rootless[0].benefit > rooted[0].benefit else rooted).pop(0))
        order = self[name] = merged + rooted + rootless
        return order

    def listing(self) -> list[Pattern]:
        """Every pattern that may be tried, once."""
        rooted = [each for root in self._added for each in self[root] if each.root]
        return rooted + self._rootless

    def _cost(self, pattern: Pattern) -> tuple[int, int]:
        return 1 + max(map(self._depth, pattern.generates), default=0), -pattern.benefit

    def _depth(self, name: str) -> int:
        """How many patterns in a row it takes, at the least, to make such an op legal."""
        if name in self._viable and name not in self._depths:
            self._depths[name] = _UNREACHED  # In case the patterns form a cycle.
            self._depths[name] = min(self._cost(each)[0] for each in self._viable[name])
        return self._depths.get(name, 0)


def _by_root(patterns: Sequence[Pattern]) -> dict[str, list[Pattern]]:
    found = defaultdict(list)
    for each in patterns:
        found[each.root or ""].append(each)
    return dict(found)


def _viable(patterns: Sequence[Pattern], target: ConversionTarget) -> list[Pattern]:
    """Those whose promised ops are legal, may be, or have viable patterns themselves."""
    viable: list[Pattern] = []
    roots: set[str | None] = set()
    waiting = list(reversed(patterns))
    while ready := [
        each
        for each in waiting
        if all(n in roots or target.action(n) in ("legal", "dynamic") for n in each.generates)
    ]:
        viable += ready
        roots.update(each.root for each in ready)
        done = set(ready)
        waiting = [each for each in waiting if each not in done]
    return viable
