"""Ops that the invocations of a group run together: barriers, reductions, votes and shuffles."""

from rewritedbg.ir.constraints import same_as
from rewritedbg.ir.dialects.spirv.enums import GROUP_OPERATION, MEMORY_SEMANTICS, SCOPE, Case
from rewritedbg.ir.dialects.spirv.family import family
from rewritedbg.ir.dialects.spirv.rules import ANY, BOOLS, FLOATS, INTEGER, INTEGERS, SCALARS
from rewritedbg.ir.graph import Op
from rewritedbg.ir.types import I1

_SCOPED = {"execution_scope": Case(SCOPE)}
_REDUCING = {**_SCOPED, "group_operation": Case(GROUP_OPERATION)}
_MEMORY = {"memory_scope": Case(SCOPE), "memory_semantics": Case(MEMORY_SEMANTICS)}
_CLUSTER_TYPE = "(? , type($cluster_size)^ ?) -> type($result)"


def _non_uniform(names: str) -> str:
    return " ".join(f"GroupNonUniform{name}" for name in names.split())


def _verify_reduction(op: Op) -> str | None:
    if SCOPE.word(op.properties["execution_scope"]) not in ("Workgroup", "Subgroup"):
        return "must have the execution scope 'Workgroup' or 'Subgroup'"
    if GROUP_OPERATION.word(op.properties["group_operation"]) == "ClusteredReduce":
        return None if op.operands[1:] else "needs a cluster size for 'ClusteredReduce'"
    return None


family(
    "ControlBarrier",
    "$execution_scope , $memory_scope , $memory_semantics attr-dict",
    properties=_SCOPED | _MEMORY,
)
family(
    "INTEL.ControlBarrierArrive INTEL.ControlBarrierWait",
    "$execution_scope $memory_scope $memory_semantics attr-dict",
    properties=_SCOPED | _MEMORY,
)
family("MemoryBarrier", "$memory_scope , $memory_semantics attr-dict", properties=_MEMORY)

for _names, _rule in (
    ("GroupFAdd GroupFMax GroupFMin KHR.GroupFMul", FLOATS),
    ("GroupIAdd GroupSMax GroupSMin GroupUMax GroupUMin KHR.GroupIMul", INTEGERS),
):
    family(
        _names,
        "$execution_scope $group_operation $value attr-dict : type($value)",
        operands={"value": _rule},
        results={"result": same_as("value")},
        properties=_REDUCING,
        verify=_verify_reduction,
    )
for _names, _rule in (
    ("FAdd FMul FMax FMin", FLOATS),
    ("IAdd IMul SMax SMin UMax UMin BitwiseAnd BitwiseOr BitwiseXor", INTEGERS),
    ("LogicalAnd LogicalOr LogicalXor", BOOLS),
):
    family(
        _non_uniform(_names),
        "$execution_scope $group_operation $value (? cluster_size ( $cluster_size^ ) ?) attr-dict"
        f" : type($value) {_CLUSTER_TYPE}",
        operands={"value": _rule, "cluster_size?": INTEGER},
        results={"result": _rule},
        properties=_REDUCING,
        verify=_verify_reduction,
    )

for _names, _separator in (
    ("GroupBroadcast " + _non_uniform("Broadcast Shuffle ShuffleDown ShuffleUp ShuffleXor"), ","),
    (_non_uniform("QuadSwap"), ""),
):
    family(
        _names,
        f"$execution_scope $value {_separator} $source attr-dict : type($value) , type($source)",
        operands={"value": ANY, "source": INTEGERS},
        results={"result": same_as("value")},
        properties=_SCOPED,
    )
family(
    _non_uniform("RotateKHR"),
    "$execution_scope $value , $delta (? , cluster_size ( $cluster_size^ ) ?) attr-dict"
    f" : type($value) , type($delta) {_CLUSTER_TYPE}",
    operands={"value": SCALARS, "delta": INTEGER, "cluster_size?": INTEGER},
    results={"result": same_as("value")},
    properties=_SCOPED,
)

family(
    _non_uniform("Elect"),
    "$execution_scope attr-dict : type($result)",
    results={"result": I1},
    properties=_SCOPED,
)
for _names, _result in (("All Any", BOOLS), ("Ballot", INTEGERS)):
    family(
        _non_uniform(_names),
        "$execution_scope $predicate attr-dict : type($result)",
        operands={"predicate": I1},
        results={"result": _result},
        properties=_SCOPED,
    )
for _names, _rule, _result in (
    ("AllEqual", SCALARS, BOOLS),
    ("BallotFindLSB BallotFindMSB", INTEGERS, INTEGER),
):
    family(
        _non_uniform(_names),
        "$execution_scope $value attr-dict : type($value) , type($result)",
        operands={"value": _rule},
        results={"result": _result},
        properties=_SCOPED,
    )
family(
    _non_uniform("BallotBitCount"),
    "$execution_scope $group_operation $value attr-dict : type($value) -> type($result)",
    operands={"value": INTEGERS},
    results={"result": INTEGER},
    properties=_REDUCING,
)
family(
    "KHR.SubgroupBallot",
    "$predicate attr-dict : type($result)",
    operands={"predicate": I1},
    results={"result": INTEGERS},
)
