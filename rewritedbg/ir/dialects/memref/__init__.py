"""Buffers in memory: allocating them, reading and writing them, and views of them."""

from collections.abc import Callable
from functools import partial

from rewritedbg.ir.attributes import FALSE, TRUE, ArrayAttr, IntegerAttr, SymbolRefAttr
from rewritedbg.ir.constraints import (
    ANY_MEMREF,
    MEMREF,
    SIGNLESS,
    SIGNLESS_OR_INDEX,
    Constraint,
    TypeRule,
    element_of,
    same_as,
)
from rewritedbg.ir.definition import Directive, OpDefinition
from rewritedbg.ir.dialects.memref import checks, folds, syntax, view_checks
from rewritedbg.ir.dialects.memref.parts import ATOMIC_KIND, OFFSETS, OUTPUT_SHAPE, SIZES, STRIDES
from rewritedbg.ir.graph import Op
from rewritedbg.ir.properties import Choice, Flag, Integer, Integers, Property, SymbolName, Text
from rewritedbg.ir.registry import Dialect, declare
from rewritedbg.ir.strides import strides_of
from rewritedbg.ir.syntax.directives import ArrowResults, Mixed
from rewritedbg.ir.types import I8, I32, INDEX, FloatType, MemRefType


def _ranked(description: str, accepts: Callable[[MemRefType], bool]) -> Constraint:
    return Constraint(description, lambda type: isinstance(type, MemRefType) and accepts(type))


_STRIDED = _ranked("a strided memref", lambda type: strides_of(type) is not None)
_STATIC = _ranked("a memref of static shape", lambda type: type.size is not None)
_ROW = _ranked("a memref of one dimension", lambda type: type.rank == 1)
_BYTES = _ranked("a memref of one dimension of i8", lambda t: t.rank == 1 and t.element is I8)
_SHAPE = _ranked(
    "a memref of one dimension of integers or indices",
    lambda type: type.rank == 1 and SIGNLESS_OR_INDEX.accepts(type.element),
)
_OF_NUMBERS = _ranked(
    "a memref of signless integers or floats",
    lambda type: SIGNLESS.accepts(type.element) or isinstance(type.element, FloatType),
)
_WITH_DIMENSIONS = Constraint(
    "a memref that is not of rank 0",
    lambda type: ANY_MEMREF.accepts(type) and getattr(type, "rank", None) != 0,
)

_ALIGNMENT = {"alignment": Integer(optional=True)}
_ACCESS = {"nontemporal": Property(IntegerAttr, optional=True, default=FALSE), **_ALIGNMENT}
_FROM_TO = "attr-dict : type($source) to type($result)"
_SLICE = (OFFSETS, SIZES, STRIDES)
_SLICE_OPERANDS: dict[str, TypeRule] = {f"{each.group}*": INDEX for each in _SLICE}
_SLICE_PROPERTIES = {each.property: Integers() for each in _SLICE}
_SLICE_DIRECTIVES: dict[str, Directive] = {each.group: Mixed(each) for each in _SLICE}


def _named(name: str) -> Callable[[Op], list[str]]:
    return lambda op: [name]


def _metadata_names(op: Op) -> list[str]:
    rank = len(op.results) // 2 - 1
    lists = [name if n == 0 else "" for name in ("sizes", "strides") for n in range(rank)]
    return ["base_buffer", "offset", *lists]


# Allocation

declare(
    Dialect("memref", complete=True, make_constant=lambda n, _: ("arith.constant", {"value": n})),
    *(
        OpDefinition(
            f"memref.{name}",
            "( $dynamicSizes ) (? [ $symbolOperands^ ] ?) attr-dict : type($memref)",
            operands={"dynamicSizes*": INDEX, "symbolOperands*": INDEX},
            results={"memref": MEMREF},
            properties=_ALIGNMENT,
            verify=checks.allocation,
            result_names=_named(name),
        )
        for name in ("alloc", "alloca")
    ),
    OpDefinition(
        "memref.realloc",
        f"$source (? ( $dynamicResultSize^ ) ?) {_FROM_TO}",
        operands={"source": _ROW, "dynamicResultSize?": INDEX},
        results={"result": _ROW},
        properties=_ALIGNMENT,
        verify=checks.reallocation,
    ),
    OpDefinition(
        "memref.dealloc",
        "$memref attr-dict : type($memref)",
        operands={"memref": ANY_MEMREF},
        fold=folds.cast_of_source,
    ),
    OpDefinition(
        "memref.alloca_scope",
        "@results $bodyRegion attr-dict",
        results={"results*": None},
        regions=["bodyRegion"],
        directives={"results": ArrowResults()},
        single_block=True,
        implicit_terminator="memref.alloca_scope.return",
        verify=checks.allocation_scope,
    ),
    OpDefinition(
        "memref.alloca_scope.return",
        "attr-dict (? $results^ : type($results) ?)",
        operands={"results*": None},
        terminator=True,
        parents=["memref.alloca_scope"],
    ),
    OpDefinition(
        "memref.global",
        "(? $sym_visibility^ ?) (? constant $constant^ ?) $sym_name : @value attr-dict",
        properties={
            "sym_name": SymbolName(),
            "sym_visibility": Text(optional=True),
            "type": Property(MemRefType),
            "initial_value": Property(optional=True),
            "constant": Flag(),
            **_ALIGNMENT,
        },
        directives={"value": syntax.GlobalValue()},
        hidden=["type", "initial_value"],
        verify=checks.global_value,
    ),
    OpDefinition(
        "memref.get_global",
        "$name : type($result) attr-dict",
        results={"result": _STATIC},
        properties={"name": Property(SymbolRefAttr)},
        refers_to=("name", checks.global_use),
    ),
)

