"""The operands that say which part of an array is meant, and the arithmetic on them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rewritedbg.conversion import Declined
from rewritedbg.ir import Type, Value
from rewritedbg.ir.dialects.llvm.types import ArrayType, StructType
from rewritedbg.ir.registry import groups
from rewritedbg.lowerings.fir.emitter import Emitter, field_type, required_integer
from rewritedbg.lowerings.llvm import build


class Triplet(NamedTuple):
    """`lower:upper:step`. If the dimension is dropped, `lower` is the one subscript."""

    lower: Value
    upper: Value
    step: Value
    is_dropped: bool

    def extent(self, emit: Emitter, zero: Value) -> Value:
        lower, upper, step = map(emit.resize, self[:3])
        span = emit.add(emit.sub(upper, lower), step)
        count = build.binary(emit.rewriter, "llvm.sdiv", span, step)
        return emit.choose((count, "sgt", zero), count, zero)


class Section:
    """The converted operands of an op of `fircg`. What the op lacks is empty."""

    def __init__(self, emit: Emitter) -> None:
        named = emit.groups
        self.base, self.shape, self.shift = named["base"][0], named["shape"], named["shift"]
        self.path, self.substring = named["path"], named.get("substring", ())
        self.lengths, self.indices = named.get("typeparams", ()), named.get("indices", ())
        bounds, written = named["slice"], groups(emit.op, emit.op.operands)["slice"]
        self.triplets = [
            Triplet(lower, upper, step, bool(original.defined_by("fir.undefined")))
            for lower, upper, step, original in zip(
                bounds[::3], bounds[1::3], bounds[2::3], written[1::3], strict=True
            )
        ]

    @property
    def is_whole(self) -> bool:
        return not (self.triplets or self.path or self.substring)


def component_indices(type: Type, path: Sequence[Value]) -> tuple[list[Value], Type]:
    """A path into an element in LLVM's row-major order, and the type that it leads to."""
    indices: list[Value] = []
    subscripts_start = 0
    for index in path:
        if isinstance(type, StructType):
            type = field_type(type, required_integer(index))
            indices.append(index)
            subscripts_start = len(indices)
        elif isinstance(type, ArrayType):
            type = type.element
            indices.insert(subscripts_start, index)
        else:
            raise Declined(f"the path goes on into '{type}', which has no parts")
    return indices, type


def first_element(
    emit: Emitter, base: Value, type: Type, section: Section, indices: Sequence[Value]
) -> Value:
    """The address of a section's component and substring, in the element that `indices` reach."""
    element = type
    for _ in indices[1:]:
        assert isinstance(element, ArrayType)
        element = element.element
    components, element = component_indices(element, section.path)
    path = [*indices, *components]
    if section.substring and isinstance(element, ArrayType):
        path.append(section.substring[0])
    elif section.substring and len(path) == 1:  # With no constant length, characters are counted.
        path = [emit.add(path[0], emit.resize(section.substring[0]))]
    elif section.substring:
        raise Declined(f"it takes a substring of '{element}', which is no string")
    return emit.gep(base, type, path)
