"""The root of all types and attributes: immutable, and equal only if they are the same object."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, dataclass_transform

MAX_SPELLING = 1 << 28
"""Aliases that nest can describe a text too long to hold; none this long is made."""

_by_arguments: dict[tuple[Any, ...], Any] = {}
_by_meaning: dict[tuple[Any, ...], Any] = {}


class _Interning(type):
    def __call__(cls, *arguments: Any, **named: Any) -> Any:
        key = (cls, arguments, *named.items())
        found = _by_arguments.get(key)
        if found is None:
            made = super().__call__(*arguments, **named)
            made.normalize()
            made.__dict__["text"] = made.spell()
            parts = list(parts_of(made))
            made.__dict__["nesting"] = max([each.nesting + 1 for each in parts], default=0)
            # The parts count too: one kept as text is spelled like one that was parsed.
            meaning = (cls, made.text, *parts)
            found = _by_arguments[key] = _by_meaning.setdefault(meaning, made)
        return found


def parts_of(whole: Any) -> "Iterator[Attribute]":
    """The types and attributes that one is made of."""
    return _parts(tuple([getattr(whole, name) for name in whole.__match_args__]))


def _parts(fields: tuple[Any, ...]) -> "Iterator[Attribute]":
    for each in fields:
        if isinstance(each, Attribute):
            yield each
        elif type(each) is tuple:
            yield from _parts(each)


@dataclass_transform(eq_default=False)
class Attribute(metaclass=_Interning):
    """A subclass lists its fields as a dataclass does, and says how it is spelled.

    Fields must be hashable. A constructor raises `ValueError` for fields that make no sense.
    """

    text: str
    nesting: int
    """How many levels of types and attributes lie inside it."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, repr=False, match_args=True)

    def normalize(self) -> None:
        """Check the fields, and give equal things equal fields, before the spelling is fixed."""

    def spell(self) -> str:
        raise NotImplementedError

    def __setattr__(self, name: str, value: object) -> None:
        if "text" in self.__dict__:
            raise AttributeError(f"{self} is shared, and cannot be changed")
        self.__dict__[name] = value

    def __repr__(self) -> str:
        return self.text


class Type(Attribute):
    """A type may stand wherever an attribute may."""


def check_length(items: Sequence[Attribute]) -> None:
    """For whoever is about to spell them all in one text."""
    if sum([len(item.text) for item in items]) > MAX_SPELLING:
        raise ValueError(f"this expands to more than {MAX_SPELLING >> 20} MiB of text")


def joined(items: Sequence[Attribute]) -> str:
    check_length(items)
    return ", ".join([item.text for item in items])