# Reading and writing

declare(
    OpDefinition(
        "memref.load",
        "$memref [ $indices ] attr-dict : type($memref)",
        operands={"memref": MEMREF, "indices*": INDEX},
        results={"result": element_of("memref")},
        properties=_ACCESS,
        verify=checks.access,
        fold=folds.cast_of_source,
    ),
    OpDefinition(
        "memref.store",
        "$value , $memref [ $indices ] attr-dict : type($memref)",
        operands={"value": element_of("memref"), "memref": MEMREF, "indices*": INDEX},
        properties=_ACCESS,
        verify=partial(checks.access, memref_at=1),
        fold=folds.cast_of_target,
    ),
    OpDefinition(
        "memref.prefetch",
        "$memref [ $indices ] , $isWrite , locality < $localityHint > , $isDataCache attr-dict "
        ": type($memref)",
        operands={"memref": MEMREF, "indices*": INDEX},
        properties={
            "isWrite": Choice({"read": FALSE, "write": TRUE}),
            "localityHint": Integer(I32),
            "isDataCache": Choice({"instr": FALSE, "data": TRUE}),
        },
        verify=checks.prefetch,
        fold=folds.cast_of_source,
    ),
    OpDefinition(
        "memref.atomic_rmw",
        "$kind $value , $memref [ $indices ] attr-dict "
        ": _ ( type($value) , type($memref) ) -> type($result)",
        operands={"value": element_of("memref"), "memref": _OF_NUMBERS, "indices*": INDEX},
        results={"result": element_of("memref")},
        properties={"kind": ATOMIC_KIND},
        verify=checks.atomic,
        fold=folds.cast_of_target,
    ),
    OpDefinition(
        "memref.generic_atomic_rmw",
        "$memref [ $indices ] : type($memref) $atomic_body attr-dict",
        operands={"memref": _OF_NUMBERS, "indices*": INDEX},
        results={"result": element_of("memref")},
        regions=["atomic_body"],
        single_block=True,
        verify=checks.generic_atomic,
    ),
    OpDefinition(
        "memref.atomic_yield",
        "$result attr-dict : type($result)",
        operands={"result": None},
        terminator=True,
        parents=["memref.generic_atomic_rmw"],
    ),
    OpDefinition(
        "memref.copy",
        "$source , $target attr-dict : type($source) to type($target)",
        operands={"source": ANY_MEMREF, "target": ANY_MEMREF},
        verify=checks.same("element type", "shape"),
        fold=folds.copy,
    ),
    OpDefinition(
        "memref.dma_start",
        "@transfer",
        operands={"operands*": None},
        directives={"transfer": syntax.Transfer()},
        verify=checks.transfer,
        fold=folds.casts_of_operands,
    ),
    OpDefinition(
        "memref.dma_wait",
        "$tagMemRef [ $tagIndices ] , $numElements attr-dict : type($tagMemRef)",
        operands={"tagMemRef": MEMREF, "tagIndices*": INDEX, "numElements": INDEX},
        verify=partial(checks.access, after_indices=1),
        fold=folds.cast_of_source,
    ),
)

# What is known of a buffer

