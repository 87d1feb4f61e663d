"""Symbols as an op's attributes spell them, so that any dialect's attribute may name one."""

import re

from rewritedbg.ir import Op
from rewritedbg.ir.strings import STRING

_REFERENCE = re.compile(rf"@([\w$.-]+|{STRING})|{STRING}")


def own_name(op: Op) -> str:
    """Empty for an op that is no symbol."""
    return str(op.get("sym_name") or "").strip('"')


def names_used_by(op: Op) -> list[str]:
    texts = map(str, (*op.properties.values(), *op.attributes.values()))
    found = (name for text in texts if "@" in text for name in _REFERENCE.findall(text))
    return [name.strip('"') for name in found if name]
