"""How explanations spell passes, types and lists."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from rewritedbg.pass_options import name_and_options, settings
from rewritedbg.report.why.finding import Evidence
from rewritedbg.trace import Step
from rewritedbg.trace.diagnostics import asks_callback, callback_subject
from rewritedbg.views.sites import pattern_name

_LISTED = 8
"""How many like lines of evidence are shown before the rest are only counted."""

_LONGEST_QUOTED = 240
_UNSET = ("", "0", "false")


def pass_name(step: Step) -> str:
    """The pass that a step lies in; empty if the trace does not say."""
    enclosing = step.enclosing_pass
    return name_and_options(enclosing.detail)[0] if enclosing else ""


def pass_label(step: Step) -> str:
    """`pass_name` with the options that are set, if they are few. Never empty."""
    enclosing = step.enclosing_pass
    if enclosing is None:
        return "the conversion"
    name, options = name_and_options(enclosing.detail)
    shown = " ".join(each.spelling for each in settings(options) if each.value not in _UNSET)
    return f"{name}{{{shown}}}" if 0 < len(shown) <= 48 else name


def actor(step: Step) -> str:
    """The pattern or fold that a step is."""
    return f"pattern {pattern_name(step)}" if step.kind == "pattern" else "a fold"


def rule_of(verdict: Step) -> str:
    """With what its callback said, where that is why the op is illegal."""
    if verdict.outcome != "illegal" or not asks_callback(verdict.detail):
        return verdict.detail
    if subject := callback_subject(verdict.detail):
        return f"the legality callback for {subject} said no"
    return f"{verdict.detail}, which is not so here"


def sentence(text: str) -> str:
    """With a capital and a full stop. A leading name keeps its case."""
    if re.match(r"(the|a|an|its|it|pattern|no|every) ", text):
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", '."', "?")) else text + "."


def brief(text: str, limit: int = _LONGEST_QUOTED) -> str:
    text = " ".join(text[: 2 * limit].split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def ends(text: str, limit: int = _LONGEST_QUOTED) -> str:
    """As `brief`, but without the middle: a frame begins with its name and ends with its place."""
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[1 - limit // 2 :]}"


def gist(message: str) -> str:
    """A message without its numbers, symbols and quotations, so that like ones compare equal."""
    return re.sub(r"'[^']*'|\"[^\"]*\"|<.*>|[@%][\w.$-]+|\w*\d\w*", "_", brief(message))


def listed(words: Iterable[str], limit: int = 4) -> str:
    """`a`, `a and b`, `a, b and c`; past the limit, `a, b and 7 others`."""
    items = list(dict.fromkeys(words))
    if len(items) > limit:
        items[limit - 1 :] = [f"{len(items) - limit + 1} others"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def type_list(types: Sequence[str]) -> str:
    return brief(types[0] if len(types) == 1 else f"({', '.join(types)})")


def first_few(lines: Iterable[Evidence], count: int) -> list[Evidence]:
    """The first of `count` lines. Only those that are shown are made."""
    shown = list(islice(lines, _LISTED))
    return shown + [Evidence(f"… and {count - len(shown)} more")] * (count > len(shown))
