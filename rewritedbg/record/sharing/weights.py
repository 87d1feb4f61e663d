"""Puts a word in place of each large constant and resource in MLIR text.

The word gives the data's size, its first bytes and its digest. The probe spells it the same way.
Text may be gigabytes long, so it is searched and sliced, and never walked.
"""

from __future__ import annotations

import re
from binascii import a2b_hex
from collections.abc import Callable, Iterable, Iterator
from mmap import mmap

LARGE_BYTES = 4096
"""Data of more bytes than this is large."""
SHORTEST_LARGE_TEXT = 500
"""No large constant can be written in fewer characters, with elements of up to 128 bits."""

Text = bytes | mmap

_PREVIEW_BYTES = 8
_CHUNK = 1 << 18  # It stays in the processor's cache.
_NEARBY = 1000
_ALIGNMENT_DIGITS = 8

_STRING = rb'"(?:[^"\\\n]++|\\.)*+"'
_NAME = rb"(?:[\w$.-]++|%b)" % _STRING
_LONG_HEX = re.compile(rb'"0x(?=[0-9A-Fa-f]{%d})' % (2 * LARGE_BYTES + 1))
_LONG_LIST = re.compile(  # The literal start makes the search fast.
    rb'se(?:(?<=dense)|(?<=sparse))\s*<(?!\s*"0x)(?=[^>]{%d}|[^>]*["/])' % SHORTEST_LARGE_TEXT
)
_DENSE_OPENING = rb"dense\s*<\s*\Z"
_CLOSING = rb"\s*>"
_LIST_BODY = rb'(?:[^<>"/]++|%b|//[^\n]*+)*+' % _STRING
_ELEMENT = rb"(?:[\d?]+x)*+(?:complex<)?(?:(?:[su]?i|[bt]?f)(\d{1,8})|index)"
_BLOB = rb'(?<=[{,\s])(%b)\s*:\s*"(elided_\d+_bytes_\w+)"\s*(,\s*)?' % _NAME
_RESOURCE_USE = rb"dense_resource\s*<\s*(%b)\s*>" % _NAME


def word_for(chunks: Iterable[bytes]) -> bytes:
    from xxhash import xxh64

    size, preview, digest = 0, b"", xxh64()
    for chunk in chunks:
        size += len(chunk)
        preview += chunk[: _PREVIEW_BYTES - len(preview)]
        digest.update(chunk)
    return f"elided_{size}_bytes_{preview.hex().upper()}_xxh64_{digest.hexdigest()}".encode()


def without_weights(text: Text) -> bytes:
    """Every line keeps its number. A resource keeps its name, and has the word for its blob."""
    return _edited(_edited(text, _LONG_HEX, _hexadecimal), _LONG_LIST, _listed)


class ResourceNames:
    """In IR, a large resource has no blob, and its name ends with the word."""

    def __init__(self, *elided: bytes) -> None:
        """The texts have been through `without_weights`."""
        self._words: dict[bytes, set[bytes]] = {}
        for text in elided:
            for name, word, _ in re.findall(_BLOB, text) if b'"elided_' in text else ():
                self._words.setdefault(name.strip(b'"'), set()).add(word)

    def applied_to(self, elided: bytes) -> bytes:
        if not self._words:
            return elided
        kept = re.sub(_BLOB, b"", elided)
        kept = re.sub(rb'",(?=\s*\}\s*[,}#])', b'"', kept)  # Where the last blob went.
        return re.sub(_RESOURCE_USE, self._renamed, kept)

    def _renamed(self, use: re.Match[bytes]) -> bytes:
        name, quote = use[1].strip(b'"'), b'"' * use[1].startswith(b'"')
        words = self._words.get(name, ())
        if len(words) != 1:  # Modules of one log may give one name to different blobs.
            return use[0]
        return b"dense_resource<%b%b_%b%b>" % (quote, name, *words, quote)


def ir_without_weights(*texts: bytes) -> list[bytes]:
    """One text may have the blobs of another's resources."""
    elided = list(map(without_weights, texts))
    return list(map(ResourceNames(*elided).applied_to, elided))


