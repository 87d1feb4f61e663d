"""Files that hold several modules: a test's `// -----` cases, or a tool's IR dumps."""

import re

from rewritedbg.text import COLOUR

Span = tuple[int, int]

_DIVIDER = re.compile(r"(?m)^[ \t]*// -----[ \t]*$")
_COLOURS = f"(?:{COLOUR})*+"  # On a terminal diagnostics have them, up to the next line's start.
_BANNER = re.compile(rf"(?m)^{_COLOURS}(// -----// IR Dump .*)")
_DIAGNOSTIC = re.compile(
    rf'(?m)^{_COLOURS}(?:(?!//)(?:[^\s"][^"\n]*|loc\(.*\)): {_COLOURS}(?:error|warning|remark)'
    r"|error|warning): "
)


def cases(text: str) -> list[Span]:
    """The start and end of each part: between `// -----` lines, or else from banner to banner."""
    if "// -----" not in text:
        return [(0, len(text))]
    bounds = [0]
    for divider in _DIVIDER.finditer(text):
        bounds += [divider.start(), min(divider.end() + 1, len(text))]
    if len(bounds) == 1 and (found := _dumps(text)):
        return found
    return list(zip(bounds[::2], [*bounds[1::2], len(text)], strict=True))


def banner_of(text: str) -> str:
    """What the first dump's banner says, as in `IR Dump After CSE (cse)`; empty with no dump."""
    found = _BANNER.search(text)
    return found[1].strip("/- ") if found else ""


def _dumps(text: str) -> list[Span]:
    """Dumps go to standard error, so the tool's diagnostics may stand between them."""
    banners = list(_BANNER.finditer(text))
    starts = [banner.start(1) for banner in banners]
    ends = [*(banner.start() for banner in banners[1:]), len(text)]
    if starts and not _DIAGNOSTIC.search(text, 0, starts[0]):
        starts[0] = 0
    return [
        (start, said.start() if (said := _DIAGNOSTIC.search(text, start, end)) else end)
        for start, end in zip(starts, ends, strict=False)
    ]
