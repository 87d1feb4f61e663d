"""Tells a compiler's own code from MLIR's core, LLVM's support and the C++ library."""

from __future__ import annotations

import re

from rewritedbg.trace.events import Frame

RUNTIME_LIBRARIES = re.compile(r"/(lib(c|m|pthread|gcc_s|stdc\+\+|c\+\+\w*|\w+san)|ld)[-.][^/]*$")
PLUMBING_FILES = re.compile(
    r"^/usr/(include|lib/gcc)/|^\./\w+/\.\.?/|(^|/)include/(mlir|mlir-c|llvm|c\+\+)/|\.(h|cpp)\.inc$"
    r"|(^|/)(mlir|llvm)/lib/(IR|Pass|Rewrite|Support|Tools|CAPI|Transforms/Utils)/"
    r"|(^|/)(sysdeps|libstdc\+\+-v3|libsanitizer|compiler-rt)/"
)
_CORE_CLASSES = (
    r"\w*Builder|\w*Rewriter(Base)?|Op|OpState|Operation\w*|RegisteredOperationName|Block|Region"
    r"|Value|IRMapping|SymbolTable\w*|Pattern|PatternApplicator|RewritePatternSet|TypeConverter"
    r"|ConversionTarget|(Op(Interface|Trait)?)?(Rewrite|Conversion)Pattern"
    r"|ConvertOp(Interface)?ToLLVMPattern|\w*Diagnostic\w*|Pass|\w*PassManager|PassWrapper"
    r"|OperationPass|MLIRContext|StorageUniquer|\w*Listener|\w*AttrTypeReplacer"
)
PLUMBING_FUNCTIONS = re.compile(
    r"^(llvm|std|__gnu_cxx|__cxxabiv1|rewritedbg)::|^_|^(abort|raise|gsignal|pthread_kill|main)$"
    rf"|^mlir::(detail|impl|op_definition_impl|OpTrait|tracing|{_CORE_CLASSES})(::|<)"
    r"|^mlir::(emit(Optional)?(Error|Warning|Remark)|verify|apply\w+(Greedily|Conversion))\b"
    r"|^mlir::(MlirOptMain|splitAndProcessBuffer)\b"
    r"|^(\w*PatternRewriteDriver|OperationLegalizer|OperationVerifier|emitDiag)\b"
    r"|Op::(create|build)$"
)
"""For the short names of functions, where there is no file to go by."""

_OPERATOR = re.compile(r"\boperator(\(\)|<=>|<<=?|>>=?|->\*?|[<>]=?| [\w: *&]+)")
_LAMBDA = re.compile(r"\{lambda\S*?#\d+\}|'lambda\d*'|\$_\d+")
_NOISE = re.compile(r"\(anonymous namespace\)::|\[abi:\w+\]| \[clone [^]]*\]| const\b")
_BRACKET = re.compile(r"([(<]|[)>])")


def short_function(name: str) -> str:
    """Without its result, its parameters and its template's arguments."""
    kept, depth = [], 0
    for piece in _BRACKET.split(_OPERATOR.sub("operator", _NOISE.sub("", name))):
        if piece in ("(", "<", ")", ">"):
            depth += 1 if piece in "(<" else -1
        elif not depth:
            kept.append(piece)
    words = _LAMBDA.sub("lambda", "".join(kept)).rstrip(" &").split() or [name]
    # In GCC's debug information, a lambda is an `operator()` of nothing.
    return "lambda" if words[-1] == "operator" else words[-1].replace("lambda::operator", "lambda")


def is_plumbing(frame: Frame) -> bool:
    """Its function's name is the short one."""
    if frame.file:
        return bool(PLUMBING_FILES.search(frame.file))
    return bool(PLUMBING_FUNCTIONS.search(frame.function))
