"""How a descriptor names a type to the Fortran runtime: by a code, and by a global."""

import re

from rewritedbg.conversion import Declined
from rewritedbg.ir import Type, Value
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.llvm.types import PTR
from rewritedbg.ir.types import ComplexType, FloatType, IntegerType
from rewritedbg.lowerings.fir.converter import record_name
from rewritedbg.lowerings.fir.emitter import Emitter
from rewritedbg.lowerings.llvm import build

RENAMED_OPTION = "type-descriptors-renamed-for-assembly"

# The `CFI_type_*` numbers of ISO_Fortran_binding.h.
OTHER_TYPE = -1
_POINTER, _STRUCT = 41, 42
_REALS = {"f16": 25, "bf16": 26, "f32": 27, "f64": 28, "f80": 29, "f128": 31}
_COMPLEX_OFFSET = 7
_KINDS = (1, 2, 4, 8, 16)
_CODES: dict[Type, int] = {
    **{IntegerType(8 * kind): 7 + n for n, kind in enumerate(_KINDS)},
    **{fir.IntType(kind): 7 + n for n, kind in enumerate(_KINDS)},
    **{IntegerType(8 * kind, "u"): 45 + n for n, kind in enumerate(_KINDS)},
    **{fir.UnsignedType(kind): 45 + n for n, kind in enumerate(_KINDS)},
    **{fir.LogicalType(kind): code for kind, code in {1: 39, 2: 13, 4: 14, 8: 15}.items()},
    **{FloatType(name): code for name, code in _REALS.items()},
    **{ComplexType(FloatType(name)): code + _COMPLEX_OFFSET for name, code in _REALS.items()},
    **{fir.CharacterType(kind): code for kind, code in {1: 40, 2: 43, 4: 44}.items()},
}

# A derived type's name is its scopes, `T`, its own name, and its kind parameters.
_MANGLED = re.compile(r"(_Q(?:[MSFB][^A-Z]*)*)T([^A-Z]*)((?:KN?\d+)*)")
_SELF_DESCRIBING = "_QM__fortran_type_infoT"


def type_code(scalar: Type) -> int:
    if isinstance(scalar, fir.RecordType | fir.Address):
        return _STRUCT if isinstance(scalar, fir.RecordType) else _POINTER
    code = _CODES.get(
        fir.CharacterType(scalar.kind) if isinstance(scalar, fir.CharacterType) else scalar
    )
    if code is None:
        raise Declined(f"a descriptor has no type code for '{scalar}'")
    return code


def type_descriptor(emit: Emitter, record: fir.RecordType) -> Value:
    """The address of the global that describes a derived type."""
    rewriter, module = emit.rewriter, build.module_of(emit.op)
    names = _descriptor_names(record)
    wanted, other = names[::-1] if emit.converter.renamed_descriptors else names
    if wanted and rewriter.find_symbol(module, wanted, "fir.global", "llvm.mlir.global"):
        return build.address_of(rewriter, wanted)
    if record.name.startswith(_SELF_DESCRIBING):
        return build.zero(rewriter, PTR)
    if not wanted:
        raise Declined(
            f"'{record.name}' is not named as flang names types, so nothing describes it"
        )
    reason = f"the module has no global @{wanted} that describes the type '{record.name}'"
    if rewriter.find_symbol(module, other):
        setting = str(not emit.converter.renamed_descriptors).lower()
        reason += f"; it has @{other}, so the pass needs {RENAMED_OPTION}={setting}"
    raise Declined(reason)


def _descriptor_names(record: fir.RecordType) -> tuple[str, str]:
    """As flang first names that global, and as it renames it for the assembler."""
    parts = _MANGLED.fullmatch(record_name(record))
    if parts is None:
        return "", ""
    scopes, name, kinds = parts.groups()
    original = f"{scopes}E.dt.{name}{kinds.replace('K', '.').replace('N', '-')}"
    return original, original.replace(".", "X")
