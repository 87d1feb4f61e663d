"""Points a user's command at a scratch folder, so that a rerun writes none of the user's files.

Which arguments are outputs cannot be known for every tool, so none is trusted: each file that the
command names is replaced by a copy, and each path where it could create one is moved as well.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from rewritedbg.errors import UserError

_TOKEN = re.compile(r"""[^\s=,{}<>;|&'"]+""")
_JOINED_FLAG = re.compile(r"-[oILJ](?=[./])")
_LIBRARY = re.compile(r"\.(so|dylib)(\.|$)")


class Unconfinable(UserError):
    """The command cannot be run again with all of its files in the scratch folder."""


def confined(command: Sequence[str], folder: Path, texts: Mapping[str, str]) -> tuple[str, ...]:
    """The command as it should run in `folder`. `texts` stand in for what some files hold."""
    moved: dict[str, str] = {}

    def move(path: str) -> str:
        if path not in moved:
            target = folder / str(len(moved)) / os.path.basename(path)
            target.parent.mkdir()
            if path in texts:
                target.write_text(texts[path], "utf-8", "surrogateescape")
            elif os.path.isfile(path):
                shutil.copy(path, target)
            moved[path] = str(target)
        return moved[path]

    def relocated(word: str) -> str | None:
        flag = word[: joined.end()] if (joined := _JOINED_FLAG.match(word)) else ""
        path = word.removeprefix(flag)
        if path.startswith("@") and os.path.isfile(path[1:]):
            raise Unconfinable(f"the response file {path[1:]} may name files that a rerun writes")
        if os.path.isdir(path) and flag in ("-I", "-L"):
            return flag + os.path.abspath(path)
        if os.path.isdir(path) and "/" in path:
            raise Unconfinable(f"a rerun might write into the folder {path}")
        if os.path.isfile(path) and _is_code(path):
            return flag + os.path.abspath(path)
        could_be_made = "/" in path and os.path.isdir(os.path.dirname(path) or "/")
        if path in texts or os.path.isfile(path) or (could_be_made and not os.path.exists(path)):
            return flag + move(path)
        return None

    def argument(word: str) -> str:
        flag, equals, value = word.partition("=")
        if whole := relocated(word):
            return whole
        if equals and (path := relocated(value)):
            return f"{flag}={path}"
        return _TOKEN.sub(lambda token: relocated(token[0]) or token[0], word)

    program = os.path.abspath(command[0]) if "/" in command[0] else command[0]
    arguments = [
        move(word) if before == "-o" and word != "-" else argument(word)
        for before, word in pairwise(command)
    ]
    return (program, *arguments)


def _is_code(path: str) -> bool:
    """A plugin or a wrapped tool finds its own libraries by where it is, so it is not copied."""
    return bool(_LIBRARY.search(path)) or (os.access(path, os.X_OK) and "-opt" in Path(path).name)
