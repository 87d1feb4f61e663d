"""Reads FIR's types."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, field
from typing import NamedTuple

from rewritedbg.errors import did_you_mean
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.interning import Type
from rewritedbg.ir.syntax.cursor import Cursor, pattern

_CLASSES = {mnemonic: kind for kind, mnemonic in fir.MNEMONICS.items()}
_BARE = {each.mnemonic: each for each in fir.BARE_TYPES}
_FIR_TYPE = pattern(r"!fir\.(\w+)")
_NUMBER = pattern(r"\d{1,18}")
_EXTENT = pattern(r"(?:\?|(\d{1,18}))\s*x")


class _Known(NamedTuple):
    """How a record was last spelled. That holds wherever the same ones of its names are open."""

    record: fir.RecordType
    names: Set[str]
    open: Set[str]


@dataclass
class _Records:
    """The records of one text. A name means one record throughout it."""

    defined_at: dict[str, int] = field(default_factory=dict)
    open: dict[str, set[str]] = field(default_factory=dict)
    """Those whose members are being read, outermost first, with the names met in them so far."""
    known: dict[str, _Known] = field(default_factory=dict)

    def meet(self, names: Set[str]) -> None:
        if self.open:
            next(reversed(self.open.values())).update(names)


def read_type(mnemonic: str, cursor: Cursor) -> Type:
    if mnemonic in _BARE:
        return _BARE[mnemonic]
    if mnemonic not in _CLASSES and mnemonic not in _READERS:
        hint = did_you_mean(mnemonic, [*_BARE, *_CLASSES, *_READERS])
        raise cursor.error(f"there is no type '!fir.{mnemonic}'{hint}")
    cursor.expect("<")
    kind = _CLASSES.get(mnemonic)
    if kind is None:
        found = _READERS[mnemonic](cursor)
    elif issubclass(kind, fir.Numbered):
        found = kind(_number(cursor))
    else:
        element = _inner_type(cursor)
        volatile = issubclass(kind, fir.ReferenceType | fir.Box) and cursor.accept(",")
        if volatile:
            cursor.expect("volatile")
        found = kind(element, volatile)
    cursor.expect(">")
    return found


def _records(cursor: Cursor) -> _Records:
    found: _Records = cursor.dialect_notes.setdefault("fir", _Records())
    return found


def _inner_type(cursor: Cursor) -> Type:
    """Inside a record, what a text means depends on the records around it, so it is not cached."""
    name = cursor.accept_pattern(_FIR_TYPE) if _records(cursor).open else None
    return read_type(name[1], cursor) if name else cursor.type()


def _number(cursor: Cursor) -> int:
    return int(cursor.token(_NUMBER, "a number"))


def _character(cursor: Cursor) -> Type:
    kind = _number(cursor)
    if not cursor.accept(","):
        return fir.CharacterType(kind)
    return fir.CharacterType(kind, None if cursor.accept("?") else _number(cursor))


def _sequence(cursor: Cursor) -> Type:
    shape = []
    while extent := cursor.accept_pattern(_EXTENT):
        shape.append(int(extent[1]) if extent[1] else None)
    if not shape and not (cursor.accept("*") and cursor.accept(":")):
        raise cursor.expected("extents, as in 3x?x, or '*:'")
    element = _inner_type(cursor)
    layout = cursor.attribute() if cursor.accept(",") else None
    return fir.SequenceType(tuple(shape), element, layout)


def _vector(cursor: Cursor) -> Type:
    length = _number(cursor)
    cursor.expect(":")
    return fir.FirVectorType(length, _inner_type(cursor))


def _record(cursor: Cursor) -> Type:
    """Gives the one spelling that flang prints: in full, but by name where it is inside itself."""
    records, name = _records(cursor), cursor.word()
    known = records.known.get(name)
    if name in records.open:
        known = _Known(fir.RecordType(name), {name}, set())
    elif known is None or records.open.keys() & known.names != known.open:
        if name not in records.defined_at and cursor.at(">"):
            return fir.RecordType(name)
        body = cursor.fork(records.defined_at.setdefault(name, cursor.offset))
        known = records.known[name] = _definition(body, name, records)
    records.meet(known.names)
    cursor.move_to(cursor.groups_end(cursor.read_up_to, "(<{"))
    return known.record


def _definition(cursor: Cursor, name: str, records: _Records) -> _Known:
    names = records.open[name] = {name}
    try:
        parameters = _members(cursor, "(", ")")
        packed = cursor.accept("<")
        fields = _members(cursor, "{", "}")
        if packed:
            cursor.expect(">")
    finally:
        del records.open[name]
    record = fir.RecordType(name, parameters, fields, packed)
    return _Known(record, names, records.open.keys() & names)


def _members(cursor: Cursor, opening: str, closing: str) -> fir.Members:
    def member() -> tuple[str, Type]:
        name = cursor.word()
        cursor.expect(":")
        return name, _inner_type(cursor)

    return tuple(cursor.delimited(opening, member, closing)) if cursor.at(opening) else ()


_READERS = {"char": _character, "array": _sequence, "vector": _vector, "type": _record}