Edit = tuple[int, int, bytes | None]
"""A start, an end, and what to put there, if anything."""


def _edited(text: Text, sign: re.Pattern[bytes], edit: Callable[[Text, int], Edit]) -> bytes:
    """`edit` is given the offset just past each `sign`."""
    pieces, copied, searched = [], 0, 0
    while found := sign.search(text, searched):
        start, searched, new = edit(text, found.end())
        if new is not None:
            pieces += [text[copied:start], new]
            copied = searched
    return b"".join([*pieces, text[copied:]])


def _chunks(text: Text, start: int, end: int) -> Iterator[bytes]:
    return (text[at : min(at + _CHUNK, end)] for at in range(start, end, _CHUNK))


def _find(text: Text, wanted: bytes, start: int, end: int) -> int:
    found = text.find(wanted, start, end)
    return end if found < 0 else found


def _hexadecimal(text: Text, digits: int) -> Edit:
    """A string of bytes: a dense literal, a resource's blob, or part of some other attribute."""
    quote, end = digits - len(b'"0x'), _find(text, b'"', digits, len(text))
    before = text[max(quote - _NEARBY, 0) : quote]
    first = digits + _ALIGNMENT_DIGITS * before.rstrip().endswith(b":")
    if end - first <= 2 * LARGE_BYTES:
        return end, end, None
    try:
        word = word_for(map(a2b_hex, _chunks(text, first, end)))
    except ValueError:  # It is cut or damaged.
        end = _find(text, b"\n", digits, end)
        return quote + 1, end, word_for(_chunks(text, digits, end))
    opening = re.search(_DENSE_OPENING, before)
    if opening and (closing := re.compile(_CLOSING).match(text, end + 1)):
        newlines = (opening[0] + closing[0]).count(b"\n")
        return quote - len(opening[0]), closing.end(), _resource(word, newlines)
    return quote + 1, end, word


def _listed(text: Text, start: int) -> Edit:
    """Elements written out one by one. The word is that of their text."""
    end = _find(text, b">", start, len(text))
    is_plain = all(text.find(each, start, end) < 0 for each in (b'"', b"/", b"<"))
    if not is_plain:
        end = re.compile(_LIST_BODY).match(text, start).end()  # type: ignore[union-attr]
    if text[end : end + 1] != b">":  # It is cut.
        end = _find(text, b"\n", start, end)
        is_large = end - start > LARGE_BYTES
        return start, end, word_for(_chunks(text, start, end)) if is_large else None
    commas = newlines = 0
    for chunk in _chunks(text, start, end):
        commas, newlines = commas + chunk.count(b","), newlines + chunk.count(b"\n")
    bits = _element_bits(text, start, end)
    size = (commas + 1) * bits / 8 if bits and commas else end - start
    if size <= LARGE_BYTES and (is_plain or text.find(b'"elided_', start, end) < 0):
        return end, end, None
    keyword = text.rfind(b"se", 0, start)
    keyword -= len(b"den" if text[keyword - 1 : keyword] == b"n" else b"spar")
    newlines += text[keyword:start].count(b"\n")
    return keyword, end + 1, _resource(word_for(_chunks(text, start, end)), newlines)


def _element_bits(text: Text, start: int, end: int) -> int:
    """How many bits MLIR stores for each number; 0 if the type does not say, as an alias does not.

    The type follows the literal, except in a global, where it comes first.
    """
    after, before = text[end + 1 : end + _NEARBY], text[max(start - _NEARBY, 0) : start]
    found = re.match(rb"\s*:\s*(?:\w+<%b|!)" % _ELEMENT, after) or re.search(
        rb"<%b[^\n]*=\s*\w+\s*<\Z" % _ELEMENT, before
    )
    if not found or found[0].endswith(b"!"):
        return 0
    width = int(found[1] or 64)
    return 1 if width == 1 else (width + 7) // 8 * 8


def _resource(word: bytes, newlines: int) -> bytes:
    return b"dense_resource<%b>%b" % (word, b"\n" * newlines)
