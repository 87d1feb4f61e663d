"""What a lowering to the LLVM dialect may leave behind."""

from rewritedbg.conversion import ConversionTarget
from rewritedbg.ir.dialects.builtin import CAST


def llvm_target() -> ConversionTarget:
    """LLVM ops and casts are legal. Nothing is illegal, so what no pattern lowers just stays."""
    return ConversionTarget().legal("llvm", CAST)
