"""`--convert-to-llvm`: the patterns of every dialect in one conversion, with one converter."""

import importlib
import re
from collections.abc import Collection

from rewritedbg.conversion import Conversion, ConversionTarget, Pattern
from rewritedbg.errors import UserError, did_you_mean
from rewritedbg.ir import Op
from rewritedbg.ir.dialects.dlti import specification_among
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter
from rewritedbg.lowerings.passes import Option, Options, Pass, Unsupported

_LOWERED = ("arith", "cf", "complex", "func", "math", "memref", "ub")
_LOWERED_UPSTREAM_ONLY = ("amx", "index", "mpi", "nvvm", "omp", "ptr", "vector", "xevm")
_DIALECT_OF_TYPE = re.compile(r"!(\w+)\.")


def _chosen(listed: str) -> list[str]:
    known = (*_LOWERED, *_LOWERED_UPSTREAM_ONLY)
    names = list(dict.fromkeys(filter(None, map(str.strip, listed.split(",")))))
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known)
            raise UserError(f"filter-dialects: '{name}' is no dialect that this pass lowers{hint}")
    return names or list(known)


def _refuse_missing(root: Op, missing: Collection[str]) -> None:
    """Some of the dialects that the engine lacks also teach the converter their types."""
    seen: set[object] = set()
    for op in root.walk():
        if op.name not in seen and op.dialect in missing:
            raise Unsupported(
                f"the engine cannot lower '{op.name}', as --convert-to-llvm would", op
            )
        seen.add(op.name)
        for type in (*op.result_types, op.properties.get("function_type")):
            if type and type not in seen:
                seen.add(type)
                if any(name in missing for name in _DIALECT_OF_TYPE.findall(type.text)):
                    message = f"the engine cannot convert '{type}', as --convert-to-llvm would"
                    raise Unsupported(message, op)


def _stages(root: Op, options: Options) -> list[Conversion]:
    chosen = _chosen(options["filter-dialects"])
    missing = {*chosen} - {*_LOWERED}
    if options["dynamic"]:  # Then a GPU module's target adds patterns, and data layouts count.
        missing.add("gpu")
        if laid_out := next((op for op in root.walk() if specification_among(op.attributes)), None):
            raise Unsupported("with 'dynamic', the engine cannot follow a data layout", laid_out)
    _refuse_missing(root, missing)
    converter = LLVMTypeConverter()
    patterns: list[Pattern] = []
    for name in chosen:
        if name in _LOWERED:
            patterns += importlib.import_module(f"{__package__}.{name}").patterns(converter)
    target = ConversionTarget().legal("llvm")
    return [Conversion(target, patterns, rollback=options["allow-pattern-rollback"])]


PASS = Pass(
    "convert-to-llvm",
    _stages,
    {
        "allow-pattern-rollback": Option(True),
        "dynamic": Option(False),
        "filter-dialects": Option(""),
    },
)
