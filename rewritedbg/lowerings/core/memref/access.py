"""Reading, writing and copying elements."""

from rewritedbg.conversion import Declined, Rewriter, pattern
from rewritedbg.ir import Attributes, Op, Type, Value
from rewritedbg.ir.attributes import TRUE, UNIT, IntegerAttr
from rewritedbg.ir.dialects.llvm.attributes import ATOMIC_OPERATION, ORDERING
from rewritedbg.ir.dialects.llvm.types import PTR, StructType
from rewritedbg.ir.dialects.memref.parts import ATOMIC_KIND, alignment, memref_type, ranked
from rewritedbg.ir.graph import NO_ATTRIBUTES
from rewritedbg.ir.strides import strides_of
from rewritedbg.ir.types import I1, I32, MemRefType
from rewritedbg.lowerings.core.memref.addressing import (
    Operands,
    byte_size,
    element_address,
    element_of,
    index,
    runtime_function,
)
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.llvm.converter import converter_of
from rewritedbg.lowerings.llvm.descriptors import Descriptor

_ATOMIC_OPERATIONS = {
    "addf": "fadd",
    "addi": "add",
    "andi": "_and",
    "assign": "xchg",
    "maximumf": "fmaximum",
    "maxnumf": "fmax",
    "maxs": "max",
    "maxu": "umax",
    "minimumf": "fminimum",
    "minnumf": "fmin",
    "mins": "min",
    "minu": "umin",
    "ori": "_or",
    "xori": "_xor",
}
_PREFETCH_PROPERTIES = {"rw": "isWrite", "hint": "localityHint", "cache": "isDataCache"}


def _address(
    op: Op, operands: Operands, rewriter: Rewriter, memref_at: int = 0, in_bounds: bool = False
) -> Value:
    """Of the element that a memref operand and the indices after it name."""
    type, (descriptor, *indices) = ranked(op.operands[memref_at]), operands[memref_at:]
    return element_address(rewriter, type, descriptor, indices, in_bounds)


def _access_properties(op: Op) -> Attributes:
    if not op.properties:
        return NO_ATTRIBUTES
    hint = {"nontemporal": UNIT} if op.properties.get("nontemporal") is TRUE else {}
    return {**hint, **build.aligned(alignment(op) or 0)}


