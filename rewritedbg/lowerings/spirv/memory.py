"""Variables, addresses, loads and stores."""

from collections.abc import Sequence

from rewritedbg.conversion import Declined, Rewriter, pattern
from rewritedbg.ir import Attribute, Attributes, Op, Value
from rewritedbg.ir.attributes import UNIT, IntegerAttr, SymbolRefAttr
from rewritedbg.ir.dialects.llvm.attributes import LINKAGE
from rewritedbg.ir.dialects.llvm.types import PointerType
from rewritedbg.ir.dialects.spirv.enums import MEMORY_ACCESS
from rewritedbg.ir.dialects.spirv.memory import pointer_type
from rewritedbg.ir.dialects.spirv.rules import SCALARS
from rewritedbg.ir.dialects.spirv.structure import global_type
from rewritedbg.ir.types import I32, IntegerType
from rewritedbg.lowerings.llvm import build

_GLOBALS: dict[str, Attributes] = {
    "Input": {"constant": UNIT},
    "UniformConstant": {"constant": UNIT},
    "Output": {},
    "StorageBuffer": {},
    "Private": {"linkage": LINKAGE.cases["private"]},
}
_ACCESSES: dict[str, Attributes] = {
    "None": {},
    "Volatile": {"volatile_": UNIT},
    "Nontemporal": {"nontemporal": UNIT},
}


@pattern("spirv.GlobalVariable", name="GlobalVariablePattern")
def lower_global(op: Op, _: Sequence[Value], rewriter: Rewriter) -> Declined | None:
    if initializer := op.properties.get("initializer"):
        return Declined(f"a global with an initializer is not lowered, and this has {initializer}")
    pointer = global_type(op)
    type = rewriter.require_type(pointer.pointee, "the variable")
    if pointer.storage_class not in _GLOBALS:
        return Declined(
            f"a global in the storage class {pointer.storage_class} is not lowered; the pattern "
            f"models one invocation, and takes only {', '.join(_GLOBALS)}"
        )
    address = rewriter.require_type(pointer, "the variable's address")
    assert isinstance(address, PointerType)
    properties = {
        "sym_name": op.properties["sym_name"],
        "global_type": type,
        "addr_space": IntegerAttr(address.space, I32),
        **_GLOBALS[pointer.storage_class],
    }
    kept = {"location": location} if (location := op.get("location")) else {}
    rewriter.create("llvm.mlir.global", (), (), properties, attributes=kept, regions=1)
    rewriter.erase(op)
    return None


@pattern("spirv.mlir.addressof", name="AddressOfPattern")
def lower_address(op: Op, _: Sequence[Value], rewriter: Rewriter) -> None:
    variable, type = op.properties["variable"], rewriter.require_type(op.result.type)
    assert isinstance(variable, SymbolRefAttr)
    rewriter.replace(op, build.address_of(rewriter, variable.name, type))


@pattern("spirv.Variable", name="VariablePattern")
def lower_variable(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> Declined | None:
    pointee = pointer_type(op.result).pointee
    if operands and not SCALARS.accepts(pointee):
        return Declined(f"only a scalar or a vector can have an initializer, not '{pointee}'")
    type, held = (
        rewriter.require_type(op.result.type),
        rewriter.require_type(pointee, "the variable"),
    )
    slot = build.alloca(rewriter, held, build.constant(rewriter, 1, I32), type=type)
    for initializer in operands:
        build.store(rewriter, initializer, slot)
    rewriter.replace(op, slot)
    return None


@pattern("spirv.AccessChain", name="AccessChainPattern")
def lower_access_chain(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> Declined | None:
    """LLVM's first index steps over whole pointees, so a zero goes in front."""
    base, *indices = operands
    if not indices:
        return Declined("an access chain with no index is not lowered")
    type = rewriter.require_type(op.result.type)
    pointee = rewriter.require_type(pointer_type(op.operands[0]).pointee, "what it indexes into")
    written = op.operands[1].type
    assert isinstance(written, IntegerType)
    # As in MLIR, the zero's attribute keeps the signedness that the index was written with.
    zero = build.constant(rewriter, IntegerAttr(0, written), indices[0].type)
    rewriter.replace(op, build.gep(rewriter, base, pointee, [zero, *indices], type=type))
    return None


def _access_properties(op: Op) -> dict[str, Attribute]:
    access, alignment = op.properties.get("memory_access"), op.properties.get("alignment")
    word = MEMORY_ACCESS.word(access) if access else "None"
    if word == "Aligned" and isinstance(alignment, IntegerAttr):
        return build.aligned(alignment.value)
    if word not in _ACCESSES:
        raise Declined(
            f"the memory access '{word}' is not lowered; the pattern takes just one of "
            "Aligned, Volatile and Nontemporal"
        )
    return dict(_ACCESSES[word])


@pattern("spirv.Load", name="LoadStorePattern<Load>")
def lower_load(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    access, type = _access_properties(op), rewriter.require_type(op.result.type)
    rewriter.replace(op, build.load(rewriter, operands[0], type, access))


@pattern("spirv.Store", name="LoadStorePattern<Store>")
def lower_store(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    pointer, value = operands
    build.store(rewriter, value, pointer, _access_properties(op))
    rewriter.erase(op)


PATTERNS = [
    lower_global,
    lower_address,
    lower_variable,
    lower_access_chain,
    lower_load,
    lower_store,
]
