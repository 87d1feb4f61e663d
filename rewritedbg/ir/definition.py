"""An op's one declaration, which drives reading, printing, verifying and folding."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from rewritedbg.ir.attributes import DenseArrayAttr
from rewritedbg.ir.constraints import TypeRule
from rewritedbg.ir.graph import NO_ATTRIBUTES, Attributes, Op, Value
from rewritedbg.ir.interning import Attribute
from rewritedbg.ir.properties import Property

if TYPE_CHECKING:
    from rewritedbg.ir.syntax.draft import Draft
    from rewritedbg.ir.syntax.printer import Printer
    from rewritedbg.ir.syntax.reader import Reader

T = TypeVar("T")
SEGMENTS = "operandSegmentSizes"


class Directive(Protocol):
    """A piece of syntax that needs code. A format names it as `@name`."""

    def read(self, reader: Reader, draft: Draft) -> None: ...

    def print(self, printer: Printer, op: Op) -> None: ...


class InPlace(NamedTuple):
    """A fold that keeps the op, with new operands or properties."""

    operands: Sequence[Value]
    properties: Attributes | None = None
    known: Sequence[tuple[Value, Attribute]] = ()
    """Results whose present users are to get a constant instead."""
    swap_regions: bool = False


Folded = Value | Attribute | InPlace | list[Value | Attribute] | None
"""What a folder answers: a stand-in for each result, an edit, or `None`. It changes nothing."""


class Group(NamedTuple):
    """A named run of operands or results."""

    name: str
    arity: str
    """Empty for exactly one, `?` for at most one, `*` for any number."""
    rule: TypeRule


def _groups(declared: Mapping[str, TypeRule]) -> tuple[Group, ...]:
    return tuple(
        Group(name.rstrip("?*"), name[-1] if name[-1] in "?*" else "", rule)
        for name, rule in declared.items()
    )


@dataclass(eq=False)
class OpDefinition:
    name: str
    format: str | None = None
    """The custom syntax (see `syntax/format.py`); `None` if there is only the generic form."""
    _: KW_ONLY
    operands: Mapping[str, TypeRule] = field(default_factory=dict)
    """A name ends in `?` if the operand is optional, in `*` if there may be any number."""
    results: Mapping[str, TypeRule] = field(default_factory=dict)
    properties: Mapping[str, Property] = field(default_factory=dict)
    regions: Sequence[str] = ()
    """A last name that ends in `*` stands for any number."""
    successors: Mapping[str, str | None] = field(default_factory=dict)
    """Each with the group of operands that it passes on. A last name may end in `*`."""
    directives: Mapping[str, Directive] = field(default_factory=dict)
    hidden: Sequence[str] = ()
    """Properties and attributes that directives print, so `attr-dict` must not."""
    segmented: bool | None = None
    """Whether `operandSegmentSizes` divides the operands; by default, if several groups vary."""

    terminator: bool = False
    parents: Sequence[str] = ()
    """The ops that it may stand directly in; any, if there are none."""
    isolated: bool = False
    """Its regions cannot use values from outside."""
    symbol_table: bool = False
    graph: bool = False
    """Its regions need no terminator, and a use in them may come before its definition."""
    single_block: bool = False
    implicit_terminator: str = ""
    """The op that ends its blocks where the custom syntax leaves that out."""
    default_dialect: str = ""
    commutative: bool = False
    constant: str | Callable[[Op], Attribute] = ""
    """For a constant, the property that holds its value, or what works that value out."""

    verify: Callable[[Op], str | None] | None = None
    """Says what is wrong, to follow `'x.y' op `. The declared structure holds when it is asked."""
    refers_to: tuple[str, Callable[[Op, Op], str | None]] | None = None
    """The property that names a symbol, and what says how the op misuses that symbol."""
    fold: Callable[[Op], Folded] | None = None
    successor_operands: Callable[[Op], Sequence[Sequence[Value]]] | None = None
    """For a branch whose `successors` cannot say it."""
    result_names: Callable[[Op], Sequence[str]] | None = None
    """Names to print results by, as `c0` or `alloc`. An empty one continues the group before it."""

    @cached_property
    def operand_groups(self) -> tuple[Group, ...]:
        return _groups(self.operands)

    @cached_property
    def result_groups(self) -> tuple[Group, ...]:
        return _groups(self.results)

    @cached_property
    def has_segments(self) -> bool:
        if self.segmented is not None:
            return self.segmented
        return sum(bool(group.arity) for group in self.operand_groups) > 1

    @cached_property
    def defaults(self) -> Attributes:
        """The properties that an op gets if it is given none."""
        declared = self.properties.items()
        found = {
            name: each.default for name, each in declared if each.default and not each.optional
        }
        return found or NO_ATTRIBUTES

    def split_operands(self, op: Op, items: Sequence[T]) -> dict[str, Sequence[T]]:
        """Divide anything that runs parallel to the op's operands into their named groups."""
        sizes = op.properties.get(SEGMENTS) if self.has_segments else None
        if self.has_segments and not isinstance(sizes, DenseArrayAttr):
            raise ValueError(f"requires the property '{SEGMENTS}'")
        given = sizes.values if isinstance(sizes, DenseArrayAttr) else None
        return _split(self.operand_groups, items, given, "operand")

    def split_results(self, op: Op) -> dict[str, Sequence[Value]]:
        return _split(self.result_groups, op.results, None, "result")

    def passed_on(self, op: Op) -> Sequence[Sequence[Value] | None]:
        """What a branch gives to each successor's arguments; `None` where that is not known."""
        if self.successor_operands:
            return self.successor_operands(op)
        groups = self.split_operands(op, op.operands)
        known = [groups[name] if name else None for name in self.successors.values()]
        return (known + [None] * len(op.successors))[: len(op.successors)]


def _split(
    groups: tuple[Group, ...], items: Sequence[T], sizes: Sequence[int] | None, noun: str
) -> dict[str, Sequence[T]]:
    """Raises `ValueError` if the count does not fit. Without sizes, varying groups share alike."""
    if sizes is None:
        fixed = sum(not group.arity for group in groups)
        share = max(len(items) - fixed, 0) // max(len(groups) - fixed, 1)
        sizes = [share if group.arity else 1 for group in groups]
        if sum(sizes) != len(items):
            least = "at least " if fixed < len(groups) else ""
            raise ValueError(f"expected {least}{fixed} {noun}s, but found {len(items)}")
    elif len(sizes) != len(groups) or sum(sizes) != len(items) or min(sizes, default=0) < 0:
        raise ValueError(f"'{SEGMENTS}' does not fit its {len(items)} operands")
    found, start = {}, 0
    for group, size in zip(groups, sizes, strict=True):
        if group.arity != "*" and (size > 1 or not (size or group.arity)):
            raise ValueError(f"cannot have {size} values for the {noun} '{group.name}'")
        found[group.name] = items[start : start + size]
        start += size
    return found
