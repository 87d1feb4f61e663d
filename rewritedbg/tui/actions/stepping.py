"""Moving from step to step."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.tui import captions
from rewritedbg.tui.screens.dialogs import Prompt
from rewritedbg.views.lines import Link, Span, muted, remark
from rewritedbg.views.outline import step_numbered

if TYPE_CHECKING:
    from rewritedbg.tui.screens.debugger import DebuggerScreen

_AT_END, _AT_START = "There is no later step.", "There is no earlier step."


def _or_say(screen: DebuggerScreen, moved: bool, why_not: str) -> None:
    if not moved:
        screen.say(muted(why_not))


def into(screen: DebuggerScreen) -> None:
    _or_say(screen, screen.cursor.step_into(), _AT_END)


def over(screen: DebuggerScreen) -> None:
    cursor, left = screen.cursor, screen.cursor.current
    _or_say(screen, cursor.step_over(), _AT_END)
    if left and left.kind == "pass" and cursor.step > left.number + 1:
        keys = [Span("backspace", "key"), muted(" returns, "), Span("s", "key"), muted(" steps in")]
        screen.say(muted("Went over the whole pass: "), keys)


def out(screen: DebuggerScreen) -> None:
    _or_say(screen, screen.cursor.step_out(), _AT_END)


def back(screen: DebuggerScreen) -> None:
    _or_say(screen, screen.cursor.step_back(), _AT_START)


def back_over(screen: DebuggerScreen) -> None:
    _or_say(screen, screen.cursor.step_back_over(), _AT_START)


def up(screen: DebuggerScreen) -> None:
    _or_say(screen, screen.cursor.step_up(), "No step is around this one.")


def jump_back(screen: DebuggerScreen) -> None:
    _or_say(screen, screen.cursor.jump_back(), "There is no jump to return from.")


def first(screen: DebuggerScreen) -> None:
    screen.cursor.jump(screen.cursor.first)


def last(screen: DebuggerScreen) -> None:
    screen.cursor.jump(screen.cursor.last)


def run(screen: DebuggerScreen, forwards: bool) -> None:
    if stopping := screen.cursor.run(forwards):
        screen.say(captions.stopped(stopping, screen.cursor.step))
    else:
        screen.say(muted(f"No breakpoint stopped it before the {'end' if forwards else 'start'}."))


def go_to(screen: DebuggerScreen) -> None:
    cursor, hint = screen.cursor, remark(f"From 1 to {screen.cursor.last}, or end.")
    prompt = Prompt("Go to step", lambda text: step_numbered(cursor.trace, text), hint)
    screen.app.push_screen(prompt, lambda step: screen.go(Link("step", step) if step else None))
