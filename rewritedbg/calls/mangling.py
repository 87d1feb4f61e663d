"""What a mangled name says of a function: llc finds builtins by it, and types pointers by it."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from rewritedbg.calls.llvm.types import I8, VOID, Scalar, Target, Type, Vector

# fmt: off
_LETTERS = {
    "v": "void", "b": "bool", "c": "char", "a": "signed char", "h": "unsigned char",
    "s": "short", "t": "unsigned short", "i": "int", "j": "unsigned int",
    "l": "long", "m": "unsigned long", "x": "long long", "y": "unsigned long long",
    "n": "__int128", "o": "unsigned __int128", "w": "wchar_t", "z": "...",
    "f": "float", "d": "double", "e": "long double", "g": "__float128",
    "Dh": "half", "DF16_": "_Float16", "DF16b": "std::bfloat16_t", "Dn": "std::nullptr_t",
}
_BASE_TYPES = {
    "void": "void", "bool": "i1", "_Bool": "i1", "char": "i8", "short": "i16", "int": "i32",
    "long": "i64", "half": "half", "_Float16": "half", "__fp16": "half", "float": "float",
    "double": "double",
}
_HANDLES = {
    "event": "Event", "sampler": "Sampler", "queue": "Queue",
    "clk_event": "DeviceEvent", "reserve_id": "ReserveId",
}
# fmt: on
_BASE = re.compile(
    rf"(?:atomic_)?(?:(?:un)?signed |u(?=[csil]))?({'|'.join(_BASE_TYPES)})"
    r"(?: vector\[(\d{1,9})\]|(\d{1,9})\*?$)?"
)
_IMAGE = re.compile(r"image([123])d(_buffer)?(_array)?(_msaa)?(_depth)?_(ro|wo|rw)")
_LONGEST_TYPE = 200


class Demangled(NamedTuple):
    name: str
    """Without template arguments."""
    parameters: tuple[str, ...] = ()
    """As C++ spells them; only those before the first that is not understood."""

    def base_type(self, index: int) -> Type | None:
        """A parameter's type below all its stars, told by its first word as llc does."""
        spelled = self.parameters[index] if index < len(self.parameters) else ""
        if spelled.startswith("ocl_"):
            return _handle(re.split(r"[ *]", spelled)[0].removeprefix("ocl_"))
        if not (found := _BASE.match(spelled)):
            return None
        base = Scalar(_BASE_TYPES[found[1]])
        if count := int(found[2] or found[3] or 0):
            return Vector(count, I8 if base == VOID else base)
        return None if base == VOID else base


def _handle(name: str) -> Target | None:
    if image := _IMAGE.fullmatch(name):
        dimensions = 5 if image[2] else int(image[1]) - 1
        flags = (int(bool(image[group])) for group in (5, 3, 4))
        access = ("ro", "wo", "rw").index(image[6])
        return Target("spirv.Image", (VOID,), (dimensions, *flags, 0, 0, access))
    return Target(f"spirv.{_HANDLES[name]}") if name in _HANDLES else None


@lru_cache(maxsize=1 << 12)
def demangle(symbol: str) -> Demangled:
    if not symbol.startswith("_Z"):
        return Demangled(symbol)
    plain = re.match(r"_Z(\d{1,9})(.*)", symbol)
    name = plain[2][: int(plain[1])] if plain else symbol
    reader, parameters = _Itanium(symbol), []
    with suppress(LookupError, ValueError, RecursionError):
        name = reader.function_name()
        while reader.at < len(symbol):
            parameters.append(reader.type())
    # llc splits the demangled text at every comma, also inside template arguments.
    return Demangled(name, tuple(", ".join(parameters).split(", ")) if parameters else ())


class _Itanium:
    """The part of the Itanium C++ ABI's mangling that kernels' languages use."""

    def __init__(self, symbol: str) -> None:
        self._symbol, self.at = symbol, 2
        self._substitutions: list[str] = []
        self._template: list[str] = []

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := re.compile(pattern).match(self._symbol, self.at):
            self.at = found.end()
        return found

    def _remember(self, text: str) -> str:
        self._substitutions.append(text[:_LONGEST_TYPE])
        return self._substitutions[-1]

    def function_name(self) -> str:
        self._take("L")
        name = self._name()
        self._substitutions.pop()
        if not name.endswith(">"):
            return name.removeprefix("_GLOBAL__N_1::")
        template = self._template
        self.type()  # A template's name holds its result type too.
        self._template = template
        return name.partition("<")[0].removeprefix("_GLOBAL__N_1::")

    def _identifier(self) -> str:
        if not (length := self._take(r"\d{1,9}")):
            raise ValueError
        self.at += int(length[0])
        return self._symbol[length.end() : self.at]

    def _name(self) -> str:
        is_nested = self._take("N[rVK]*[RO]?")
        name = "std" if self._take("St") else self._substitution()
        if not is_nested:
            if name in ("", "std"):
                name = self._part(name)
            return self._arguments(name) if self._take("I") else name
        while not self._take("E"):
            name = self._arguments(name) if self._take("I") else self._part(name)
        return name

    def _part(self, scope: str) -> str:
        special = self._take(r"[CD]\d|[a-z][a-zA-Z]")  # A constructor or an operator.
        part = f"operator {special[0]}" if special else self._identifier()
        return self._remember(f"{scope}::{part}" if scope else part)

    def _arguments(self, name: str) -> str:
        arguments = []
        while not self._take("E"):
            literal = self._take(r"L[a-z](n?\d+)E")
            arguments.append(literal[1] if literal else self.type())
        self._template = arguments
        return self._remember(f"{name}<{', '.join(arguments)}"[: _LONGEST_TYPE - 1] + ">")

    def _substitution(self) -> str:
        found = self._take(r"S([\dA-Z]{0,6})_")
        return self._substitutions[int(found[1] or "-1", 36) + 1] if found else ""

    def type(self) -> str:
        if found := self._take(r"DF16[_b]|D[hn]|[a-qs-tv-z]"):
            return _LETTERS[found[0]]
        if found := self._take("[PRO]"):
            return self._remember(self.type() + ("*" if found[0] == "P" else "&"))
        if found := self._take(r"Dv(\d+)_"):
            return self._remember(f"{self.type()} vector[{found[1]}]")
        if found := self._take(r"A(\d*)_"):
            return self._remember(f"{self.type()} [{found[1]}]")
        if found := self._take(r"T(\d{0,6})_"):
            return self._remember(self._template[int(found[1] or -1) + 1])
        if self._take("U7_Atomic"):
            return self._remember(f"{self.type()} _Atomic")
        qualifiers = []
        while self._take("U"):
            qualifiers.append(self._identifier())
        if found := self._take("[rVK]+"):
            qualifiers.append(found[0])
        if qualifiers:
            return self._remember(" ".join([self.type(), *qualifiers]))
        template, name = self._template, self._name()
        self._template = template
        return name
