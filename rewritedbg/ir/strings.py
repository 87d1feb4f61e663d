"""MLIR's string literals."""

import re

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
"""A regular expression for a literal."""

_BARE = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_NEEDS_ESCAPE = re.compile(rb"[^ !#-\[\]-~]")
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|.)", re.DOTALL)
_NAMED = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def quoted(text: str) -> str:
    def escape(found: re.Match[bytes]) -> bytes:
        return b"\\\\" if found[0] == b"\\" else b"\\%02X" % found[0][0]

    return '"' + _NEEDS_ESCAPE.sub(escape, to_bytes(text)).decode() + '"'


def name_or_quoted(name: str) -> str:
    return name if _BARE.fullmatch(name) else quoted(name)


def unquoted(literal: str) -> str:
    """The text of a literal; a bare name is its own. Raises `ValueError` for a bad escape."""

    def unescape(found: re.Match[bytes]) -> bytes:
        if len(found[1]) == 2:
            return bytes([int(found[1], 16)])
        if found[1] not in _NAMED:
            raise ValueError("unknown escape in string literal")
        return _NAMED[found[1]]

    if literal[0] != '"':
        return literal
    return from_bytes(_ESCAPE.sub(unescape, to_bytes(literal[1:-1])))
