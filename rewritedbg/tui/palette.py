"""Puts every action in the command palette."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from rewritedbg.session.session import Action, Session
from rewritedbg.tui.screens.dimming import Dimming

if TYPE_CHECKING:
    from rewritedbg.tui.screens.debugger import DebuggerScreen


class Palette(CommandPalette, Dimming[None]):
    pass


class ActionCommands(Provider):
    @property
    def _session(self) -> Session:
        return cast("DebuggerScreen", self.screen).session

    async def discover(self) -> Hits:
        for each in self._session.actions:
            run = partial(self._session.do, each.name)
            yield DiscoveryHit(_with_key(Content(each.title), each), run, each.title)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for each in self._session.actions:
            if score := matcher.match(each.title):
                run = partial(self._session.do, each.name)
                yield Hit(score, _with_key(matcher.highlight(each.title), each), run, each.title)


def _with_key(title: Content, action: Action) -> Content:
    return Content.assemble(title, (f"  {action.key}", "$text-primary"))
