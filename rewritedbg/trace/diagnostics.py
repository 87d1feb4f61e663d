"""The one place that understands wording: that of MLIR 15 to 22, and of traces that lack a field.

Everything else asks here, and gets data.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from rewritedbg.trace import events as ev
from rewritedbg.trace.snapshot import Location
from rewritedbg.trace.steps import Step

# Until MLIR 20, an erased op whose result was still used had an error of its own.
_ILLEGAL = re.compile(r"failed to legalize operation '([^']+)'(?! marked as erased)")
_LIVE_CAST = re.compile(
    r"unresolved .{0,40}materialization|remained live after conversion|' marked as erased"
)
_CAST_TYPES = re.compile(r"materialization from (.*?) to (.*) that remained live")
_REPLACED = re.compile(r"operation '([^']+)' (?:that remained live|marked as erased)")
_LIVE_USER = re.compile(r'live user (?:here|of result #\d+): ((?:%[^=]* = )?"?([\w.]+).*)')
_PLACE = re.compile(r"(.*):(\d{1,9}):(\d{1,9})")
_UNCONVERTED = re.compile(r"unable to convert type for (.+?), type was '(.*)'$", re.DOTALL)
_GROUNDS: dict[ev.Ground, re.Pattern[str]] = {
    "recursion": re.compile(r"(the )?pattern was already applied"),
    "operand-type": re.compile(r"unable to convert type for operand #"),
    "type": re.compile(r"unable to convert type for "),
    "one-to-many": re.compile(r"pattern '.*' does not support 1:N conversion"),
    "made": re.compile(r"failed to legalize generated "),
    "changed": re.compile(r"failed to legalize operation updated in-place|operation .* became ill"),
}
# fmt: off
Topic = Literal[
    "dominance", "terminator", "blocks", "operand", "result", "attribute", "parent", "agreement",
    "values", "sources", "arity", "types", "anything",
]
# fmt: on
_TOPICS: dict[Topic, re.Pattern[str]] = {
    "dominance": re.compile(r"operand #(\d+).{0,80} does not dominate"),
    "terminator": re.compile(r"(?:no|a) terminator|must be the last operation|regions to end with"),
    "blocks": re.compile(
        r"to have (?:0 or )?(?:\d+|one) blocks?|region with (?:at most )?\d+ block"
    ),
    "operand": re.compile(r"operand #(\d+) must be"),
    "result": re.compile(r"result #(\d+) must be"),
    "attribute": re.compile(r"(?:attribute|property) '([\w.]+)'"),
    "parent": re.compile(r"expects parent op|defined outside"),
    "agreement": re.compile(r"requires (?:the|all operands to have the) same|' to match '"),
    "values": re.compile(r"(?:operand|result) '\w+' must be"),
    "sources": re.compile(r"(?:used as a|be a(?: valid)?) (?:dimension|symbol)\b"),
    "arity": re.compile(
        r"number of (?:operands|results).{0,20} for callee|has \d+ operands, but enclosing"
    ),
    "types": re.compile(r"\btypes?\b"),
}
_OF_BODY = re.compile(r"region|block|body|yield|return|terminator|argument|successor|branch", re.I)
_UNEXPECTED = "unexpected error: "
_SEVERITY = "(?:error|warning|note|remark)"
_MISMATCH = re.compile(
    rf"^(.*?): error: (unexpected {_SEVERITY}: .*|expected {_SEVERITY} .* was not produced|"
    rf"'{_SEVERITY}' diagnostic emitted when expecting .*)",
    re.MULTILINE,
)
_EXPECTATION = re.compile(
    rf"expected-({_SEVERITY})(-re)? *(?:@([+-]\d{{1,9}}|above|below|unknown))? *\{{\{{(.*)\}}\}}$"
)
_VERIFYING = re.compile(r"(^|\s)--?verify-diagnostics\b(?!=(false|0))")


# The driver's errors


def illegal_op(message: str) -> str:
    """The name of the op at which the driver gave up; empty for any other message."""
    found = _ILLEGAL.match(message)
    return found[1] if found else ""


def is_marked_illegal(message: str) -> bool:
    """Whether that op had a rule against it, and did not merely lack one for it."""
    return "marked illegal" in message


def is_live_cast(message: str) -> bool:
    """Whether every op had its turn, and then an old value was still needed."""
    return _LIVE_CAST.search(message) is not None


def live_cast_types(message: str) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """What the cast takes, and what it gives."""
    if not (found := _CAST_TYPES.search(message)):
        return None
    inputs, results = (tuple(re.findall(r"'([^']*)'", each)) for each in found.groups())
    return inputs, results


def replaced_op(message: str) -> str:
    """Until MLIR 20, a live cast's error named the op that was replaced, and not the types."""
    found = _REPLACED.search(message)
    return found[1] if found else ""


