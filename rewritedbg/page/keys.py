"""Which of the debugger's actions a page has."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby

from rewritedbg.page.data import Key
from rewritedbg.session.actions import FOOTER
from rewritedbg.session.session import Action
from rewritedbg.views.legend import KEY_WIDTH
from rewritedbg.views.lines import BLANK, Line, Link, Span, line

MOVING = (
    *("next", "previous", "into", "back", "over", "back_over", "out", "up"),
    *("continue", "reverse", "first", "last", "next_pass", "previous_pass"),
)
"""Where each leads is worked out for every step."""
OF_A_RUN = (
    *MOVING,
    *("go_to", "return", "why", "passes", "filter", "clear"),
    *("explain", "spell_out", "source", "wrap", "zoom", "theme", "help"),
)
WORDS = {name: word for name, word in FOOTER.items() if name != "continue"}
"""For the buttons. Only a page with breakpoints has a use for one that continues."""
_IN_A_BROWSER = {
    "home": "Home",
    "end": "End",
    "backspace": "Backspace",
    "escape": "Escape",
    "space": " ",
    "backslash": "\\",
    "f1": "F1",
}
_TITLES = {"clear": "Clear it", "spell_out": "Spell out this step's ops"}
"""Where an action does less in a page."""


def offered(actions: Iterable[Action], names: Collection[str]) -> list[Action]:
    chosen = (each for each in actions if each.name in names)
    return [each._replace(title=_TITLES.get(each.name, each.title)) for each in chosen]


def keys_of(actions: Iterable[Action], words: Mapping[str, str]) -> list[Key]:
    """Those that have a word come first, in the words' order."""
    keys = {
        each.name: Key(
            each.name,
            [_IN_A_BROWSER.get(key, key) for key in each.keys],
            each.key.replace("backspace", "⌫"),
            each.title,
            words.get(each.name, ""),
        )
        for each in actions
    }
    return [keys[name] for name in dict.fromkeys([*words, *keys]) if name in keys]


def key_lines(actions: Iterable[Action]) -> Iterator[Line]:
    """Each does its action when it is clicked, for a screen with no keyboard."""
    for group, members in groupby(actions, lambda each: each.group):
        yield line(Span(group, "strong"))
        for each in members:
            key = Span(f" {each.key}".ljust(KEY_WIDTH), "key")
            yield line(key, each.title, link=Link("action", name=each.name), hang=KEY_WIDTH)
        yield BLANK
