"""The wording of what is not the driver's: patterns' reasons, other errors, and FileCheck's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rewritedbg.trace import events as ev

_PREFIX = r"(?P<severity>error|warning|note|remark): "
# MLIR's Python bindings put the place after the severity, and leave out its `loc(`.
_PRINTED = re.compile(
    rf'(?:(?P<place>[^"]*?:\d+(?::\d+)?|loc\(.*?\)): )?{_PREFIX}'
    r'(?:(?P<inner>unknown|"[^"]*"(?::\d+:\d+)?|(?:loc|callsite|"[^"]*")\(.*?\)|fused\[.*?\]): )?'
    r"(?P<message>.*)"
)
_QUOTED_PLACE = re.compile(r'"([^"]*)"(:\d+:\d+)')
NOWHERE = "?"
CURRENT_OP = "see current operation:"
_OP_NAME = re.compile(r"(?<![\w.!#@%/-])[a-z_]\w*(?:\.\w+)+")
_GENERIC_NAME = re.compile(r'"([\w.$]+)"\(')
_OPERAND = re.compile(r"[Oo]perand #?(\d{1,6})\b")
_CHECK = re.compile(
    r"([A-Za-z][\w-]*): (expected|excluded) string (?:not )?found in input|"
    r"([A-Za-z][\w-]*-(?:NEXT|SAME|EMPTY)): is (?:not )?on the "
)
_NO_DIALECT = re.compile(
    r"not found for custom op|cannot be converted to LLVM IR|custom op '.*' is unknown|"
    r"unregistered operation|operation being parsed with an unregistered dialect|"
    r"illegal op\w* (still|remain)|(was|were|has) not (been )?(lowered|converted|legalized)"
)
_CONTROL_FLOW = re.compile(r"control.flow|\b(?:blocks?|branch\w*|cfg|\w*structured)\b", re.I)
_PRODUCERS = re.compile(
    r"construct|\bconst(?:ant)?s?\b|literal|defin(?:ing|ed by)|produce[dr]|comes? from", re.I
)
_NOT_MINE = re.compile(
    r"(?:not|n't|unsupported|unhandled|unexpected|expected)\b[\w ']{0,60}"
    r"\b(?:ops?|operation|variant|interface|trait|semantics|ours|mine)\.?$"
    r"|\bno \w+ (?:is )?(?:necessary|needed)|\bnothing to\b|\bis not (?:an? )?(?-i:\w+Op)\.?$",
    re.IGNORECASE,
)


def speaks_of_control_flow(message: str) -> bool:
    return bool(_CONTROL_FLOW.search(message))


def speaks_of_producers(reason: str) -> bool:
    """Whether a reason objects to what an operand is made by, and not to its type."""
    return bool(_PRODUCERS.search(reason))


def speaks_of_symbols(message: str) -> bool:
    return re.search(r"callee|symbol|referenc|global|@", message) is not None


def disowns(reason: str) -> bool:
    """Whether a reason says only that the pattern has no business with the op."""
    return _NOT_MINE.search(reason[:200]) is not None


# Other errors


def printed_diagnostic(line: str, anywhere: bool = False) -> ev.Diagnostic | None:
    """As a tool prints one. Its location is `NOWHERE` if it has one that names no file."""
    if not (found := _PRINTED.search(line) if anywhere else _PRINTED.match(line)):
        return None
    place = found["inner"] or found["place"] or ""
    if quoted := _QUOTED_PLACE.search(place):
        place = quoted[1] + quoted[2]
    elif found["inner"] or place.startswith(("<unknown>", "loc(")):
        place = NOWHERE
    return ev.Diagnostic(found["severity"], found["message"].strip(), 0, place)  # type: ignore[arg-type]


def is_routine(note: str) -> bool:
    """Whether MLIR adds such a note to any error."""
    return note.startswith((CURRENT_OP, "called from", "Available dialects", "Registered dialects"))


def noted_ops(note: str) -> list[str]:
    """The names of the op that a note prints, and of those inside it."""
    return _GENERIC_NAME.findall(note) if note.startswith(CURRENT_OP) else []


def op_names_in(text: str) -> Iterator[str]:
    """The words that are spelled like an op's name."""
    return (each[0] for each in _OP_NAME.finditer(text))


def quoted_in(message: str) -> set[str]:
    """As MLIR quotes types."""
    return set(re.findall(r"(?<!\w)'([^']*)'", message))


def offending_type(message: str) -> str:
    """As the verifier names one that an op does not allow; else empty."""
    found = re.search(r"but got '([^']*)'", message)
    return found[1] if found else ""


def operand_named(message: str) -> int | None:
    found = _OPERAND.search(message)
    return int(found[1]) if found else None


def reports_crash(message: str) -> bool:
    """Whether it is what a pass manager says once it has written a reproducer."""
    return "detected while processing" in message


def is_misplaced(message: str) -> bool:
    """Whether a pass manager would not run a pass on the op that it was nested on."""
    return "unable to schedule pass" in message or "trying to schedule" in message


def refuses_dialect(message: str) -> bool:
    """Whether a translation, or a closing check, met an op of a kind that it does not take."""
    return _NO_DIALECT.search(message) is not None


# FileCheck


class Check(NamedTuple):
    directive: str
    """Such as `CHECK-NEXT`."""
    forbids: bool


def failed_check(message: str) -> Check | None:
    found = _CHECK.match(message)
    return Check(found[1] or found[3], found[2] == "excluded") if found else None


def checked_text(line: str, check: Check) -> str:
    """What follows the directive on its line of the test."""
    found = re.search(rf"{re.escape(check.directive)}[\w{{}}-]*:(.*)", line)
    return found[1].strip() if found else ""