class LiveUser(NamedTuple):
    printed: str
    name: str


def live_user(note: str) -> LiveUser | None:
    found = _LIVE_USER.search(note)
    return LiveUser(found[1].removesuffix(" ({"), found[2]) if found else None


def parse_location(text: str) -> Location | None:
    found = _PLACE.fullmatch(text)
    return Location(found[1], int(found[2]), int(found[3])) if found else None


# The driver's reasons


def ground_in(reason: str) -> ev.Ground:
    return next((ground for ground, words in _GROUNDS.items() if words.match(reason)), "own")


def ground_of(attempt: Step) -> ev.Ground:
    """What kind of reason ended an attempt."""
    return attempt.ground or ground_in(attempt.reason or "")


def unconverted_type(reason: str) -> tuple[str, str] | None:
    """What has the type, such as `operand #1`, and the type. A log says no more of types."""
    found = _UNCONVERTED.search(reason)
    return (found[1], found[2]) if found else None


# The target's rules


def asks_callback(rule: str) -> bool:
    return " is legal if " in rule


def callback_subject(rule: str) -> str:
    """What a callback is for, if its condition is not known; else empty."""
    subject, is_opaque, _ = rule.partition(" is legal if its callback says so")
    return subject.replace("any other op", "ops with no other rule") * bool(is_opaque)


def is_rule_for_op(rule: str) -> bool:
    """Whether it was made for one op, and not for a dialect or for all others."""
    return rule.startswith("op '")


# The verifier's errors


class Complaint(NamedTuple):
    about: Topic
    which: str = ""
    """The number of an operand or a result, or the name of an attribute."""
    words: str = ""

    @property
    def speaks_of_body(self) -> bool:
        return bool(_OF_BODY.search(self.words))

    @property
    def may_mean_unquoted_types(self) -> bool:
        is_quoted = re.search(r"'!?[\w.]+<|'(?:[su]?i|b?f)\d+'", self.words)
        return self.about in ("agreement", "types", "anything") and not is_quoted

    @property
    def is_about_own_values(self) -> bool:
        """So it does not matter which op is around this one."""
        return self.about in ("dominance", "operand", "result", "agreement", "values")


def complaint_in(message: str) -> Complaint:
    for topic, words in _TOPICS.items():
        if found := words.search(message):
            return Complaint(topic, next(filter(None, found.groups()), ""), message)
    return Complaint("anything", "", message)


# `--verify-diagnostics`


def mismatches_in(stderr: str) -> list[ev.Diagnostic]:
    """What the tool said of diagnostics that were not as the input expects."""
    found = _MISMATCH.findall(stderr)
    return [ev.Diagnostic("error", message, 0, place, "mismatch") for place, message in found]


def shows_verifying(mismatch: str) -> bool:
    """MLIR 22 misses an expected diagnostic even without the option, so that shows nothing."""
    return not mismatch.startswith("expected ")


def unwrapped(message: str) -> str:
    """The error itself, where the tool called it unexpected."""
    return message.removeprefix(_UNEXPECTED)


def expected_errors(source: str) -> Iterator[tuple[int, list[str]]]:
    """For each `expected-error`: the line that it is for, or 0, and the words that it must hold.

    A regular expression among them is not run: it stands for any text.
    """
    above = 0
    waiting: list[list[str]] = []
    for number, line in enumerate(source.split("\n"), 1):
        found = _EXPECTATION.search(line.rstrip()) if "expected-" in line else None
        if not found:
            yield from ((number, words) for words in waiting)
            above, waiting = number, []
        elif found[1] == "error":
            words = re.split(r"\{\{.*?\}\}", found[4]) if found[2] else [found[4]]
            match found[3]:
                case "below":
                    waiting.append(words)
                case "above" | "unknown":
                    yield (above if found[3] == "above" else 0), words
                case offset:
                    yield number + int(offset or 0), words


# The command


def verifies_diagnostics(header: ev.Header) -> bool:
    return header.verifies_diagnostics or any(map(_VERIFYING.search, header.command))


def disabled_patterns(header: ev.Header) -> list[str]:
    if header.disabled is not None:
        return header.disabled
    words = header.command
    own = words[: words.index("--")] if "--" in words else words
    return [name for flag, name in pairwise(own) if flag == "--disable-pattern"]
