"""Files that hold several modules: a test's `// -----` cases, or a tool's IR dumps."""

import re

from rewritedbg.errors import UserError
from rewritedbg.text import COLOUR, counted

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


def numbered_case(text: str, number: int, name: str) -> Span:
    """Raises `UserError` if the file `name` has no such case."""
    spans = cases(text)
    if not 0 < number <= len(spans):
        raise UserError(f"{name} has {counted(len(spans), 'case')}, not {number}")
    return spans[number - 1]


def gist_of(case: str) -> str:
    """Its first line of IR that names a symbol, or else its first; after its banner, if any."""
    lines = [each.strip() for each in re.findall(r"(?m)^[ \t]*[^\s/].*", case)]
    line = next((each for each in lines if "@" in each), lines[0] if lines else "(empty)")
    return f"{banner}: {line}" if (banner := banner_of(case)) else line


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
