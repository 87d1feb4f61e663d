"""Everything that a `--patterns` file needs. docs/patterns.md is the guide.

Patterns, targets and type converters are the very objects that the built-in lowerings use. This
module adds only the two ways to make a pass of them: `define_pass` and `extend_pass`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from rewritedbg.conversion import (
    KEEP_CAST,
    Builder,
    Conversion,
    ConversionTarget,
    Crossing,
    Declined,
    Pattern,
    ReplacedBy,
    Rewriter,
    SignatureConversion,
    TypeConverter,
    Unconvertible,
    pattern,
)
from rewritedbg.errors import SourceError
from rewritedbg.ir import Attribute, Block, Op, Region, Type, Value, text
from rewritedbg.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.registry import declare
from rewritedbg.ir.types import (
    F16,
    F32,
    F64,
    I1,
    I8,
    I16,
    I32,
    I64,
    INDEX,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    MemRefType,
    OpaqueType,
    TensorType,
    TupleType,
    VectorType,
)
from rewritedbg.lowerings.passes import Option, Options, Pass, Stage

# fmt: off
__all__ = [  # noqa: RUF022 (grouped by topic)
    "define_pass", "extend_pass", "Lowering",
    "pattern", "Pattern", "Declined", "Rewriter", "Builder", "SignatureConversion", "ReplacedBy",
    "ConversionTarget", "TypeConverter", "Unconvertible", "Crossing", "KEEP_CAST",
    "Op", "Value", "Block", "Region", "OpDefinition", "declare",
    "Type", "parse_type", "FloatType", "FunctionType", "IndexType", "IntegerType", "MemRefType",
    "OpaqueType", "TensorType", "TupleType", "VectorType",
    "I1", "I8", "I16", "I32", "I64", "F16", "F32", "F64", "INDEX",
    "Attribute", "parse_attribute", "ArrayAttr", "FloatAttr", "IntegerAttr", "StringAttr",
    "SymbolRefAttr",
]
# fmt: on

T = TypeVar("T")


@dataclass
class Lowering:
    """One run of the driver, while it is being set up. Each run gets a new one."""

    op: Op
    """What the pass runs on."""
    options: Options
    target: ConversionTarget
    converter: TypeConverter
    patterns: list[Pattern]

    def add(self, *patterns: Pattern) -> None:
        """Add patterns. Those that have no type converter of their own get this lowering's."""
        for each in patterns:
            if not isinstance(each, Pattern):
                name = getattr(each, "__name__", repr(each))
                raise TypeError(f'{name} is not a pattern; put @pattern("dialect.op") above it')
            if not isinstance(each.root, str | None):
                raise TypeError(f"the root of '{each.name}' must be an op's name, or None")
            self.patterns.append(replace(each, converter=each.converter or self.converter))


Setup = Callable[[Lowering], object]
"""Fills in a lowering: marks ops, adds type rules and materializations, and adds patterns."""


def define_pass(
    name: str,
    *,
    mode: Literal["partial", "full"] = "partial",
    rollback: bool = True,
    options: Mapping[str, bool | int | str] | None = None,
) -> Callable[[Setup], Pass]:
    """A decorator that makes a setup function the pass `--NAME`. `options` holds their defaults.

    The target starts with no rules, and the type converter with one: a type stays as it is.
    """
    _check_name(name)
    if mode not in ("partial", "full"):
        raise ValueError(f"the mode must be 'partial' or 'full', not {mode!r}")
    declared = {key: Option(default) for key, default in (options or {}).items()}

    def decorate(setup: Setup) -> Pass:
        def stages(op: Op, given: Options) -> Sequence[Stage]:
            blank = Conversion(ConversionTarget(), [], mode, rollback=rollback)
            return [_set_up(blank, setup, op, given)]

        return Pass(name, stages, declared)

    return decorate


@dataclass
class Extension:
    """Additions to the pass called `name`."""

    name: str
    setup: Setup

    def applied_to(self, original: Pass) -> Pass:
        def stages(op: Op, given: Options) -> Sequence[Stage]:
            all_stages = list(original.stages(op, given))
            for position, stage in reversed(list(enumerate(all_stages))):
                if isinstance(stage, Conversion):
                    all_stages[position] = _set_up(stage, self.setup, op, given)
                    return all_stages
            raise ValueError(f"'{self.name}' runs no conversion, so it cannot be extended")

        return replace(original, stages=stages)


def extend_pass(name: str) -> Callable[[Setup], Extension]:
    """A decorator whose function gets the pass's own target, type converter and patterns."""
    _check_name(name)
    return lambda setup: Extension(name, setup)


def parse_type(spelling: str) -> Type:
    """A type from its MLIR text. One of an unknown dialect is an `OpaqueType`."""
    return _parsed(text.parse_type, spelling)


def parse_attribute(spelling: str) -> Attribute:
    """An attribute from its MLIR text."""
    return _parsed(text.parse_attribute, spelling)


def _parsed(parse: Callable[[str], T], spelling: str) -> T:
    try:
        return parse(spelling)
    except SourceError as error:  # The fault is the calling line's, and not the input file's.
        raise ValueError(f"cannot read '{spelling}': {error}") from None


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][\w-]+", name):
        raise ValueError(f"a pass needs a name such as 'convert-toy-to-llvm', not {name!r}")


def _set_up(conversion: Conversion, setup: Setup, op: Op, options: Options) -> Conversion:
    used = Counter(each.converter for each in conversion.patterns if each.converter)
    converter = used.most_common(1)[0][0] if used else _identity_converter()
    lowering = Lowering(op, options, conversion.target, converter, list(conversion.patterns))
    if setup(lowering) is not None:
        raise TypeError(f"{setup.__name__} must return nothing; give patterns to lowering.add()")
    return replace(conversion, target=lowering.target, patterns=lowering.patterns)


def _identity_converter() -> TypeConverter:
    converter = TypeConverter()
    converter.rule()(lambda type: type)
    return converter
