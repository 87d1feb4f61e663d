"""Drives the real debugger, and reads what is on its screen."""

import asyncio
from contextlib import asynccontextmanager

from textual.geometry import Offset

from rewritedbg.cli.debugging import run_or_cases
from rewritedbg.record.source import Source
from rewritedbg.tui.app import DebuggerApp
from rewritedbg.tui.screens.debugger import DebuggerScreen
from rewritedbg.tui.screens.waiting import Waiting
from tests.tools import SAMPLES

LARGE, SMALL = (160, 48), (80, 24)


def sample(name):
    path = SAMPLES / f"{name}.mlir"
    patterns = path.with_suffix(".py")
    return Source(str(path), patterns=(str(patterns),) if patterns.exists() else ())


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def debugger(self):
        return next(each for each in self.app.screen_stack if isinstance(each, DebuggerScreen))

    @property
    def session(self):
        return self.debugger.session

    @property
    def step(self):
        return self.session.cursor.step

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await asyncio.sleep(0.01)
        await self.pilot.pause()

    async def settle(self):
        await self.pilot.pause()
        await self.until(lambda: not isinstance(self.app.screen, Waiting) and not self.app.workers)

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.settle()

    async def enter(self, key, text):
        """Open a dialog, and answer it."""
        await self.press(key)
        self.app.screen.query_one("Input").value = text
        await self.press("enter")

    async def go(self, step):
        self.session.cursor.move(step)
        await self.pilot.pause()

    def rows(self, selector=None):
        """What is drawn, in one widget or on the whole screen."""
        screen = self.app.screen
        strips = screen._compositor.render_strips()
        if selector is None:
            return [strip.text for strip in strips]
        x, y, width, height = screen.query_one(selector).region
        return [strip.crop(x, x + width).text for strip in strips[y : y + height]]

    def sees(self, selector=None):
        """The same as one line, with no frame and single spaces, so that wrapping has no say."""
        if selector is None:
            return " ".join(" ".join(self.rows()).split())
        framed = self.app.screen.query_one(selector).gutter.left and selector not in _BARS
        rows = [row[1:-1] if framed else row for row in self.rows(selector)]
        return " ".join(" ".join(rows).split())

    def where(self, selector, text):
        y, row = next((y, row) for y, row in enumerate(self.rows(selector)) if text in row)
        return self.app.screen.query_one(selector).region.offset + Offset(row.index(text), y)

    async def click(self, selector, text, times=1):
        await self.pilot.click(offset=self.where(selector, text), times=times)
        await self.settle()

    def lit(self, selector):
        """The words that are shown as selected."""
        pane = self.app.screen.query_one(selector)
        strips = pane.render_lines(pane.outer_size.region)
        return [each.text for strip in strips for each in strip if each.style.underline]


_BARS = ("#title", "#keys", "#timeline")


@asynccontextmanager
async def debugging(start, size=LARGE, **options):
    """`start` is a sample's name, a `Source`, or what the app takes."""
    start = sample(start) if isinstance(start, str) else start
    app = DebuggerApp(run_or_cases(start) if isinstance(start, Source) else start, **options)
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        await user.settle()
        yield user


async def steps_after(user, *keys):
    steps = []
    for key in keys:
        await user.press(key)
        steps.append(user.step)
    return steps