@pattern("memref.load", name="LoadLowering")
def lower_load(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    type = rewriter.require_type(op.result.type)
    address = _address(op, operands, rewriter, in_bounds=True)
    rewriter.replace(op, build.load(rewriter, address, type, _access_properties(op)))


@pattern("memref.store", name="StoreLowering")
def lower_store(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    address = _address(op, operands, rewriter, memref_at=1, in_bounds=True)
    build.store(rewriter, operands[0], address, _access_properties(op))
    rewriter.erase(op)


@pattern("memref.prefetch", name="PrefetchLowering")
def lower_prefetch(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    hints = {}
    for name, source in _PREFETCH_PROPERTIES.items():
        number = op.properties[source]
        assert isinstance(number, IntegerAttr)
        hints[name] = IntegerAttr(number.value, I32)
    address = _address(op, operands, rewriter)
    rewriter.replace_with_new(op, "llvm.intr.prefetch", [address], (), hints)


@pattern("memref.atomic_rmw", name="AtomicRMWLowering")
def lower_atomic(op: Op, operands: Operands, rewriter: Rewriter) -> Declined | None:
    kind = ATOMIC_KIND.words[op.properties["kind"]]
    if kind not in _ATOMIC_OPERATIONS:
        return Declined(
            f"LLVM has no atomic '{kind}'; write it as a memref.generic_atomic_rmw, "
            "which becomes a compare-and-swap loop"
        )
    address, value = _address(op, operands, rewriter, memref_at=1), operands[0]
    properties = {
        "bin_op": ATOMIC_OPERATION.cases[_ATOMIC_OPERATIONS[kind]],
        "ordering": ORDERING.cases["acq_rel"],
    }
    rewriter.replace_with_new(op, "llvm.atomicrmw", (address, value), [value.type], properties)
    return None


@pattern("memref.generic_atomic_rmw", name="GenericAtomicRMWLowering")
def lower_generic_atomic(op: Op, operands: Operands, rewriter: Rewriter) -> Declined | None:
    """A loop that runs a copy of the body, until no one else has written in between."""
    head, body, type = op.block, op.regions[0].entry, rewriter.require_type(op.result.type)
    assert head and head.region
    (yielded,) = body.terminator.operands
    if yielded.block is not body:
        return Declined("the value that it yields is defined outside its body; use kind 'assign'")
    rest = rewriter.split_block(head, op)
    loop = rewriter.create_block(head.region, [type], rest)
    rewriter.insert_at_end(head)
    address = _address(op, operands, rewriter)
    build.br(rewriter, loop, [build.load(rewriter, address, type)])

    rewriter.insert_at_end(loop)
    (expected,) = loop.arguments
    copies = {body.arguments[0]: expected}
    for each in list(body)[:-1]:
        rewriter.clone(each, copies)
    orderings = {
        "success_ordering": ORDERING.cases["acq_rel"],
        "failure_ordering": ORDERING.cases["monotonic"],
    }
    swap = (address, expected, copies[yielded])
    outcome = rewriter.value("llvm.cmpxchg", swap, StructType((type, I1)), orderings)
    found, swapped = build.extract(rewriter, outcome, 0), build.extract(rewriter, outcome, 1)
    build.cond_br(rewriter, swapped, rest, loop, (), [found])
    rewriter.replace(op, found)
    return None


@pattern("memref.copy", name="CopyLowering")
def lower_copy(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    is_one_block = all(map(_is_contiguous, op.operand_types))
    (_copy_bytes if is_one_block else _copy_by_runtime)(op, operands, rewriter)
    rewriter.erase(op)


def _is_contiguous(type: Type) -> bool:
    """Outer dimensions of size 1 may have any stride."""
    if not isinstance(type, MemRefType):
        return False
    layout = strides_of(type)
    if type.layout is None or type.size is None or layout is None:
        return type.layout is None
    dimensions, running = list(zip(type.shape, layout.strides, strict=True)), 1
    while dimensions and dimensions[-1][1] == running:
        running *= dimensions.pop()[0] or 0
    return all(size == 1 for size, _ in dimensions)


def _copy_bytes(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    element = element_of(rewriter, ranked(op.operands[0]))
    source, target = (Descriptor(rewriter, each) for each in operands)
    count = index(rewriter, 1)
    for dimension in range(source.rank):
        count = build.binary(rewriter, "llvm.mul", count, source.size(dimension))
    size = build.binary(rewriter, "llvm.mul", count, byte_size(rewriter, element))
    start, destination = (
        build.gep(rewriter, each.aligned(), element, [each.offset()]) for each in (source, target)
    )
    build.memcpy(rewriter, destination, start, size)


def _copy_by_runtime(op: Op, operands: Operands, rewriter: Rewriter) -> None:
    """`memrefCopy` takes the addresses of two unranked descriptors."""
    index_type = converter_of(rewriter).index_type
    stack, unranked = rewriter.value("llvm.intr.stacksave", (), PTR), []
    for type, descriptor in zip(op.operand_types, operands, strict=True):
        if isinstance(type, MemRefType):
            rank = build.constant(rewriter, type.rank, index_type)
            fields = (rank, build.spill(rewriter, descriptor, index_type))
            descriptor = build.pack(rewriter, StructType((index_type, PTR)), fields)
        unranked.append(descriptor)
    one, slots = index(rewriter, 1), []
    for descriptor in unranked:
        slots.append(build.alloca(rewriter, descriptor.type, one))
        build.store(rewriter, descriptor, slots[-1])
    size = byte_size(rewriter, element_of(rewriter, memref_type(op.operands[0])))
    function = runtime_function(rewriter, op, "memrefCopy", (index_type, PTR, PTR))
    build.call_function(rewriter, function, (size, *slots))
    rewriter.create("llvm.intr.stackrestore", [stack])


PATTERNS = [lower_load, lower_store, lower_prefetch, lower_atomic, lower_generic_atomic, lower_copy]
