"""Ranks what a tool says that it can do by the words that it shares with a finding."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rewritedbg.report.why.known import dialect_of
from rewritedbg.rerun.advice.ailment import Ailment
from rewritedbg.rerun.tool_help import ListedPass

_PASSES, _SWITCHES = 10, 3
"""How many are worth a rerun."""
_STEM = 6
_SIMPLIFIES = re.compile(
    r"decompos|expand|emulat|legaliz|generaliz|lower|unroll|flatten|convert|infer|refine"
)
"""A pass that makes ops plainer."""
_NO_CURE = re.compile(
    r"(^|-)(test|print|view|dump|snapshot|verify|validate|check|strip|erase|drop|remove|dce|eliminate"
    r"|ignore|skip|unknown|unchecked|only|disable|no)(-|$)"
)
"""These look on, or get rid of the code or of the check that objects to it."""
_FILLER = re.compile(
    "the|and|for|with|not|can|only|was|are|has|have|that|this|from|into|must|one|any|all|its|"
    "ops|pass|operat|dialec|failed|suppor|unsupp|types?|legali|expect|error"
)


def likely_passes(ailment: Ailment) -> list[str]:
    """Those that speak of the op's dialect, or of a rare word of the failure."""
    finding = ailment.finding
    own = _words([dialect_of(finding.op), finding.cause.subject * (finding.cause.what == "type")])
    passes = {name: each for name, each in ailment.listed.items() if not each.is_pipeline}
    texts = {name: _words([name, each.summary]) for name, each in passes.items()}
    shared = _shared(_clues(ailment) | own, texts)
    dialects = _words(map(dialect_of, ailment.trace.op_names))

    def score(each: ListedPass) -> float:
        named = _words([each.name])
        is_ours, is_conversion = own & texts[each.name], each.name.startswith("convert-")
        # A pass for another dialect has nothing to work on.
        if _NO_CURE.search(each.name) or not (is_ours or named & dialects or is_conversion):
            return 0
        fits = 2 * bool(own & named) + 2 * bool(_SIMPLIFIES.search(each.name))
        return shared[each.name] + fits - 3 * (each.name in ailment.ran)

    return _best({name: score(each) for name, each in passes.items()}, _PASSES, least=4)


def likely_switches(ailment: Ailment, name: str) -> list[str]:
    """Of one pass."""
    switches = ailment.listed[name].switches if name in ailment.listed else {}
    given = {each.key for each in ailment.passes.settings(name)}
    texts = {key: _words([key, summary]) for key, summary in switches.items()}
    shared = _shared(_clues(ailment) - _words([name]), texts)
    wanted = {key: shared[key] for key in switches if key not in given and not _NO_CURE.search(key)}
    return _best(wanted, _SWITCHES, least=1)


def _clues(ailment: Ailment) -> set[str]:
    cause = ailment.finding.cause
    return _words([ailment.finding.op, cause.subject, cause.detail, *ailment.type_kinds])


def _shared(clues: set[str], texts: Mapping[str, set[str]]) -> dict[str, float]:
    """A word counts for more, the fewer texts have it."""
    counts = Counter(word for words in texts.values() for word in words & clues)
    weights = {word: math.log((len(texts) + 1) / count) for word, count in counts.items()}
    return {name: sum(map(weights.__getitem__, words & clues)) for name, words in texts.items()}


def _best(scores: Mapping[str, float], count: int, least: float) -> list[str]:
    ranked = sorted(scores, key=lambda name: -round(scores[name], 6))
    return [name for name in ranked[:count] if scores[name] >= least]


def _words(texts: Iterable[str]) -> set[str]:
    words = re.findall(r"[a-z][a-z\d]{2,}", " ".join(texts).lower())
    stems = {word.removesuffix("ing")[:_STEM] for word in words}
    return {each for each in stems if not _FILLER.fullmatch(each)}
