"""What can be asked about the addresses of one binary. An answer is the user's frames, if any."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import chain

from rewritedbg.record.probe.sites.plumbing import is_plumbing, short_function
from rewritedbg.record.probe.sites.symbolizer import Symbolizer
from rewritedbg.record.probe.x86_64 import callees
from rewritedbg.trace.events import Frame

Answers = dict[int, list[Frame]]

_CALLABLE = re.compile(r"(^|::)(lambda|operator)$")
_LAMBDA_AHEAD = re.compile(r"::(?=\{lambda|\$_\d)")
_WRAPPER = re.compile(r"\{lambda|\$_\d|operator\(\)|__invoke|^_Z")
"""A name that is too long to demangle stays as it is."""
_OP_CLASS = re.compile(r"RegisteredOperationName::Model<([\w:() ]+)>$")
_MOST_WRAPPERS = 10
"""How many calls may lie between a `std::function` and what it was made of."""


def _callers(symbolizer: Symbolizer, addresses: Collection[int]) -> Answers:
    """A return address is that of the instruction after the call."""
    found = symbolizer.frames([each - 1 for each in addresses])
    return {at + 1: [f for f in frames if not is_plumbing(f)] for at, frames in found.items()}


def _entries(symbolizer: Symbolizer, addresses: Collection[int]) -> Answers:
    """Where a function begins. One that TableGen wrote from a rule is the user's."""
    outermost = {at: frames[-1] for at, frames in symbolizer.frames(addresses).items()}
    return {at: [each] for at, each in outermost.items() if not is_plumbing(each) or _is_rule(each)}


def _is_rule(frame: Frame) -> bool:
    return frame.file.endswith(".inc") and frame.function.endswith("matchAndRewrite")


def _folds(symbolizer: Symbolizer, addresses: Collection[int]) -> Answers:
    """The name of an op's table of virtual functions holds its class, and that has the `fold`."""
    wanted = {
        at: f"_ZN{''.join(map(_mangled, found[1].split('::')))}4foldE*"
        for at, name in symbolizer.names(addresses).items()
        if (found := _OP_CLASS.search(name))
    }
    folds = symbolizer.binary.functions(set(wanted.values()), b"4fold") if wanted else {}
    places = _entries(symbolizer, [each.address for each in folds.values()])
    return {at: places.get(folds[name].address, []) for at, name in wanted.items() if name in folds}


def _mangled(name: str) -> str:
    return "12_GLOBAL__N_1" if name == "(anonymous namespace)" else f"{len(name)}{name}"


def _callbacks(symbolizer: Symbolizer, addresses: Collection[int]) -> Answers:
    """The function behind a `std::function` is a library's. It calls or inlines the user's."""
    names = symbolizer.names(addresses)
    code_at, behind = symbolizer.binary.code_at, symbolizer.binary.behind
    answers = {at: list(_lambdas_in(name))[:1] for at, name in names.items()}
    searches = {at: {at} for at in addresses} if symbolizer.has_lines else {}
    for _ in range(_MOST_WRAPPERS):
        walks = {at: callees(code_at(at), at) for at in set(chain(*searches.values()))}
        frames = symbolizer.frames(set(chain(*(each.instructions for each in walks.values()))))
        for entry, reached in list(searches.items()):
            own = [walks[at] for at in sorted(reached)]
            stacks = [frames.get(at, []) for each in own for at in each.instructions]
            if found := _first_callable(stacks):
                answers[entry], searches[entry] = [found], set()
            else:
                searches[entry] = {behind(at) for each in own for at in each.calls}
        called = symbolizer.names(set(chain(*searches.values())))
        wrappers = {at for at, name in called.items() if _WRAPPER.search(name)}
        searches = {entry: at & wrappers for entry, at in searches.items() if at & wrappers}
    return answers


def _first_callable(stacks: list[list[Frame]]) -> Frame | None:
    """The first line that is seen of the outermost lambda or functor of the user's."""
    outermost = (next((f for f in reversed(each) if not is_plumbing(f)), None) for each in stacks)
    found = [each for each in outermost if each and each.file and _CALLABLE.search(each.function)]
    return min((f for f in found if f.file == found[0].file), key=lambda f: f.line, default=None)


def _lambdas_in(name: str) -> Iterator[Frame]:
    """Those of the user's that a template's arguments name."""
    for mark in _LAMBDA_AHEAD.finditer(name):
        depth, start = 0, mark.start()
        while start and (depth or name[start - 1] not in "<(,"):
            start -= 1
            depth += (name[start] in ")>") - (name[start] in "(<")
        frame = Frame(short_function(name[start : mark.start()]) + "::lambda")
        if not is_plumbing(frame):
            yield frame


_QUESTIONS: dict[str, Callable[[Symbolizer, Collection[int]], Answers]] = {
    "caller": _callers,
    "entry": _entries,
    "fold": _folds,
    "callback": _callbacks,
}


def answers_to(symbolizer: Symbolizer, asked: Mapping[str, Collection[int]]) -> dict[str, Answers]:
    """By question."""
    symbolizer.frames([*asked.get("entry", ()), *(each - 1 for each in asked.get("caller", ()))])
    return {kind: _QUESTIONS[kind](symbolizer, addresses) for kind, addresses in asked.items()}
