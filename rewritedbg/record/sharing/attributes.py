"""Spells the engine's attributes without their weights, as the probe spells a tool's."""

from __future__ import annotations

from collections.abc import Iterator

from rewritedbg.ir import Attribute
from rewritedbg.ir.dense import DenseAttr
from rewritedbg.ir.interning import parts_of
from rewritedbg.ir.strings import from_bytes, to_bytes
from rewritedbg.record.sharing.weights import (
    LARGE_BYTES,
    SHORTEST_LARGE_TEXT,
    ResourceNames,
    without_weights,
    word_for,
)


class Spelling:
    """Leaves all as it is."""

    def __init__(self, resources: str) -> None:
        self.resources = resources

    def of(self, attribute: Attribute) -> str:
        return attribute.text

    def of_text(self, text: str) -> str:
        return text


class LightSpelling(Spelling):
    def __init__(self, resources: str) -> None:
        elided = without_weights(to_bytes(resources))
        self._names = ResourceNames(elided)
        self._known: dict[Attribute, str] = {}
        super().__init__(from_bytes(self._names.applied_to(elided)))

    def of(self, attribute: Attribute) -> str:
        if attribute not in self._known:
            text = attribute.text
            for each in _long_constants(attribute):
                text = _light(each) if each is attribute else text.replace(each.text, _light(each))
            self._known[attribute] = self.of_text(text)
        return self._known[attribute]

    def of_text(self, text: str) -> str:
        if len(text) < SHORTEST_LARGE_TEXT and "dense_resource" not in text:
            return text
        return from_bytes(self._names.applied_to(without_weights(to_bytes(text))))


def _long_constants(attribute: Attribute) -> Iterator[DenseAttr]:
    if len(attribute.text) >= SHORTEST_LARGE_TEXT:
        if isinstance(attribute, DenseAttr):
            yield attribute
        for part in parts_of(attribute):
            yield from _long_constants(part)


def _light(constant: DenseAttr) -> str:
    """By its bytes, so that it does not matter how they were written."""
    data = constant.raw_bytes()
    if data is None or len(data) <= LARGE_BYTES:
        return constant.text
    if splat := constant.as_splat(data):
        return splat.text
    return f"dense_resource<{word_for([data]).decode()}> : {constant.type}"
