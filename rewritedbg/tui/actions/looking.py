"""Following the selection, and other ways to look at a step."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewritedbg.trace import Snapshot
from rewritedbg.tui.help import help_lines
from rewritedbg.tui.screens.dialogs import Listing
from rewritedbg.tui.theme import DARK, LIGHT
from rewritedbg.tui.widgets.op_tree import View
from rewritedbg.views.lines import Link, muted
from rewritedbg.views.provenance import (
    node_of,
    provenance_lines,
    replacing_step,
    users_of,
)
from rewritedbg.views.rules import rule_lines

if TYPE_CHECKING:
    from rewritedbg.tui.screens.debugger import DebuggerScreen


def _subject(screen: DebuggerScreen) -> Link | None:
    if screen.cursor.subject is None:
        screen.say(muted("Select an op or a value first."))
    return screen.cursor.subject


def inspect(screen: DebuggerScreen) -> None:
    if subject := _subject(screen):
        lines = provenance_lines(screen.index, subject, screen.cursor.step)
        screen.app.push_screen(Listing("Inspect", lines), screen.go)


def definition(screen: DebuggerScreen) -> None:
    """Of a value; from an op, of its first operand."""
    if subject := _subject(screen):
        snapshot, node = Snapshot(screen.index.trace, screen.cursor.step), subject.number
        if subject.kind == "value":
            screen.go(subject)
        elif operands := () if snapshot.is_block(node) else snapshot.operands(node):
            screen.go(Link("value", operands[0]))
        else:
            screen.say(muted("It has no operand."))


def next_user(screen: DebuggerScreen) -> None:
    """The selection stays, so that the key can be pressed again."""
    if subject := _subject(screen):
        cursor, row = screen.cursor, screen.op_tree.cursor
        users = list(dict.fromkeys(users_of(Snapshot(cursor.trace, cursor.step), subject)))
        if not users:
            screen.say(
                muted(cursor.trace.header.missing.get("ir", "Nothing uses it at this step."))
            )
            return
        at = (users.index(row.node) + 1) % len(users) if row and row.node in users else 0
        screen.op_tree.focus()
        screen.op_tree.show(screen.index, cursor.step, users[at])
        screen.select(subject)
        screen.say(muted(f"User {at + 1} of {len(users)}: "), cursor.trace.op_name(users[at]))


def birth(screen: DebuggerScreen) -> None:
    if subject := _subject(screen):
        trace = screen.index.trace
        _visit(screen, subject, trace.birth(node_of(trace, subject)), "It is part of the input.")


def replacement(screen: DebuggerScreen) -> None:
    if subject := _subject(screen):
        _visit(screen, subject, replacing_step(screen.index, subject), "It stays to the end.")


def _visit(screen: DebuggerScreen, subject: Link, step: int | None, why_not: str) -> None:
    if step:
        screen.cursor.jump(step)
        screen.go(subject)
    else:
        screen.say(muted(why_not))


def clear(screen: DebuggerScreen) -> None:
    cursor = screen.cursor
    if cursor.selection or cursor.matches.query or screen.op_tree.view != "held":
        cursor.selection, screen.op_tree.view = None, "held"
        cursor.matches = cursor.matches._replace(query="", steps=[], ops=[])
        screen.show_step()
    else:
        screen.post_message(screen.Left())


def view(screen: DebuggerScreen, view: View) -> None:
    """Asking again goes back to the IR as the driver holds it."""
    screen.op_tree.view = "held" if screen.op_tree.view == view else view
    screen.op_tree.show(screen.index, screen.cursor.step)


def rules(screen: DebuggerScreen) -> None:
    cursor, subject = screen.cursor, screen.cursor.subject
    node = node_of(cursor.trace, subject) if subject else 0
    lines = rule_lines(screen.index, cursor.step, node if cursor.trace.op_name(node) else 0)
    screen.app.push_screen(Listing("Target and type converter", lines), screen.go)


def explain(screen: DebuggerScreen) -> None:
    screen.toggle_class("-explaining")


def source(screen: DebuggerScreen) -> None:
    screen.toggle_class("-source-toggled")


def zoom(screen: DebuggerScreen) -> None:
    if screen.maximized:
        screen.minimize()
    elif screen.focused:
        screen.maximize(screen.focused, container=False)


def theme(screen: DebuggerScreen) -> None:
    app = screen.app
    if app.no_color:
        screen.say(muted("NO_COLOR is set, so the terminal's own colours are used."))
    else:
        app.theme = (LIGHT if app.current_theme.dark else DARK).name


def help(screen: DebuggerScreen) -> None:
    lines = help_lines(screen.actions, screen.size.width, screen.index.trace)
    screen.app.push_screen(Listing("Help", lines), screen.go)
