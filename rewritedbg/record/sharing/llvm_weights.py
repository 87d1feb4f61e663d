"""Puts a word in place of each large array of numbers in LLVM IR text."""

import re
from math import prod

from rewritedbg.record.sharing.weights import LARGE_BYTES, word_for

_ARRAY = re.compile(r'((?:\[\s*\d{1,18}\s+x\s+)++)(\w+)(?:\s*\])++\s*(?=c"|\[)')
_BRACKET = re.compile(r"[][]")
_FLOAT_BYTES = {"half": 2, "bfloat": 2, "float": 4, "double": 8, "fp128": 16}


def without_llvm_weights(text: str) -> str:
    """For text that LLVM has read. Every line keeps its number. The word is that of the text."""
    pieces, copied, searched = [], 0, 0
    while array := _ARRAY.search(text, searched):
        start = searched = array.end()
        count = prod(map(int, re.findall(r"\d+", array[1])))
        if count * _bytes_of(array[2]) > LARGE_BYTES:
            searched = _end_of(text, start)
            data = text[start:searched]
            pieces += [text[copied:start], word_for([data.encode()]).decode()]
            pieces.append("\n" * data.count("\n"))
            copied = searched
    return "".join([*pieces, text[copied:]])


def _bytes_of(element: str) -> int:
    integer = re.fullmatch(r"i(\d{1,8})", element)
    return (int(integer[1]) + 7) // 8 if integer else _FLOAT_BYTES.get(element, 0)


def _end_of(text: str, start: int) -> int:
    """One that never closes stands in a comment, and ends with its line."""
    if text[start] == "c":
        end = text.find('"', start + len('c"')) + 1
    else:
        depth = end = 0
        for bracket in _BRACKET.finditer(text, start):
            depth += 1 if bracket[0] == "[" else -1
            if not depth:
                end = bracket.end()
                break
    return end or max(text.find("\n", start), start)
