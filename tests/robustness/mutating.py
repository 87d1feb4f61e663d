"""Small random damage to IR and to traces."""

import json
import re

from rewritedbg.ir import registry
from rewritedbg.ir.text import parse_attribute, parse_module, parse_type, print_module

_TOKEN = re.compile(r'"[^"\n]*"|[%^@#!]?[A-Za-z_][\w.$]*|[%^]\d+|\d+(?:\.\d+)?|->|\s+|.')
_TYPE = re.compile(r"[su]?i\d+|b?f\d+|index")
_NUMBERS = ["0", "1", "2", "7", "-1", "64", "4294967296", "9" * 30, "0.5", "0x7F", "?"]
_TYPES = [
    *("i0", "i1", "i64", "i129", "ui8", "si32", "index", "f16", "f64", "f80", "none", "!x.y"),
    *("vector<f32>", "vector<2x3xi32>", "vector<[4]xf32>", "tensor<?xf32>", "tensor<0xi32>"),
    *("memref<f32>", "memref<*xf32>", "complex<f32>", "tuple<>", "() -> ()", "!llvm.ptr"),
]
_ATTRIBUTES = [
    *(
        "unit",
        "true",
        "0 : i32",
        "-1",
        "99",
        "9 : i32",
        "1.0",
        '""',
        '"x"',
        "@x",
        "[]",
        "[1]",
        "{}",
    ),
    *("array<i32>", "array<i32: 9>", "array<i64: -1, 0>", "dense<1> : vector<2xi32>", "#x.y<z>"),
]


def _kind(token):
    if _TYPE.fullmatch(token):
        return "type"
    if token[0].isdigit():
        return "number"
    if token[0] in '%^@#!"':
        return token[0]
    return token.partition(".")[0] if "." in token else token[0].isalpha()


def mutated_ir(text, random, donor=""):
    """Mostly swaps a token for one of its kind, so that much of the result gets past the parser."""
    tokens = _TOKEN.findall(re.sub(r"(?m)^\s*//.*\n", "", text))
    pool = [each for each in tokens + _TOKEN.findall(donor) if not each.isspace()]
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        at = random.choice([n for n, each in enumerate(tokens) if not each.isspace()])
        old, kind, action = tokens[at], _kind(tokens[at]), random.random()
        extra = {"type": _TYPES, "number": _NUMBERS}.get(kind)
        new = random.choice(extra or [each for each in pool if _kind(each) == kind] or pool)
        if action < 0.4:
            tokens[at] = new
        elif action < 0.7:
            tokens = [new if each == old else each for each in tokens]
        elif action < 0.8:
            tokens[at : at + random.randint(1, 4)] = [" "]
        elif action < 0.85:
            tokens.insert(at, random.choice(pool))
        else:
            tokens = _TOKEN.findall("\n".join(_shuffled("".join(tokens).split("\n"), random)))
        tokens.append(";" if all(map(str.isspace, tokens)) else " ")
    return "".join(tokens)


def mutated_op(text, random):
    """The generic form with one op changed, which reaches the verifiers and the patterns."""
    module = parse_module(text)
    ops = list(module.op.walk())
    op = random.choice(ops[1:] or ops)
    blocks = [block for each in ops for region in each.regions for block in region]
    values = [value for each in ops for value in each.results]
    values += [value for block in blocks for value in block.arguments]
    types = [*map(parse_type, _TYPES), *(each.type for each in values)]
    action = random.randrange(6)
    if action == 0:
        op.name = random.choice([op.name, *sorted(registry.op_names(op.name.partition(".")[0]))])
    elif action <= 2 and op.properties:
        others = [each for other in ops for each in other.properties.values()]
        new = random.choice([None, *random.choice([others, map(parse_attribute, _ATTRIBUTES)])])
        changed = {**op.properties, random.choice(sorted(op.properties)): new}
        op.properties = {name: each for name, each in changed.items() if each}
    elif action == 3 and op.operands:
        op.set_operands(_shuffled([*op.operands], random))
    elif values:
        old, new = random.choice([*op.operands, *op.results] or values), random.choice(types)
        for each in [old] if action == 4 else [v for v in values if v.type is old.type]:
            each.type = new
    return print_module(module, generic=True)


def _shuffled(lines, random):
    """With one item dropped, doubled or moved."""
    at, to = random.randrange(len(lines)), random.randrange(len(lines))
    line, action = lines[at], random.randrange(3)
    if action:
        del lines[at]
    if action < 2:
        lines.insert(random.choice([at, to]) if not action else to, line)
    return lines


def mutated_trace(data, random):
    header, *lines = data.decode().splitlines()
    events = list(map(json.loads, lines))
    for _ in range(random.choice([1, 1, 2, 4])):
        action = random.random()
        if action < 0.3:
            events = _shuffled(events, random) or events
        elif action < 0.4:
            events = events[: random.randint(1, len(events))]
        elif events:
            tag = random.choice(sorted({each[0] for each in events}))
            like = [each for each in events if each[0] == tag]
            event, other = random.choice(like), random.choice(like)
            at = random.randrange(1, len(event))
            borrows = at < len(other) and random.random() < 0.5
            event[at] = other[at] if borrows else _changed(event[at], random)
    return "\n".join([header, *map(json.dumps, events), ""]).encode()


def _changed(value, random):
    match value:
        case bool():
            return not value
        case int():
            near = [value - 1, value + 1, random.randint(0, 2 * abs(value))]
            return random.choice([0, 1, -1, 1 << 40, *near, *near])
        case str():
            return random.choice(["", value[: len(value) // 2], value + "\n[", *_WORDS])
        case [first, *rest]:
            return random.choice([[], rest, [first, *value], [_changed(first, random), *rest]])
        case []:
            return random.choice([[1], [[1]], [[]]])
        case dict():
            return {key: _changed(each, random) for key, each in list(value.items())[1:]}
    return value


_WORDS = ["pass", "verdict", "pattern", "commit", "cast", "fold", "rollback", "failed", "declined"]
