"""Reads a pass's options as MLIR spells them, as in `name{a=1 b={2,3} c="x y" d}`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_KEY = re.compile(r"([^\s=]+|(?==))(=?)")
_MARK = re.compile(r""""[^"]*"|'[^']*'|[{}\s]""")
_OPENING = re.compile(r"\{(?!anonymous\})")  # GCC spells a pass's class `{anonymous}::Lower`.
_RADIXES = {
    "0[xX]([0-9a-fA-F]+)": 16,
    "0[bB]([01]+)": 2,
    "0o?([0-7]+)": 8,
    "(0|[1-9][0-9]{0,99})": 10,
}
_TRUTHS = {
    **dict.fromkeys(("", "1", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "false", "False", "FALSE"), False),
}


class Setting(NamedTuple):
    key: str
    value: str
    """Without the quotes or braces around it. Empty if only the key is given."""
    spelling: str


def name_and_options(spelling: str) -> tuple[str, str]:
    """Of a pass as a pipeline spells it."""
    name, *options = _OPENING.split(spelling, maxsplit=1)
    return name, "".join(options).removesuffix("}")


def settings(options: str) -> Iterator[Setting]:
    """Braces may stand around them all."""
    if options.startswith("{") and options.endswith("}"):
        options = options[1:-1]
    end = 0
    while key := _KEY.search(options, end):
        end = _end_of_value(options, key.end())
        yield Setting(key[1], _unwrapped(options[key.end() : end]), options[key.start() : end])


def spelled(key: str, value: bool | int | str) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if re.search(r"\s", text):
        text = f"'{text}'" if '"' in text else f'"{text}"'
    return f"{key}={text}"


def as_number(value: str) -> int | None:
    """As LLVM reads an unsigned option: `0x20`, `0b100000`, `0o40` and `040` are all 32."""
    matches = ((re.fullmatch(form, value), radix) for form, radix in _RADIXES.items())
    return next((int(found[1], radix) for found, radix in matches if found), None)


def as_truth(value: str) -> bool | None:
    return _TRUTHS.get(value)


def _end_of_value(text: str, start: int) -> int:
    depth = 0
    for mark in _MARK.finditer(text, start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[0].isspace() and depth <= 0:
            return mark.start()
    return len(text)


def _unwrapped(value: str) -> str:
    """One layer comes off. `{1,2},{3}` is a list of lists, and has none."""
    is_quoted = value[:1] in "\"'" and value[1:].endswith(value[:1])
    is_group = value[:1] == "{" and value[-1] == "}" and _closes_at_end(value)
    return value[1:-1].strip() if is_quoted or is_group else value


def _closes_at_end(group: str) -> bool:
    depth = 0
    for mark in _MARK.finditer(group):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if not depth:
            return mark.end() == len(group)
    return False
