"""Verifies the ops that allocate, access and cast memory."""

from collections.abc import Callable, Iterable

from rewritedbg.ir.affine import AffineMapAttr, StridedLayoutAttr
from rewritedbg.ir.attributes import UNIT, IntegerAttr
from rewritedbg.ir.bodies import body_fault, mismatch
from rewritedbg.ir.dialects.memref.parts import (
    ATOMIC_KIND,
    alignment,
    global_type,
    has_identity_layout,
    memref_type,
    ranked,
)
from rewritedbg.ir.graph import Op
from rewritedbg.ir.registry import groups
from rewritedbg.ir.strides import strides_of
from rewritedbg.ir.symbols import symbol_name
from rewritedbg.ir.types import INDEX, FloatType, MemRefType, ShapedType
from rewritedbg.text import counted


def aligned(op: Op) -> str | None:
    bytes = alignment(op) if op.properties else None
    if bytes is not None and (bytes <= 0 or bytes & (bytes - 1)):
        return f"has an alignment of {bytes}, which is no power of 2"
    return None


def sizes_fault(type: MemRefType, given: int) -> str | None:
    if given == (dynamic := type.shape.count(None)):
        return None
    return f"has {counted(given, 'size')}, but '{type}' has {counted(dynamic, 'dynamic dimension')}"


def allocation(op: Op) -> str | None:
    type, (sizes, symbols) = ranked(op.result), groups(op, op.operands).values()
    layout, wanted = type.layout, 0
    if isinstance(layout, AffineMapAttr):
        wanted = layout.symbols
    elif isinstance(layout, StridedLayoutAttr):
        wanted = (*layout.strides, layout.offset).count(None)
    if len(symbols) != wanted:
        return f"has {counted(len(symbols), 'symbol operand')}, but its layout needs {wanted}"
    return sizes_fault(type, len(sizes)) or aligned(op)


def reallocation(op: Op) -> str | None:
    source, result = ranked(op.operands[0]), ranked(op.result)
    if not has_identity_layout(source, result):
        return "needs memrefs with the identity layout"
    return (
        differences(op, "element type", "memory space")
        or sizes_fault(result, len(op.operands) - 1)
        or aligned(op)
    )


def allocation_scope(op: Op) -> str | None:
    return body_fault(op.regions[0], "body", (), "memref.alloca_scope.return", op.result_types)


def distinct_objects(op: Op) -> str | None:
    if not op.operands:
        return "needs at least one operand"
    return mismatch("its results", op.result_types, op.operand_types)


def access(op: Op, memref_at: int = 0, after_indices: int = 0) -> str | None:
    """The indices follow the memref among the operands."""
    type, count = ranked(op.operands[memref_at]), len(op.operands) - memref_at - 1 - after_indices
    if count != len(type.shape):
        return f"needs as many indices as '{type}' has dimensions ({type.rank}), but has {count}"
    return aligned(op)


def prefetch(op: Op) -> str | None:
    hint = op.properties["localityHint"]
    assert isinstance(hint, IntegerAttr)
    return access(op) if 0 <= hint.value <= 3 else "needs a locality from 0 to 3"


def atomic(op: Op) -> str | None:
    kind, type = ATOMIC_KIND.words[op.properties["kind"]], op.result.type
    if kind != "assign" and kind.endswith("f") != isinstance(type, FloatType):
        return f"of kind '{kind}' cannot work on '{type}'"
    return access(op, memref_at=1)


def generic_atomic(op: Op) -> str | None:
    types = op.result_types
    return access(op) or body_fault(op.regions[0], "body", types, "memref.atomic_yield", types)


def transfer(op: Op) -> str | None:
    rest = op.operand_types
    for role, more in (("source", 0), ("target", 1), ("tag", 0)):
        if not (rest and isinstance(type := rest[0], MemRefType)):
            return f"needs a ranked memref for its {role}"
        if rest[1 : 1 + type.rank + more] != (INDEX,) * (type.rank + more):
            return f"needs an index for each dimension of its {role}" + ", then a count" * more
        rest = rest[1 + type.rank + more :]
    if rest not in ((), (INDEX, INDEX)):
        return "needs both a stride and a count for each stride, or neither"
    return None


def _agree(these: Iterable[int | None], those: Iterable[int | None]) -> bool:
    return all(a is None or b is None or a == b for a, b in zip(these, those, strict=True))


def differences(op: Op, *aspects: str) -> str | None:
    """The first aspect in which the first operand and the result, or the other operand, differ."""
    one, other = memref_type(op.operands[0]), memref_type((op.results or op.operands)[-1])
    same = {"element type": one.element is other.element, "memory space": one.space is other.space}
    if isinstance(one, MemRefType) and isinstance(other, MemRefType):
        same["shape"] = one.rank == other.rank and _agree(one.shape, other.shape)
        same["layout"] = one.layout is other.layout
    differing = next((each for each in aspects if not same.get(each, True)), None)
    return differing and f"needs the same {differing} in '{one}' and '{other}'"


def same(*aspects: str) -> Callable[[Op], str | None]:
    return lambda op: differences(op, *aspects)


def cast(op: Op) -> str | None:
    source, result = op.operands[0].type, op.result.type
    if fault := differences(op, "element type", "memory space", "shape"):
        return fault
    if not isinstance(source, MemRefType) or not isinstance(result, MemRefType):
        is_ranked = isinstance(source, MemRefType) or isinstance(result, MemRefType)
        return None if is_ranked or source is result else "needs a ranked source or result"
    if source.layout is result.layout:
        return None
    one, other = strides_of(source), strides_of(result)
    if one and other and _agree((one.offset, *one.strides), (other.offset, *other.strides)):
        return None
    return f"cannot cast '{source}' to '{result}': their strides or offsets differ"


def memory_space_cast(op: Op) -> str | None:
    source, result = op.operands[0].type, op.result.type
    if getattr(source, "shape", None) != getattr(result, "shape", None):
        return f"needs the same shape in '{source}' and '{result}'"
    return differences(op, "element type", "layout")


def global_value(op: Op) -> str | None:
    type, value = global_type(op), op.properties.get("initial_value", UNIT)
    if type.size is None:
        return f"needs a static shape, but has '{type}'"
    held = getattr(value, "type", None)
    fits = isinstance(held, ShapedType) and (held.shape, held.element) == (type.shape, type.element)
    if value is not UNIT and not fits:
        return f"needs an initial value with the shape and the element type of '{type}'"
    return aligned(op)


def global_use(op: Op, symbol: Op) -> str | None:
    name = f"@{symbol_name(symbol)}"
    if symbol.name != "memref.global":
        return f"refers to {name}, which is '{symbol.name}' and not 'memref.global'"
    if global_type(symbol) is not op.result.type:
        return f"has type '{op.result.type}', but {name} has '{global_type(symbol)}'"
    return None
