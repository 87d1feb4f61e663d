"""Opens a file in the user's editor."""

from __future__ import annotations

import os
import shlex
import subprocess
from pathlib import Path

import rewritedbg
from rewritedbg.errors import UserError
from rewritedbg.session.display import Display


def open_in_editor(display: Display, file: str, line: int) -> str | None:
    """Returns what went wrong. The name comes from the trace, so it is given as an absolute path,
    and to no shell."""
    installed = Path(rewritedbg.__file__).parent.parent / file
    path = installed if file.startswith("rewritedbg/") and os.path.isfile(installed) else file
    if not os.path.isfile(path):
        return f"There is no file '{file}' here to edit."
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        command = [*shlex.split(editor), f"+{line}", os.path.abspath(path)]
        with display.suspended():
            problem = _problem_running(command)
    except (UserError, ValueError) as error:
        problem = str(error)
    return problem and f"Cannot run '{editor}': {problem}; set EDITOR."


def _problem_running(command: list[str]) -> str | None:
    """An exception would leave the display suspended."""
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return error.strerror
    return None
