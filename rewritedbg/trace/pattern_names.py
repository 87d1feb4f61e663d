"""C++ patterns are named after their classes, often at great length. These are the short names."""

import re

UNNAMED = "(unnamed)"
_QUALIFIER = r"(\(anonymous namespace\)|\{anonymous\}|[A-Za-z0-9_]+)::"
_TOKEN = re.compile(r"[A-Za-z0-9_]+|.", re.DOTALL)
_SPECIAL = frozenset(r"\.[](){}*+?|^$")


def short_name(full_name: str) -> str:
    """Without namespaces, and without the template arguments that follow the ops."""
    name = re.sub(_QUALIFIER, "", full_name)
    ops = re.fullmatch(r"(\w+<\w+Op(?:, \w+Op\b)*+), .*>", name)
    return f"{ops[1]}>" if ops else name


def expression_for(name: str) -> str:
    """A regular expression for the full names that a short or a full name stands for.

    It means the same to Python and to POSIX, whose syntax the probe takes.
    """
    literal = ["\\" + each if each in _SPECIAL else each for each in _TOKEN.findall(name)]
    if name != short_name(name):
        return f"^{''.join(literal)}$"
    parts = [f"({_QUALIFIER})*{each}" if re.match(r"\w", each) else each for each in literal]
    if name.endswith("Op>"):
        parts[-1] = "(, .*)?>"
    return f"^{''.join(parts)}$"
