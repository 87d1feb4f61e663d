"""Seeded SPIR-V functions and types, rich in the constants and repeats that folders look for."""

import random

EDGES = [0, 0, 1, 1, -1, -1, 2, 3, 7, 8, 31, 32, -5, 127, -128, 255]
INTEGER_OPS = """IAdd ISub IMul SDiv UDiv SRem UMod BitwiseAnd BitwiseOr BitwiseXor GL.SMax
    GL.SMin""".split()  # noqa: SIM905
COMPARISONS = ["IEqual", "INotEqual"] + [
    sign + way + tail
    for sign in "SU"
    for way in ("LessThan", "GreaterThan")
    for tail in ("", "Equal")
]
SHIFTS = ["ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic"]
LOGIC = ["LogicalAnd", "LogicalOr", "LogicalEqual", "LogicalNotEqual"]
SCALARS = ["i1", "i8", "i32", "f32"]


def vector(scalar):
    return f"vector<2x{scalar}>"


class Function:
    """Every value is stored, so that what each op became shows in the output."""

    def __init__(self, seed):
        self.random, self.lines, self.count = random.Random(seed), [], 0
        types = SCALARS + [vector(each) for each in SCALARS]
        self.values = {type: [f"%arg{n}"] for n, type in enumerate(types)}
        arguments = ", ".join(f"{names[0]}: {type}" for type, names in self.values.items())
        self.statements(30, depth=0)
        body = "\n".join(self.lines)
        self.text = f'spirv.func @f{seed}({arguments}) "None" {{\n{body}\nspirv.Return\n}}\n'

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def define(self, type, text):
        name = self.name()
        self.lines.append(f"{name} = spirv.{text}")
        self.values[type].append(name)
        return name

    def literal(self, scalar):
        number = self.random.choice(EDGES)
        return {"i1": ["false", "true"][number % 2], "f32": f"{number}.0"}.get(scalar, str(number))

    def value(self, type):
        if self.random.random() < 0.6:
            return self.random.choice(self.values[type][-3:])
        if type in SCALARS:
            typed = "" if type == "i1" else f" : {type}"
            return self.define(type, f"Constant {self.literal(type)}{typed}")
        first = self.literal(type[9:-1])
        second = self.random.choice([first, self.literal(type[9:-1])])
        return self.define(type, f"Constant dense<[{first}, {second}]> : {type}")

    def expression(self):
        """A result type, and an op whose `{}` stand for operands of the types that follow."""
        pick = self.random.choice
        shape = pick([str, vector])
        t, other, bit, real = shape(pick(["i8", "i32"])), shape("i8"), shape("i1"), shape("f32")
        wide, scalar, lane = shape("i32"), pick(SCALARS), f"[{pick('01')} : i32]"
        pair, field = vector(scalar), pick(["i8", "i32"])
        return pick(
            [(t, f"{pick(INTEGER_OPS)} {{}}, {{}} : {t}", t, t)] * 6
            + [(bit, f"{pick(COMPARISONS)} {{}}, {{}} : {t}", t, t)] * 2
            + [(bit, f"{pick(LOGIC)} {{}}, {{}} : {bit}", bit, bit)] * 2
            + [
                (t, f"{pick(SHIFTS)} {{}}, {{}} : {t}, {t}", t, t),
                (t, f"{pick(SHIFTS)} {{}}, {{}} : {t}, {other}", t, other),
                (t, f"Not {{}} : {t}", t),
                (bit, f"LogicalNot {{}} : {bit}", bit),
                (t, f"Select {{}}, {{}}, {{}} : {bit}, {t}", bit, t, t),
                (wide, f"{pick('SU')}Convert {{}} : {other} to {wide}", other),
                (wide, f"Bitcast {{}} : {real} to {wide}", real),
                (real, f"Bitcast {{}} : {wide} to {real}", wide),
                (real, f"{pick(['FAdd', 'FMul', 'FSub'])} {{}}, {{}} : {real}", real, real),
                (bit, f"{pick(['FOrdEqual', 'FUnordLessThan'])} {{}}, {{}} : {real}", real, real),
                (scalar, f"CompositeExtract {{}}{lane} : {pair}", pair),
                (pair, f"CompositeInsert {{}}, {{}}{lane} : {scalar} into {pair}", scalar, pair),
                (t, f"BitFieldSExtract {{}}, {{}}, {{}} : {t}, {field}, i8", t, field, "i8"),
            ]
        )

    def statements(self, count, depth):
        visible = {type: list(names) for type, names in self.values.items()}
        for _ in range(count):
            if depth < 2 and self.random.random() < 0.08:
                self.random.choice([self.selection, self.loop])(depth + 1)
                continue
            type, text, *operands = self.expression()
            result, slot = self.define(type, text.format(*map(self.value, operands))), self.name()
            self.lines.append(f"{slot} = spirv.Variable : !spirv.ptr<{type}, Function>")
            self.lines.append(f'spirv.Store "Function" {slot}, {result} : {type}')
        self.values = visible

    def selection(self, depth):
        condition = self.value("i1")
        self.lines.append(f"spirv.mlir.selection {{ spirv.BranchConditional {condition}, ^a, ^b")
        for label in ("^b", "^a"):
            self.lines.append(f"{label}:")
            self.statements(3, depth)
            self.lines.append("spirv.Branch ^merge")
        self.lines.append("^merge: spirv.mlir.merge }")

    def loop(self, depth):
        start, condition, counter = self.value("i32"), self.value("i1"), self.name()
        self.lines.append(f"spirv.mlir.loop {{ spirv.Branch ^header({start} : i32)")
        self.lines.append(f"^header({counter}: i32):")
        self.lines.append(f"spirv.BranchConditional {condition}, ^body, ^merge\n^body:")
        self.values["i32"].append(counter)
        self.statements(4, depth)
        self.values["i32"].remove(counter)
        self.lines.append(f"spirv.Branch ^header({counter} : i32)\n^merge: spirv.mlir.merge }}")


def random_type(generator, depth=0):
    """Strides and offsets are small multiples of four, so a fair share are the natural ones."""
    pick = generator.choice
    kind = pick(["leaf", "array", "struct", "struct", "rtarray"][: 5 if depth < 2 else 1])
    if kind == "leaf":
        return pick(["f32", "si32", "i1", "f64", "vector<2xf32>", "vector<3xui32>"])
    if kind != "struct":
        element = random_type(generator, depth + 1)
        stride = pick(["", ", stride=4", ", stride=8"])
        return f"!spirv.{kind}<{'2 x ' * (kind == 'array')}{element}{stride}>"
    offsets = pick([["", ""], [" [0]"], [" [0]", f" [{pick([4, 8, 16])}]"]])
    return f"!spirv.struct<({', '.join(random_type(generator, depth + 1) + at for at in offsets)})>"
