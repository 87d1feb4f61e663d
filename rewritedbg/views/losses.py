"""The attributes that an op had, and that nothing made in its place has."""

from __future__ import annotations

import re
from collections.abc import Collection

from rewritedbg.trace import Trace

BOOKKEEPING = ("operandSegmentSizes", "resultSegmentSizes")
"""These only say how operands and results are grouped."""
_FLAGS = re.compile(r"#\w+\.(\w+)<(.*)>", re.DOTALL)


def dropped_attributes(trace: Trace, old: int, new: Collection[int]) -> dict[str, str]:
    """Takes shapes. A lowering uses up most properties, as a call's callee, which is no loss.

    So a property counts only if a new op has a place for it: it is the same op, or has it unset.
    """
    texts, was, made = trace.texts, trace.shapes[old], [trace.shapes[each] for each in new]
    kept: set[str] = set()
    unset: set[str] = set()
    for shape in made:
        for key, number in (shape.properties | shape.attributes).items():
            (unset if _is_unset(texts[number]) else kept).update(_names(key, texts[number]))
    stays = any(each.name == was.name for each in made)
    return {
        key: text
        for key, number in (was.properties | was.attributes).items()
        if key not in BOOKKEEPING and not _is_unset(text := texts[number])
        if kept.isdisjoint(names := _names(key, text))
        if stays or key in was.attributes or not unset.isdisjoint(names)
    }


def _names(key: str, text: str) -> list[str]:
    """Dialects give the same flags different keys: `fastmath` becomes `fastmathFlags`."""
    flags = _FLAGS.fullmatch(text)
    return [key, f"#{flags[1]}"] if flags else [key]


def _is_unset(text: str) -> bool:
    flags = _FLAGS.fullmatch(text)
    return flags[2] == "none" if flags else text == "false"
