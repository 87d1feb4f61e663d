"""Keeps the values of environment variables out of a command, and out of what it said."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from rewritedbg.record.source import Source

HIDDEN = "…"

_SHORTEST_SOUGHT = 8
"""A shorter value may be anywhere by chance, so it is hidden only after its name."""
_SECRET_NAME = r"(?i)KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH"
# Alone, or as an option of a launcher such as docker, srun or bazel.
_ASSIGNMENT = r"(?s)((?:--(?:set|\w+_)?env=|--export=(?:\w+,)*|-[eE])?([A-Za-z_][\w.-]*)\+?=)(.+)"
_SCRIPT_FLAG = r"-[a-z]*c[a-z]*|-[a-z]*S|--(?:command|split-string|run)|eval"
_JOINED_SCRIPT = r"(?s)(-[iv0]*S|--(?:command|split-string)=)(.+)"
_SHELL_TOKEN = r"""(?s)\\.|'[^']*'?|\$[({]|[^\\'"`$(){}\s;&|<>]+|."""
_PYTHON_ASSIGNMENT = r"""(environ\[[^\]]*\]\s*=\s*(['"])).*?(?=\2)"""
_CLOSERS = {'"': '"', "`": "`", "$(": ")", "${": "}", "(": ")"}


def shown_command(source: Source) -> list[str]:
    """What a trace's header gives as its command."""
    words = source.arguments()
    own = len(words) - len(source.tool)
    return [*words[:own], *Variables(source.tool).command]


class Variables:
    """Those that a command sets, and those of ours whose names say that they are secrets."""

    def __init__(self, words: Sequence[str]) -> None:
        self._set: list[tuple[str, str]] = []
        hidden, last = [], ""
        for word in words:
            hidden.append(self._word(word, last))
            last = last if word == "--" else word
        self._secrets = [each for each in os.environ.items() if re.search(_SECRET_NAME, each[0])]
        self.command = [_by_name(word, self._secrets) for word in hidden]

    def hidden_in(self, text: str) -> str:
        for name, value in self._set:
            text = text.replace(f"{name}={value}", f"{name}={HIDDEN}")
        return _by_name(text, [*self._set, *self._secrets])

    def _word(self, word: str, last: str) -> str:
        """`last` is the word before it."""
        if re.fullmatch(_SCRIPT_FLAG, last):
            return self._script(word)
        if joined := re.fullmatch(_JOINED_SCRIPT, word):
            return joined[1] + self._script(joined[2])
        found = re.fullmatch(_ASSIGNMENT, word)
        if not found or os.path.exists(word):
            return word
        self._set.append((found[2], found[3]))
        return found[1] + HIDDEN

    def _script(self, script: str) -> str:
        """Only words that hide something are spelled anew."""
        import shlex

        script = re.sub(_PYTHON_ASSIGNMENT, rf"\1{HIDDEN}", script)
        pieces, last = [], ""
        for written in _shell_words(script):
            try:
                word = " ".join(shlex.split(written))
            except ValueError:
                word = written.lstrip("'\"")
            hidden = self._word(word, last) if word else word
            if hidden != word:
                written = shlex.quote(hidden) if re.search(r"[\s;&|]", hidden) else hidden
            elif inner := re.fullmatch(r"(?s)([^`]*?(?:\$\(|`))(.+)([`)].*)", written):
                written = inner[1] + self._script(inner[2]) + inner[3]
            pieces.append(written)
            last = last if word in ("", "--") else word
        return "".join(pieces)


def _shell_words(script: str) -> Iterator[str]:
    """Words as they are written, and what stands between them. Joined, they are the script."""
    closers: list[str] = []
    word, offset, token = "", 0, re.compile(_SHELL_TOKEN)
    while found := token.match(script, offset):
        in_quotes = closers[-1:] == ['"']
        text = "'" if in_quotes and found[0][0] == "'" else found[0]
        offset += len(text)
        if closers and text == closers[-1]:
            closers.pop()
        elif text in _CLOSERS and (text != "(" or (word and not in_quotes)):
            closers.append(_CLOSERS[text])
        elif not closers and (text.isspace() or text in (*";&|<>()", "\\\n")):
            yield from filter(None, (word, text))
            word, text = "", ""
        word += text
    yield word


def _by_name(text: str, variables: Sequence[tuple[str, str]]) -> str:
    """A file's name stays, since locations need it."""
    for name, value in variables:
        if len(value) >= _SHORTEST_SOUGHT and value in text and not os.path.exists(value):
            text = text.replace(value, f"${name}")
    return text
