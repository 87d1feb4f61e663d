"""Whether two texts spell one type or attribute. A trace may hold it as its user wrote it."""

import re

from rewritedbg.errors import UserError

_FREELY_SPELLED = re.compile(r"\b(?:dense|affine_map|affine_set)<")
_VARIABLES = re.compile(r"affine_set<\(([^)]*)\)(?:\[([^]]*)\])?(?:>=|[^>])*>")


def is_same(one: str, other: str) -> bool:
    if one == other or not (_FREELY_SPELLED.search(one) and _FREELY_SPELLED.search(other)):
        return one == other
    return _meaning(one) == _meaning(other)


def _meaning(text: str) -> object:
    from rewritedbg.ir.dense import DenseAttr  # Few comparisons need the parser.
    from rewritedbg.ir.text import parse_attribute

    try:
        attribute = parse_attribute(_VARIABLES.sub(_renamed, text))
    except UserError:
        return text
    if isinstance(attribute, DenseAttr) and attribute.stored is not None:
        return attribute.type, attribute.stored
    return attribute


def _renamed(found: re.Match[str]) -> str:
    """A set, with its variables called by their places."""
    names = re.findall(r"[\w$.]+", f"{found[1]} {found[2] or ''}")
    places = {name: f"v{at}" for at, name in enumerate(names)}
    return re.sub(r"[\w$.]+|\s+", lambda word: places.get(word[0], word[0].strip()), found[0])
