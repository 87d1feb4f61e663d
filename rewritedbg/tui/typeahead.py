"""Hands on keys one at a time, each once the one before has had its effect.

Textual gives a key to whatever has the focus as it arrives. In a burst such as `g12⏎`, that would
be the pane that had it before the first key opened a dialog.
"""

from __future__ import annotations

import asyncio
from collections import deque
from typing import Any

from textual import events
from textual.app import App

_QUIET_TURNS = 3
"""Of the event loop. A message that is passed on waits in no queue for up to two."""
_MOST_TURNS = 2000


class Typeahead:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._keys: deque[events.Key] = deque()
        self._released: events.Key | None = None
        self._task: asyncio.Task[None] | None = None

    def holds(self, key: events.Key) -> bool:
        """If so, the app is sent the key again when its turn has come, if it still runs."""
        if key is self._released:
            return not self._app.screen_stack  # A key before it may have quit.
        if self._task and not self._task.done():
            self._keys.append(key)
            return True
        self._task = asyncio.create_task(self._release())
        return False

    async def _release(self) -> None:
        await self._quiet()
        while self._keys:
            self._released = self._keys.popleft()
            self._app.post_message(self._released)
            await self._quiet()

    async def _quiet(self) -> None:
        turns = 0
        for _ in range(_MOST_TURNS):
            await asyncio.sleep(0)
            if (turns := 0 if self._is_busy() else turns + 1) == _QUIET_TURNS:
                return

    def _is_busy(self) -> bool:
        if not self._app.screen_stack:
            return False
        screen = self._app.screen
        path = (screen.focused or screen).ancestors_with_self
        return not screen.is_mounted or any(each.message_queue_size for each in path)
