"""`fir-to-llvm-ir`: flang's lowering of FIR to the LLVM dialect, for x86-64 Linux."""

from rewritedbg.ir.dialects.builtin import MODULE
from rewritedbg.lowerings.fir.stages import stages
from rewritedbg.lowerings.fir.target import FEATURES_OPTION, STRING_OPTIONS
from rewritedbg.lowerings.fir.type_info import RENAMED_OPTION
from rewritedbg.lowerings.passes import Option, Pass

PASS = Pass(
    "fir-to-llvm-ir",
    stages,
    {
        **dict.fromkeys((*STRING_OPTIONS, FEATURES_OPTION), Option("")),
        **dict.fromkeys((RENAMED_OPTION, "apply-tbaa"), Option(False)),
    },
    anchor=MODULE,
)
