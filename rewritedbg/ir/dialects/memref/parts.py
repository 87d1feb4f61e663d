"""Access to the properties and types of memref's ops."""

from rewritedbg.ir.affine import AffineMapAttr, StridedLayoutAttr
from rewritedbg.ir.affine_expressions import Variable
from rewritedbg.ir.attributes import ArrayAttr, IntegerAttr
from rewritedbg.ir.graph import Op, Value
from rewritedbg.ir.interning import Attribute, Type
from rewritedbg.ir.mixed import MixedList
from rewritedbg.ir.properties import Choice, numbered
from rewritedbg.ir.types import AnyMemRef, MemRefType

OFFSETS, SIZES, STRIDES, OUTPUT_SHAPE = (
    MixedList(name, f"static_{name}") for name in ("offsets", "sizes", "strides", "output_shape")
)

ATOMIC_KIND = Choice(
    numbered(
        "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu "
        "mulf muli ori xori"
    )
)


def ranked(value: Value) -> MemRefType:
    """The type of a value that its op declares to be a ranked memref."""
    assert isinstance(value.type, MemRefType)
    return value.type


def memref_type(value: Value) -> AnyMemRef:
    assert isinstance(value.type, AnyMemRef)
    return value.type


def has_identity_layout(*types: Type) -> bool:
    """To MLIR, `strided<[1]>` is the identity too, though longer such layouts are not."""
    return all(getattr(each, "layout", None) in (None, StridedLayoutAttr((1,))) for each in types)


def global_type(op: Op) -> MemRefType:
    type = op.properties["type"]
    assert isinstance(type, MemRefType)
    return type


def alignment(op: Op) -> int | None:
    found = op.properties.get("alignment")
    return found.value if isinstance(found, IntegerAttr) else None


def permutation(op: Op) -> list[int]:
    """The source dimension for each of a transpose's result; -1 for any other expression."""
    map = op.properties["permutation"]
    assert isinstance(map, AffineMapAttr)
    return [e.number if isinstance(e, Variable) and e.kind == "d" else -1 for e in map.results]


def reassociation(op: Op) -> list[list[int]]:
    """For each collapsed dimension, the expanded ones; -1 for what is no integer."""

    def elements(attribute: Attribute) -> tuple[Attribute, ...]:
        return attribute.elements if isinstance(attribute, ArrayAttr) else ()

    return [
        [each.value if isinstance(each, IntegerAttr) else -1 for each in elements(group)]
        for group in elements(op.properties["reassociation"])
    ]
