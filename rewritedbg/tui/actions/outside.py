"""Reaching outside the debugger: the editor, the clipboard and files."""

from __future__ import annotations

import os
import shlex
import subprocess
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import SuspendNotSupported

import rewritedbg
from rewritedbg import trace as traces
from rewritedbg.errors import UserError
from rewritedbg.report.ir_text import module_text
from rewritedbg.text import counted
from rewritedbg.tui.screens.dialogs import Prompt
from rewritedbg.tui.widgets.pane import Pane
from rewritedbg.views.attempt import declining_line, nearest_attempt
from rewritedbg.views.lines import Span, muted, remark
from rewritedbg.views.provenance import node_of

if TYPE_CHECKING:
    from rewritedbg.tui.screens.debugger import DebuggerScreen


def edit_source(screen: DebuggerScreen) -> None:
    subject = screen.cursor.subject
    at = screen.location_of(node_of(screen.index.trace, subject)) if subject else None
    file = at.file if at else next(iter(screen.index.trace.header.sources), "")
    edit(screen, file, at.line if at else 1)


def edit_pattern(screen: DebuggerScreen) -> None:
    step = nearest_attempt(screen.cursor.current)
    if step and step.pattern and step.pattern.file:
        edit(screen, step.pattern.file, declining_line(step) or step.pattern.line)
    else:
        screen.say(
            muted(
                "The trace does not say where this pattern is."
                if step
                else "No pattern is at this step."
            )
        )


def edit(screen: DebuggerScreen, file: str, line: int) -> None:
    """The name comes from the trace, so it is given as an absolute path, and to no shell."""
    installed = Path(rewritedbg.__file__).parent.parent / file
    path = installed if file.startswith("rewritedbg/") and os.path.isfile(installed) else file
    if not os.path.isfile(path):
        screen.say(Span(f"There is no file '{file}' here to edit.", "bad"))
        return
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        command = [*shlex.split(editor), f"+{line}", os.path.abspath(path)]
        with screen.app.suspend():
            problem = _problem_running(command)
    except (SuspendNotSupported, ValueError) as error:
        problem = str(error)
    if problem:
        screen.say(Span(f"Cannot run '{editor}': {problem}; set EDITOR.", "bad"))
    elif screen.opened.run.without:
        screen.say(Span("r", "key"), muted(" reloads and reruns"))


def _problem_running(command: list[str]) -> str | None:
    """An exception would leave the app suspended."""
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return error.strerror
    return None


def copy(screen: DebuggerScreen) -> None:
    pane = screen.focused if isinstance(screen.focused, Pane) else screen.op_tree
    _copy(screen, pane.copied())


def copy_module(screen: DebuggerScreen) -> None:
    snapshot = traces.Snapshot(screen.index.trace, screen.cursor.step)
    _copy(screen, module_text(snapshot) if snapshot.root else "")


def _copy(screen: DebuggerScreen, text: str) -> None:
    if text:
        screen.app.copy_to_clipboard(text)
    screen.say(
        Span(f"Copied {counted(len(text.splitlines()), 'line')}.", "good" if text else "muted")
    )


def save(screen: DebuggerScreen) -> None:
    warned_of = set()

    def write(name: str) -> str:
        path = os.path.expanduser(name)
        if not name or "\0" in name:
            raise UserError("give the name of a file")
        if os.path.lexists(path) and path not in warned_of:
            warned_of.add(path)
            raise UserError(f"{name} exists; enter again replaces it")
        traces.save(screen.index.trace, path)
        return name

    def saved(name: str | None) -> None:
        if name:
            screen.say(Span(f"Saved {name}.", "good"))

    stem = "".join(filter(str.isprintable, screen.opened.run.title)).partition(".")[0].strip("<>")
    hint = remark("A name that ends in .gz is compressed.")
    screen.app.push_screen(Prompt("Save the trace", write, hint, f"{stem}.rwtrace"), saved)


def quit(screen: DebuggerScreen) -> None:
    screen.app.exit()
