"""All that `why` knows of particular dialects and passes. The rest goes by what a trace shows."""

import re
from typing import NamedTuple

RECONCILE = "reconcile-unrealized-casts"
"""Known by its name only where a trace cannot show it at work."""
CLEANUP = "canonicalize"
"""It may remove an op of any dialect, and is meant for none in particular."""
LLVM = "llvm"

# What mlir-translate takes to LLVM IR: whole dialects, and single ops.
_TRANSLATED = {
    *(LLVM, "nvvm", "rocdl", "xevm", "omp", "acc", "ptr", "vcix", "amx", "x86", "x86vector"),
    *("arm_neon", "arm_sme", "arm_sve"),
    *("builtin.module", "gpu.module", "gpu.binary", "gpu.launch_func"),
}
_OTHER_DESTINATIONS = ("spirv", "emitc")


class Environment(NamedTuple):
    """An attribute that decides which ops of a dialect are legal."""

    attribute: str
    must_have: str


ENVIRONMENTS = {
    "spirv": Environment(
        "spirv.target_env",
        "the version, capabilities and extensions that the op and its types need",
    ),
}


NAMING = ("name", "call_target_name", "intrin")
"""The attributes by which one op stands for many, as `torch.operator` does."""


def is_container(type: str) -> bool:
    """Whether a type's values only gather others, to hand them to an op."""
    return re.match(r"(!\w+\.)?(list|tuple)<", type) is not None


def is_constant(name: str) -> bool:
    return re.search(r"\.([Cc]onst(ant)?|literal)(\.|$)", name) is not None


def is_bridge(name: str) -> bool:
    """Whether a lowering puts such an op between what it has converted and what it has not."""
    return re.search(r"\.(to|from)_(builtin_)?(tensor|buffer|memref)$", name) is not None


def is_terminator(name: str) -> bool:
    return name.lower().endswith(("return", "yield", "terminator"))


def passes_on(name: str) -> bool:
    """Whether an op only gives its operand another type or home."""
    return re.search(r"[._](cast|copy)\b", name) is not None


def dialect_of(name: str) -> str:
    return name.partition(".")[0]


def translates(name: str) -> bool:
    return name in _TRANSLATED or dialect_of(name) in _TRANSLATED


def is_final(name: str) -> bool:
    """Whether pipelines end in such ops."""
    return translates(name) or dialect_of(name) in _OTHER_DESTINATIONS


def is_module(name: str) -> bool:
    """Whether an op is translated apart from what is around it."""
    return name.endswith(".module")
