"""Tells LLVM IR from MLIR, without loading what reads it."""

from rewritedbg.record.source import Source

PASS = "--lower-spirv-calls"


def is_llvm_ir(source: Source) -> bool:
    return source.file.endswith(".ll") or any(each in (PASS, PASS[1:]) for each in source.flags)
