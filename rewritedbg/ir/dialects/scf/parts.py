"""Access to the properties of scf's ops."""

from rewritedbg.ir.attributes import DenseArrayAttr
from rewritedbg.ir.graph import Op
from rewritedbg.ir.mixed import MixedList

FORALL_BOUNDS = tuple(
    MixedList(f"dynamic{name}", f"static{name}") for name in ("LowerBound", "UpperBound", "Step")
)


def switch_cases(op: Op) -> tuple[int, ...]:
    """The numbers for the regions after the first, which is the default."""
    cases = op.properties["cases"]
    assert isinstance(cases, DenseArrayAttr)
    return cases.values
