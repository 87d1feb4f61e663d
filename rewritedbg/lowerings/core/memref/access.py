"""Reading and writing one element."""

from rewritedbg.conversion import Declined, Rewriter, pattern
from rewritedbg.ir import Attributes, Op, Value
from rewritedbg.ir.attributes import TRUE, UNIT, IntegerAttr
from rewritedbg.ir.dialects.llvm.attributes import ATOMIC_OPERATION, ORDERING
from rewritedbg.ir.dialects.llvm.types import StructType
from rewritedbg.ir.dialects.memref.parts import ATOMIC_KIND, alignment, ranked
from rewritedbg.ir.graph import NO_ATTRIBUTES
from rewritedbg.ir.types import I1, I32
from rewritedbg.lowerings.core.memref.addressing import (
    Operands,
    element_address,
)
from rewritedbg.lowerings.llvm import build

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


PATTERNS = [lower_load, lower_store, lower_prefetch, lower_atomic, lower_generic_atomic]
