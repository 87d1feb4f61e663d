"""Widgets repaint only what changed, in frames of their own. That must not show."""

from contextlib import asynccontextmanager

import pyte
import pytest
from textual._context import visible_screen_stack
from textual.strip import Strip
from textual.widget import Widget

from rewritedbg.tui.app import DebuggerApp
from rewritedbg.tui.screens.debugger import DebuggerScreen
from rewritedbg.tui.widgets.canvas import Canvas
from tests.tui.driving import LARGE, SMALL, debugging

KEYS = [*"ssssssnnp", "tab", "down", "tab", *"xsxfsfdsd+n|n|d=>Tp", "i", "down", "escape", "<"]
each_size = pytest.mark.parametrize("size", [LARGE, SMALL], ids=["large", "small"])


@pytest.fixture
def watching(monkeypatch):
    """Like `debugging`, with a terminal emulator that is sent each update."""

    @asynccontextmanager
    async def start(size):
        terminal = pyte.Screen(*size)
        stream = pyte.Stream(terminal)

        def display(app, _screen, update):
            if update is not None:
                stream.feed(update.render_segments(app.console))

        monkeypatch.setattr(DebuggerApp, "_display", display)
        async with debugging("at", size) as user:
            yield user, terminal

    return start


@each_size
async def test_the_updates_add_up_to_the_screen(size, watching):
    async with watching(size) as (user, terminal):
        for key in KEYS:
            await user.press(key)
            await user.until(lambda: terminal.display == user.rows())
        assert "step 0/36" in terminal.display[0]


@each_size
@pytest.mark.parametrize("name", ["at", "failing/declined"])
async def test_the_first_frame_has_the_final_layout(size, name, monkeypatch):
    frames = []

    def display(_app, screen, update):
        if isinstance(screen, DebuggerScreen) and update is not None:
            frames.append([strip.text for strip in screen._compositor.render_strips()])

    monkeypatch.setattr(DebuggerApp, "_display", display)
    async with debugging(name, size) as user:
        assert frames[0] == user.rows()


def cells(strips):
    return [[(c, each.style) for each in strip for c in each.text] for strip in strips]


@each_size
@pytest.mark.parametrize("no_color", [False, True])
async def test_frames_are_as_textual_draws_them(size, no_color, monkeypatch):
    if no_color:
        monkeypatch.setenv("NO_COLOR", "1")
    async with debugging("at", size) as user:
        for key in KEYS:
            await user.press(key)
            for canvas in (each for each in user.app.screen.query(Canvas) if each.region):
                crop = canvas.region.reset_offset
                ours = canvas.render_lines(crop)
                with monkeypatch.context() as patch:
                    patch.setattr(
                        canvas, "render_line", lambda y, c=canvas: Strip(c._rows[y].segments)
                    )
                    canvas._styles_cache.clear()
                    assert cells(ours) == cells(Widget.render_lines(canvas, crop))
                    canvas._styles_cache.clear()


async def test_what_is_behind_a_dialog_follows_the_size_and_the_theme():
    def ground():
        [first, *_] = user.app.screen.render_lines(user.app.screen.region)[0]
        return first.style.bgcolor.triplet.red

    async with debugging("at") as user:
        await user.press("l")
        await user.pilot.resize_terminal(130, 40)
        await user.until(lambda: user.rows()[0].endswith("step 0/36 "))
        assert ground() < 100
        user.app.theme = "rewritedbg-light"
        await user.until(lambda: ground() > 200)


@each_size
@pytest.mark.parametrize("key", ["l", "ctrl+p"])
async def test_what_is_behind_a_dialog_is_dimmed_as_textual_dims_it(size, key):
    def colours(strips):
        return [[(c, c != " " and s.color, s.bgcolor) for c, s in row] for row in cells(strips)]

    async with debugging("at", size) as user:
        await user.press(key)
        dialog = user.app.screen
        ours = dialog.render_lines(dialog.region)
        visible_screen_stack.set([user.debugger])
        assert colours(ours) == colours(Widget.render_lines(dialog, dialog.region))
