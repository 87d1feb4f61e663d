"""The LLVM dialect's flags and enumerations, as kinds of property.

`LINKAGE.cases["private"]` and `OVERFLOW.of(["nsw"])` give the attributes.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from rewritedbg.ir.attributes import IntegerAttr, OpaqueAttr
from rewritedbg.ir.interning import Attribute
from rewritedbg.ir.properties import Choice, Flag, FlagSet, Integer, Property, numbered, wrapped
from rewritedbg.ir.types import I32

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.cursor import Cursor


class _Bits(Property):
    """Flags that are held as the bits of an `i32`. A word may stand for several."""

    def __init__(self, **words: int) -> None:
        super().__init__(IntegerAttr, default=IntegerAttr(0, I32))
        self.words = words

    def of(self, words: Collection[str]) -> IntegerAttr:
        bits = 0
        for word in words:
            bits |= self.words.get(word, 0)
        return IntegerAttr(bits, I32)

    def words_of(self, value: Attribute) -> list[str]:
        assert isinstance(value, IntegerAttr)
        rest, found = value.value, []
        for word, bits in self.words.items():
            if rest & bits == bits:
                rest &= ~bits
                found.append(word)
        return found

    def accepts(self, value: Attribute) -> bool:
        return isinstance(value, IntegerAttr) and self.of(self.words_of(value)) is value

    def claims(self, value: Attribute) -> bool:
        """MLIR holds these apart from attributes, so one of the same name stays an attribute."""
        return isinstance(value, IntegerAttr)


class _Overflow(_Bits):
    """The generic form may also give it as `#llvm.overflow<nsw>`."""

    def words_of(self, value: Attribute) -> list[str]:
        return super().words_of(self.of(value.flags) if isinstance(value, OpaqueAttr) else value)

    def accepts(self, value: Attribute) -> bool:
        is_spelled_out = isinstance(value, OpaqueAttr) and value.name == "#llvm.overflow"
        return is_spelled_out or super().accepts(value)

    def read(self, cursor: Cursor) -> Attribute:
        return self.of(cursor.delimited("<", lambda: cursor.choice(["none", *self.words]), ">"))

    def spell(self, value: Attribute) -> str:
        return f"<{', '.join(self.words_of(value)) or 'none'}>"


class _NoWrap(_Bits):
    def is_next(self, cursor: Cursor) -> bool:
        return bool(cursor.peek_word())

    def read(self, cursor: Cursor) -> Attribute:
        words: list[str] = []
        while not words or cursor.accept("|"):
            words.append(cursor.choice(["none", *self.words]))
        return self.of(words)

    def spell(self, value: Attribute) -> str:
        return "|".join(self.words_of(value))


class _Body(Property):
    """`name<...>`, written without the name."""

    def __init__(self, name: str) -> None:
        super().__init__(OpaqueAttr, optional=True)
        self.name = name

    def read(self, cursor: Cursor) -> Attribute:
        if not cursor.at("<"):
            return cursor.attribute()
        start, end = cursor.offset, cursor.group_end(cursor.offset)
        cursor.move_to(end)
        return OpaqueAttr(self.name + cursor.text[start:end])

    def spell(self, value: Attribute) -> str:
        return value.text.removeprefix(self.name)


OVERFLOW = _Overflow(nsw=1, nuw=2)
NO_WRAP = _NoWrap(inbounds=3, inbounds_flag=1, nusw=2, nuw=4)
FASTMATH = FlagSet("#llvm.fastmath", "nnan ninf nsz arcp contract afn reassoc", all_of="fast")
ICMP = Choice(numbered("eq ne slt sle sgt sge ult ule ugt uge"), in_quotes=True)
FCMP = Choice(
    numbered("_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true"), in_quotes=True
)
ORDERING = Choice(
    numbered("not_atomic unordered monotonic _ acquire release acq_rel seq_cst"),
    default="not_atomic",
)
ATOMIC_OPERATION = Choice(
    numbered(
        "xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap"
        " usub_cond usub_sat fmaximum fminimum"
    )
)
LINKAGE = Choice(
    wrapped(
        "#llvm.linkage",
        "external available_externally linkonce linkonce_odr weak weak_odr appending internal"
        " private extern_weak common",
    ),
    default="external",
)
VISIBILITY = Choice(numbered("default hidden protected"), default="default")
UNNAMED_ADDRESS = Choice(
    numbered("none local_unnamed_addr unnamed_addr"), optional=True, default="none"
)
COMDAT = Choice(numbered("any exactmatch largest nodeduplicate samesize"))
TAIL_CALL = Choice(wrapped("#llvm.tailcallkind", "none tail musttail notail"), default="none")
CALLING_CONVENTION = Choice(
    wrapped(
        "#llvm.cconv",
        "ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc swiftcc"
        " cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc x86_stdcallcc x86_fastcallcc"
        " arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc ptx_kernelcc"
        " ptx_devicecc spir_funccc spir_kernelcc intel_ocl_bicc x86_64_sysvcc win64cc"
        " x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc avr_intrcc avr_signalcc avr_builtincc"
        " amdgpu_vscc amdgpu_gscc amdgpu_pscc amdgpu_cscc amdgpu_kernelcc x86_regcallcc"
        " amdgpu_hscc msp430_builtincc amdgpu_lscc amdgpu_escc aarch64_vectorcallcc"
        " aarch64_sve_vectorcallcc wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc",
    ),
    default="ccc",
)
ROUNDING = Choice(numbered("towardzero tonearest upward downward tonearestaway _ _ dynamic"))
FP_EXCEPTIONS = Choice(numbered("ignore maytrap strict"))

DYNAMIC_INDEX = -(1 << 31)
"""In a `getelementptr`'s constant indices, the place of one that is an operand."""


def optional(names: str) -> dict[str, Property]:
    """Properties that may hold any attribute, or be left out."""
    return dict.fromkeys(names.split(), Property(optional=True))


def flags(names: str) -> dict[str, Property]:
    return dict.fromkeys(names.split(), Flag())


FAST: dict[str, Property] = {"fastmathFlags": FASTMATH}
ALIGNMENT: dict[str, Property] = {"alignment": Integer(optional=True)}
ALIASING = optional("access_groups alias_scopes noalias_scopes tbaa")
DEREFERENCEABLE: dict[str, Property] = {"dereferenceable": _Body("#llvm.dereferenceable")}
DEREFERENCEABLE_SYNTAX = "(? dereferenceable ~ $dereferenceable^ ?)"
