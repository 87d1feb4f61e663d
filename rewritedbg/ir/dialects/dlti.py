"""Data layouts. The lowerings' sizes depend on them, so they are parsed and not kept as text."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import StringAttr
from rewritedbg.ir.interning import Attribute, Type, check_length
from rewritedbg.ir.registry import Dialect, declare

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.cursor import Cursor


class LayoutEntry(Attribute):
    key: Type | StringAttr
    value: Attribute

    def spell(self) -> str:
        check_length([self.key, self.value])
        return f"#dlti.dl_entry<{self.key}, {self.value}>"


class LayoutSpecification(Attribute):
    entries: tuple[LayoutEntry, ...]

    @cached_property
    def by_key(self) -> Mapping[Attribute, Attribute]:
        return {each.key: each.value for each in self.entries}

    def spell(self) -> str:
        check_length(self.entries)
        return f"#dlti.dl_spec<{', '.join(f'{e.key} = {e.value}' for e in self.entries)}>"


def specification_among(attributes: Mapping[str, Attribute]) -> LayoutSpecification | None:
    """A module's is the first by name, whatever it is called."""
    in_order = map(attributes.__getitem__, sorted(attributes))
    return next((each for each in in_order if isinstance(each, LayoutSpecification)), None)


def _pair(cursor: Cursor, separator: str) -> LayoutEntry:
    key = StringAttr(cursor.string()) if cursor.at('"') else cursor.type()
    cursor.expect(separator)
    return LayoutEntry(key, cursor.attribute())


def _entry(cursor: Cursor) -> LayoutEntry:
    start = cursor.offset
    found = cursor.attribute() if cursor.at("#") else _pair(cursor, "=")
    if not isinstance(found, LayoutEntry):
        raise cursor.expected("an entry, as in 'index = 32'", start)
    return found


def _read_attribute(mnemonic: str, cursor: Cursor) -> Attribute | None:
    if mnemonic == "dl_spec":
        return LayoutSpecification(tuple(cursor.delimited("<", partial(_entry, cursor), ">")))
    if mnemonic != "dl_entry":
        return None
    cursor.expect("<")
    entry = _pair(cursor, ",")
    cursor.expect(">")
    return entry


declare(Dialect("dlti", read_attribute=_read_attribute))
