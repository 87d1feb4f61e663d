"""Seeded modules whose functions pass pointers around and use them in conflicting ways."""

import random

TYPES = ["i8", "i32", "float", "i64", "<4 x float>", "%pair", "[4 x i16]"]
POINTER = "ptr addrspace(4)"


def random_module(seed):
    rng = random.Random(seed)
    count = rng.randint(2, 5)
    signatures = [(rng.choice(["void", POINTER]), rng.randint(1, 3)) for _ in range(count)]
    lines = ["%pair = type { i32, float }"]
    for number, (result, arity) in enumerate(signatures):
        if number and rng.random() < 0.15:
            lines.append(f"declare spir_func {result} @f{number}({f'{POINTER}, ' * arity}i1)")
            continue
        parameters = ", ".join(f"{POINTER} %p{each}" for each in range(arity))
        lines.append(f"define spir_func {result} @f{number}({parameters}, i1 %c) {{")
        pointers = [f"%p{each}" for each in range(arity)]
        lines.append("entry:")
        for index in range(rng.randint(0, 7)):
            lines += _statement(rng, f"%v{index}", pointers, signatures)
        returned = "void" if result == "void" else f"{POINTER} {rng.choice(pointers)}"
        lines += [f"  ret {returned}", "}"]
    return "\n".join(lines)


def _statement(rng, name, pointers, signatures):
    def pointer():
        return f"{POINTER} {rng.choice(pointers)}"

    type, scalar = rng.choice(TYPES), rng.choice(TYPES[:4])
    number = rng.randrange(len(signatures))
    result, arity = signatures[number]
    call = (
        f"call spir_func {result} @f{number}({', '.join(pointer() for _ in range(arity))}, i1 %c)"
    )
    label = name[1:]
    plain = [
        f"{name} = load {scalar}, {pointer()}",
        f"store {scalar} zeroinitializer, {pointer()}",
        f"store {pointer()}, {pointer()}",
        f"{name} = icmp eq {pointer()}, {rng.choice(pointers)}",
        f"{name} = atomicrmw add {pointer()}, i32 1 monotonic",
    ]
    making = [
        f"{name} = getelementptr {type}, {pointer()}, i64 1",
        f"{name} = getelementptr %pair, {pointer()}, i64 0, i32 1",
        f"{name} = load {POINTER}, {pointer()}",
        f"{name} = select i1 %c, {pointer()}, {pointer()}",
        f"{name}.a = alloca {type}\n  {name} = addrspacecast ptr {name}.a to {POINTER}",
        f"{name}.a = alloca {POINTER}\n  store {pointer()}, ptr {name}.a\n"
        f"  {name} = load {POINTER}, ptr {name}.a",
        f"br i1 %c, label %{label}.l, label %{label}.r\n{label}.l:\n  br label %{label}.j\n"
        f"{label}.r:\n  br label %{label}.j\n{label}.j:\n  {name} = phi {POINTER} "
        f"[ {rng.choice(pointers)}, %{label}.l ], [ {rng.choice(pointers)}, %{label}.r ]",
    ]
    if result == "void":
        plain += [call] * 4
    else:
        making += [f"{name} = {call}"] * 4
    chosen = rng.choice(plain + making)
    if chosen in making:
        pointers.append(name)
    return [f"  {chosen}"]
