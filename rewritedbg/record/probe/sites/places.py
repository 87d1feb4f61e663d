"""The answers about a binary's addresses, which are kept until it changes."""

from __future__ import annotations

import os
from collections.abc import Mapping, Set
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from xxhash import xxh3_128_hexdigest

from rewritedbg.errors import UserError
from rewritedbg.files import replacing
from rewritedbg.trace.events import Frame

Answers = dict[str, dict[int, tuple[Frame, ...]]]
"""By question and address."""


class Places(msgspec.Struct):
    identity: str
    answers: Answers = {}
    lacks_symbolizer: bool = False


def places_in(path: str, identity: str, asked: Mapping[str, Set[int]], folder: Path) -> Places:
    """Nothing is answered of a file that is gone, or is no longer the one that ran."""
    file, identity = folder / xxh3_128_hexdigest(os.fsencode(path)), f"{identity} {_version()}"
    places = Places(identity)
    with suppress(OSError, msgspec.DecodeError):
        saved = msgspec.msgpack.decode(file.read_bytes(), type=Places)
        places = saved if saved.identity == identity else places
    unanswered = {kind: asked[kind] - places.answers.get(kind, {}).keys() for kind in asked}
    new = {kind: addresses for kind, addresses in unanswered.items() if addresses}
    if new and identity.startswith(f"{identity_of(path)} ") and _answer(path, new, places):
        with suppress(OSError, UserError):  # Without a cache it is only slower.
            folder.mkdir(exist_ok=True)
            with replacing(file) as writer:
                writer.write(msgspec.msgpack.encode(places))
    return places


def identity_of(path: str) -> str:
    try:
        found = os.stat(path)
    except OSError:
        return "gone"
    return f"{found.st_ino}:{found.st_size}:{found.st_mtime_ns}"


def _answer(path: str, asked: Mapping[str, Set[int]], places: Places) -> bool:
    """Whether the answers are worth keeping."""
    from elftools.common.exceptions import ELFError

    from rewritedbg.record.probe.sites.addresses import AddressedBinary
    from rewritedbg.record.probe.sites.questions import answers_to
    from rewritedbg.record.probe.sites.symbolizer import Symbolizer

    with suppress(OSError, ValueError, ELFError), AddressedBinary.opened(path) as binary:
        symbolizer = Symbolizer(path, binary)
        for kind, found in answers_to(symbolizer, asked).items():
            known = places.answers.setdefault(kind, {})
            known.update((at, tuple(found.get(at, ()))) for at in asked[kind])
        places.lacks_symbolizer = symbolizer.lacks_program
        return not places.lacks_symbolizer
    return False


@cache
def _version() -> str:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return xxh3_128_hexdigest(b"".join(each.read_bytes() for each in sources))
