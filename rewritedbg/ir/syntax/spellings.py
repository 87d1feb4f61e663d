"""Gives one spelling to a dialect's type or attribute that is kept as text."""

import re

from rewritedbg.ir.strings import STRING

# What mlir-opt and fir-opt parse. They hold any other dialect's text exactly as it is written.
_UPSTREAM = """
acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization cf complex cuf dlti emitc
fir fircg func gpu hlfir index irdl linalg llvm math memref mif ml_program mpi nvgpu nvvm omp pdl
pdl_interp ptr quant rocdl scf shape shard smt sparse_tensor spirv tensor tosa transform ub vector
wasmssa x86vector xegpu xevm
"""
_PARSED = re.compile(rf"[!#](?:{'|'.join(_UPSTREAM.split())})[.<]")
_LONG_FORM = re.compile(r"([!#]\w+)<(\w+) ?(<[^<>]*>)?>")
_GAP = r"(?:\s|//[^\n]*+)++"
_STRING_OR_GAP = re.compile(rf"({STRING})|{_GAP}")
_STRING_OR_PADDING = re.compile(rf"({STRING})|(?<=<) | (?=,|>(?!=))")


class Spellings:
    """Comments and padding go. Of texts that still differ only in blanks, the first is kept."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def of(self, written: str) -> str:
        if not _PARSED.match(written):
            return written
        written = _STRING_OR_GAP.sub(lambda found: found[1] or " ", written)
        written = _STRING_OR_PADDING.sub(r"\1", written)
        if long := _LONG_FORM.fullmatch(written):
            written = f"{long[1]}.{long[2]}{long[3] or ''}"
        return self._first.setdefault(_STRING_OR_GAP.sub(r"\1", written), written)