declare(
    OpDefinition(
        "memref.dim",
        "attr-dict $source , $index : type($source)",
        operands={"source": _WITH_DIMENSIONS, "index": INDEX},
        results={"result": INDEX},
        fold=folds.dim,
        result_names=_named("dim"),
    ),
    OpDefinition(
        "memref.rank",
        "$memref attr-dict : type($memref)",
        operands={"memref": ANY_MEMREF},
        results={"result": INDEX},
        fold=folds.rank,
    ),
    OpDefinition(
        "memref.extract_aligned_pointer_as_index",
        "$source : type($source) -> type($aligned_pointer) attr-dict",
        operands={"source": ANY_MEMREF},
        results={"aligned_pointer": INDEX},
        result_names=_named("intptr"),
    ),
    OpDefinition(
        "memref.extract_strided_metadata",
        "$source : type($source) -> @types attr-dict",
        operands={"source": _STRIDED},
        results={"base_buffer": MEMREF, "offset": INDEX, "sizes*": INDEX, "strides*": INDEX},
        directives={"types": syntax.MetadataTypes()},
        verify=view_checks.strided_metadata,
        fold=folds.strided_metadata,
        result_names=_metadata_names,
    ),
    OpDefinition(
        "memref.assume_alignment",
        "$memref , $alignment attr-dict : type($memref)",
        operands={"memref": MEMREF},
        results={"result": same_as("memref")},
        properties={"alignment": Integer(I32)},
        verify=checks.aligned,
        fold=folds.assume_alignment,
        result_names=_named("assume_align"),
    ),
    OpDefinition(
        "memref.distinct_objects",
        "$operands attr-dict : @types",
        operands={"operands*": MEMREF},
        results={"results*": MEMREF},
        directives={"types": syntax.OperandTypes()},
        verify=checks.distinct_objects,
    ),
)

# Casts and views

declare(
    OpDefinition(
        "memref.cast",
        f"$source {_FROM_TO}",
        operands={"source": ANY_MEMREF},
        results={"result": ANY_MEMREF},
        verify=checks.cast,
        fold=folds.cast,
        result_names=_named("cast"),
    ),
    OpDefinition(
        "memref.memory_space_cast",
        f"$source {_FROM_TO}",
        operands={"source": ANY_MEMREF},
        results={"result": ANY_MEMREF},
        verify=checks.memory_space_cast,
        fold=folds.memory_space_cast,
        result_names=_named("memspacecast"),
    ),
    OpDefinition(
        "memref.reinterpret_cast",
        f"$source to offset ~ : @offsets , sizes ~ : @sizes , strides ~ : @strides {_FROM_TO}",
        operands={"source": ANY_MEMREF, **_SLICE_OPERANDS},
        results={"result": _STRIDED},
        properties=_SLICE_PROPERTIES,
        directives=_SLICE_DIRECTIVES,
        hidden=list(_SLICE_PROPERTIES),
        verify=view_checks.reinterpret_cast,
        fold=folds.reinterpret_cast,
        result_names=_named("reinterpret_cast"),
    ),
    OpDefinition(
        "memref.subview",
        f"$source ~ @offsets @sizes @strides {_FROM_TO}",
        operands={"source": _STRIDED, **_SLICE_OPERANDS},
        results={"result": _STRIDED},
        properties=_SLICE_PROPERTIES,
        directives=_SLICE_DIRECTIVES,
        hidden=list(_SLICE_PROPERTIES),
        verify=view_checks.subview,
        fold=folds.subview,
        result_names=_named("subview"),
    ),
    OpDefinition(
        "memref.transpose",
        f"$source $permutation {_FROM_TO}",
        operands={"source": _STRIDED},
        results={"result": _STRIDED},
        properties={"permutation": syntax.BareMap()},
        verify=view_checks.transpose,
        fold=folds.transpose,
        result_names=_named("transpose"),
    ),
    OpDefinition(
        "memref.view",
        f"$source [ $byte_shift ] [ $sizes ] {_FROM_TO}",
        operands={"source": _BYTES, "byte_shift": INDEX, "sizes*": INDEX},
        results={"result": MEMREF},
        verify=view_checks.view,
        fold=folds.view,
        result_names=_named("view"),
    ),
    OpDefinition(
        "memref.reshape",
        "$source ( $shape ) attr-dict : function-type(operands,results)",
        operands={"source": ANY_MEMREF, "shape": _SHAPE},
        results={"result": ANY_MEMREF},
        verify=view_checks.reshape,
        result_names=_named("reshape"),
    ),
    OpDefinition(
        "memref.expand_shape",
        "$src $reassociation output_shape @shape attr-dict : type($src) into type($result)",
        operands={"src": _STRIDED, "output_shape*": INDEX},
        results={"result": _STRIDED},
        properties={"reassociation": Property(ArrayAttr), OUTPUT_SHAPE.property: Integers()},
        directives={"shape": Mixed(OUTPUT_SHAPE)},
        hidden=[OUTPUT_SHAPE.property],
        verify=view_checks.expand_shape,
        fold=folds.reshape,
        result_names=_named("expand_shape"),
    ),
    OpDefinition(
        "memref.collapse_shape",
        "$src $reassociation attr-dict : type($src) into type($result)",
        operands={"src": _STRIDED},
        results={"result": _STRIDED},
        properties={"reassociation": Property(ArrayAttr)},
        verify=view_checks.collapse_shape,
        fold=folds.reshape,
        result_names=_named("collapse_shape"),
    ),
)
