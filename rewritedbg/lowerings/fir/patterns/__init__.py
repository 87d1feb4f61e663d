"""The patterns for FIR's own ops."""

from rewritedbg.conversion import Pattern, TypeConverter, with_converter
from rewritedbg.lowerings.fir.patterns import (
    addressing,
    aggregates,
    boxing,
    complexes,
    control,
    conversions,
    inquiries,
    memory,
    symbols,
    trivial,
)

_PARTS = (
    *(addressing, aggregates, boxing, complexes, control),
    *(conversions, inquiries, memory, symbols, trivial),
)


def patterns(converter: TypeConverter) -> list[Pattern]:
    typed = with_converter(converter, [each for part in _PARTS for each in part.PATTERNS])
    # In an initializer a box is a struct, which these two must get as it is and not cast.
    return [*typed, aggregates.lower_insert_value, symbols.lower_has_value]
