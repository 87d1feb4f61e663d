"""Fills the holes in a tool's syntax for an op. docs/trace-format.md lists them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from rewritedbg.report.ir_text.brackets import without_type
from rewritedbg.report.ir_text.line_printers import REGION
from rewritedbg.text import one_line

_LINE_BREAK = re.compile(r"\s*\n\s*")
_AFFINE_MAP = re.compile(r"affine_map<\((.*?)\)(?:\[.*?\])? -> \((.*)\)>")
_AFFINE_NAME = re.compile(r"\b([ds])(\d+)\b")


class Form:
    """Raises `LookupError` or `ValueError` if the holes do not fit what the op has."""

    def __init__(self, form: str, texts: Iterable[str], values: int, blocks: int) -> None:
        self._values, self._blocks = range(values), range(values, values + blocks)
        self.regions: list[int] = []
        """The positions of those that it shows, in its order."""
        self.named: set[int] = set()
        """The positions of the values that it names."""
        rest, parts = iter(texts), _LINE_BREAK.sub(" ", form).split("`")
        parts[::2] = map(_literal, parts[::2])
        parts[1::2] = (self._hole(each, rest) for each in parts[1::2])
        self._pieces = "".join(parts).rstrip().split(REGION)

    def pieces(self, names: Sequence[str]) -> list[str]:
        """Given the names of the op's operands, its regions' arguments and its successors."""
        return [each.format(*names) for each in self._pieces]

    def _hole(self, hole: str, texts: Iterator[str]) -> str:
        kind, rest = hole[:1], hole[1:]
        match kind:
            case "":
                return "`"
            case "v":
                return self._value(rest)
            case "b":
                return f"{{{self._blocks[int(rest)]}}}"
            case "r" if int(rest) not in self.regions:
                self.regions.append(int(rest))
                return "{{" + REGION + "}}"
            case "t":
                return _literal(next(texts, ""))
            case "u":
                return _literal(without_type(next(texts, "")))
            case "m" if found := _AFFINE_MAP.fullmatch(next(texts, "")):
                values, dimensions = rest.split(","), found[1].count("d")
                return self._affine(found[2], values[:dimensions], values[dimensions:])
            case "e":
                of_dimensions, of_symbols, expression = rest.split(";")
                return self._affine(expression, of_dimensions.split(","), of_symbols.split(","))
        raise ValueError(hole)

    def _value(self, position: str) -> str:
        self.named.add(number := self._values[int(position)])
        return f"{{{number}}}"

    def _affine(self, expressions: str, dimensions: list[str], symbols: list[str]) -> str:
        def name(found: re.Match[str]) -> str:
            if found[1] == "d":
                return self._value(dimensions[int(found[2])])
            return f"symbol({self._value(symbols[int(found[2])])})"

        return _AFFINE_NAME.sub(name, _literal(expressions))


def _literal(text: str) -> str:
    return one_line(text).replace("{", "{{").replace("}", "}}")
