"""Takes apart the text of ops, types and attributes by its brackets alone."""

import re
from collections.abc import Iterator

_TOKENS = re.compile(r'"(?:[^"\\]|\\.)*+"|->|[<>=]=|=>| : |[<(\[{>)\]}]')
_ATTRIBUTE_HEAD = re.compile(r"(?:#[\w.]+|affine_map|affine_set|dense|array)$")
_LONGEST_HEAD = 80
_NAME = re.compile(r"[%^…]")
_SHORTEST_FOLDED = 8


def without_type(attribute: str) -> str:
    depth = 0
    for found in _TOKENS.finditer(attribute):
        if found[0] == " : " and not depth:
            return attribute[: found.start()]
        if len(found[0]) == 1:
            depth += 1 if found[0] in "<([{" else -1
    return attribute


def folded(line: str, width: int) -> str:
    """Puts `…` for an op's attributes, the longest first, until it fits or none is left."""
    excess, chosen = len(line) - width, []
    for inside in sorted(_attributes(line), key=len, reverse=True) if excess > 0 else ():
        if excess > 0 and len(inside) >= _SHORTEST_FOLDED:
            chosen.append(inside)
            excess -= len(inside) - 1
    starts = [0, *sorted(each.stop for each in chosen)]
    stops = [*sorted(each.start for each in chosen), len(line)]
    return "…".join(line[start:stop] for start, stop in zip(starts, stops, strict=True))


def _attributes(line: str) -> Iterator[range]:
    """What stands between the brackets of each outermost attribute or dictionary."""
    depth = start = outer = 0
    for found in _TOKENS.finditer(line):
        at, token = found.start(), found[0]
        if token in ("<", "(", "[", "{"):
            has_head = token == "<" and _ATTRIBUTE_HEAD.search(line, max(at - _LONGEST_HEAD, 0), at)
            if not start and (has_head or token == "{"):
                start, outer = at + 1, depth
            depth += 1
        elif len(token) == 1 and (depth := depth - 1) == outer and start:
            if not _NAME.search(line, start, at):
                yield range(start, at)
            start = 0
