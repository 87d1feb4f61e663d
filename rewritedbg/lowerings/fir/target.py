"""The machine that is compiled for: what the pass writes on the module, and what it refuses."""

import re

from rewritedbg.ir import Attribute, Op
from rewritedbg.ir.attributes import OpaqueAttr, StringAttr
from rewritedbg.ir.dialects.dlti import specification_among
from rewritedbg.ir.strings import quoted
from rewritedbg.ir.text import parse_attribute
from rewritedbg.ir.types import MemRefType
from rewritedbg.lowerings.fir.layout import SPECIFICATIONS, X86_64, DataLayout
from rewritedbg.lowerings.fir.math.complex_functions import NOT_MODELLED
from rewritedbg.lowerings.passes import Options, Unsupported

STRING_OPTIONS = {
    "target": "llvm.target_triple",
    "datalayout": "llvm.data_layout",
    "target-cpu": "fir.target_cpu",
    "tune-cpu": "fir.tune_cpu",
}
"""Each with the attribute of the module that it overrides."""
FEATURES_OPTION = "target-features"

_SPECIFICATION = "dlti.dl_spec"
_MODELLED_TRIPLE = re.compile(r"(x86_64|amd64)(-\w*)?-linux(-gnu|-musl)?")
_DEBUG_INFO = re.compile(r"fused<\[?#(llvm\.)?di_")
# The real pass lowers or keeps these, by patterns that the engine does not have.
_OTHER_DIALECTS = ("omp", "acc", "gpu", "vector", "index")


def module_attributes(module: Op, options: Options) -> dict[str, Attribute]:
    """All that the module has once the options are applied. Raises `Unsupported`."""
    attributes = dict(module.attributes)
    attributes |= {
        name: StringAttr(options[key]) for key, name in STRING_OPTIONS.items() if options[key]
    }
    if features := options[FEATURES_OPTION]:
        listed = ", ".join(map(quoted, features.split(",")))
        attributes["fir.target_features"] = OpaqueAttr(f"#llvm.target_features<[{listed}]>")

    def text(name: str) -> str:
        found = attributes.get(name)
        return found.value if isinstance(found, StringAttr) else ""

    triple = text("llvm.target_triple")
    if triple and not _MODELLED_TRIPLE.fullmatch(triple):
        raise Unsupported(f"fir-to-llvm-ir is modelled for x86-64 Linux only, not for '{triple}'")
    if text("fir.kindmap"):
        raise Unsupported("fir-to-llvm-ir is modelled for the default kinds only, with no kind map")
    if options["datalayout"] or not specification_among(attributes):
        layout = text("llvm.data_layout")
        if layout not in SPECIFICATIONS:
            raise Unsupported(f"the data layout '{layout}' is not modelled; x86-64's is '{X86_64}'")
        attributes["llvm.data_layout"] = StringAttr(layout)
        attributes[_SPECIFICATION] = parse_attribute(SPECIFICATIONS[layout])
    return attributes


def data_layout(attributes: dict[str, Attribute]) -> DataLayout:
    specification = specification_among(attributes)
    assert specification
    return DataLayout(specification)


def check_ops(module: Op) -> None:
    """Raises `Unsupported` for the first op that only the real pass can lower."""
    for op in module.walk():
        if op.dialect in _OTHER_DIALECTS or op.name in NOT_MODELLED:
            raise Unsupported(f"the engine's fir-to-llvm-ir does not lower '{op.name}'", op)
        if op.dialect == "llvm":  # The first stages have no rule for it, so they try its folder.
            from rewritedbg.lowerings import foreign_folds

            if foreign_folds.may_change(op):
                raise foreign_folds.refusal(op)
        if op.name == "fir.convert" and any(
            isinstance(each.type, MemRefType) for each in op.operands + op.results
        ):
            raise Unsupported("the engine's fir-to-llvm-ir does not convert memrefs", op)
        if op.name in ("fir.global", "fircg.ext_declare") and _has_debug_info(op):
            raise Unsupported("the engine does not lower debug information; compile without -g", op)
        if op.name == "fir.global" and op.get("data_attr"):
            raise Unsupported("the engine does not lower CUDA Fortran's device memory", op)


def _has_debug_info(op: Op) -> bool:
    written = op.location.written
    return written is not None and bool(_DEBUG_INFO.match(written.body))
