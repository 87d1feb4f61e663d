"""Small random functions of arith and math ops, rich in the operands that make ops fold."""

import random
from typing import NamedTuple

from rewritedbg.ir.dialects.arith import FLOAT_PREDICATES, INTEGER_PREDICATES
from rewritedbg.ir.floats import FORMATS

INTEGERS = ["i1", "i4", "i8", "i32", "i64", "i128", "index"]
FLOATS = ["f16", "bf16", "f32", "f32", "f64", "f64", "f80", "f128"]
SHAPES = ["{}"] * 5 + ["vector<3x{}>"] * 2 + ["vector<2x2x{}>", "vector<{}>", "vector<[4]x{}>"]
FASTMATH = ["", "", " fastmath<fast>", " fastmath<nnan,nsz>", " fastmath<contract>"]
OVERFLOW = ["", " overflow<nsw>", " overflow<nuw>", " overflow<nsw, nuw>"]

# Op names, how many operands they take, and what may follow those.
ON_INTEGERS = [
    ("arith", "addi subi muli shli", 2, OVERFLOW),
    ("arith", "divui divsi shrui shrsi", 2, ["", " exact"]),
    ("arith", "ceildivui ceildivsi floordivsi remui remsi", 2, [""]),
    ("arith", "andi ori xori", 2, [""]),
    ("arith", "maxsi maxui minsi minui", 2, [""]),
    ("math", "absi ctlz cttz ctpop", 1, [""]),
    ("math", "ipowi", 2, [""]),
]
ON_FLOATS = [
    ("arith", "addf subf mulf divf remf", 2, FASTMATH),
    ("arith", "maximumf maxnumf minimumf minnumf", 2, FASTMATH),
    ("arith", "negf", 1, FASTMATH),
    ("math", "absf sqrt rsqrt cbrt ceil floor round roundeven trunc", 1, FASTMATH),
    ("math", "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", 1, FASTMATH),
    ("math", "exp exp2 expm1 log log2 log10 log1p erf erfc", 1, FASTMATH),
    ("math", "atan2 copysign powf", 2, FASTMATH),
    ("math", "fma", 3, FASTMATH),
]


class Palette(NamedTuple):
    integers: list[str] = INTEGERS
    floats: list[str] = FLOATS
    shapes: list[str] = SHAPES
    poison: float = 0.03


def width(element):
    if element in FORMATS:
        return FORMATS[element].width
    return 64 if element == "index" else int(element[1:])


class _Function:
    def __init__(self, rng, palette):
        self.rng, self.palette = rng, palette
        self.shape = rng.choice(palette.shapes)
        self.lines, self.arguments, self.values = [], [], {}
        self.constant_share = rng.choice([0.1, 0.5, 1])

    def type(self, element):
        return self.shape.format(element)

    def define(self, text, *elements):
        names = [f"%v{len(self.lines)}_{at}" for at in range(len(elements))]
        self.lines.append(f"{', '.join(names)} = {text}")
        for name, element in zip(names, elements, strict=True):
            self.values.setdefault(element, []).append(name)
        return names[0]

    def literal(self, element):
        rng, bits = self.rng, width(element)
        if element == "i1":
            return rng.choice(["true", "false"])
        if element not in FORMATS:
            half = 1 << bits - 1
            return str(
                rng.choice([0, 1, -1, 2, 3, -3, half - 1, -half, rng.randrange(-half, half)])
            )
        usual = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, float("inf"), -float("inf"), float("nan")]
        value = rng.choice([rng.choice(usual), rng.uniform(-3, 3), rng.uniform(0, 300)])
        is_wild = rng.random() < 0.15 and element != "f80"
        return hex(rng.getrandbits(bits) if is_wild else FORMATS[element].encode(value))

    def constant(self, element):
        if self.rng.random() < self.palette.poison:
            return self.define(f"ub.poison : {self.type(element)}", element)
        text = self.literal(element)
        if self.shape != "{}":
            if "<3x" in self.shape and self.rng.random() < 0.5:
                text = f"[{text}, {self.literal(element)}, {self.literal(element)}]"
            text = f"dense<{text}>"
        suffix = "" if self.type(element) == "i1" else f" : {self.type(element)}"
        return self.define(f"arith.constant {text}{suffix}", element)

    def operand(self, element):
        known = self.values.setdefault(element, [])
        if known and self.rng.random() < 1 - self.constant_share * 0.6:
            return self.rng.choice([known[-1], self.rng.choice(known)])
        if self.rng.random() < self.constant_share:
            return self.constant(element)
        known.append(f"%a{len(self.arguments)}")
        self.arguments.append(f"{known[-1]}: {self.type(element)}")
        return known[-1]

    def operands(self, element, count):
        chosen = [self.operand(element) for _ in range(count)]
        return ", ".join(self.rng.sample(chosen, count))

    def arithmetic(self, element, family):
        dialect, names, count, flags = family
        name, operands = self.rng.choice(names.split()), self.operands(element, count)
        extra = self.rng.choice(flags) + self.rng.choice([""] * 9 + [" {note}"])
        self.define(f"{dialect}.{name} {operands}{extra} : {self.type(element)}", element)

    def compare(self, element):
        rng, type = self.rng, self.type(element)
        if element not in FORMATS:
            predicate = rng.choice(["eq", "ne", *INTEGER_PREDICATES])
            self.define(f"arith.cmpi {predicate}, {self.operands(element, 2)} : {type}", "i1")
        elif rng.random() < 0.3 and self.shape.count("x") < 2:
            name = rng.choice(["isnan", "isinf", "isfinite", "isnormal"])
            self.define(f"math.{name} {self.operand(element)} : {type}", "i1")
        else:
            operands = self.operands(element, 2) + rng.choice(FASTMATH)
            self.define(f"arith.cmpf {rng.choice([*FLOAT_PREDICATES])}, {operands} : {type}", "i1")

    def select(self, element):
        operands = f"{self.operand('i1')}, {self.operands(element, 2)}"
        self.define(f"arith.select {operands} : {self.type('i1')}, {self.type(element)}", element)

    def extended(self, element):
        type = self.type(element)
        if element in FORMATS or element == "index" or "[" in self.shape:
            return
        operands = self.operands(element, 2)
        name = self.rng.choice(["addui", "mulsi", "mului"])
        second = "i1" if name == "addui" else element
        types = f"{type}, {self.type('i1')}" if name == "addui" else type
        self.define(f"arith.{name}_extended {operands} : {types}", element, second)

    def cast(self, source, target):
        kinds = (source in FORMATS, target in FORMATS)
        if "index" in (source, target):
            names = [] if any(kinds) or source == target else ["index_cast", "index_castui"]
        else:
            wider, narrower = {
                (False, False): (["extui", "extsi"], ["trunci"]),
                (True, True): (["extf"], ["truncf"]),
                (False, True): (["uitofp", "sitofp"],) * 2,
                (True, False): (["fptoui", "fptosi"],) * 2,
            }[kinds]
            names = wider if width(source) < width(target) else narrower
            names = ["bitcast"] if width(source) == width(target) else names
        if not names:
            return source
        name = self.rng.choice(names)
        flags = {"trunci": OVERFLOW, "extf": FASTMATH, "truncf": [*FASTMATH, " downward"]}
        operand = self.operand(source) + self.rng.choice(flags.get(name, [""]))
        self.define(f"arith.{name} {operand} : {self.type(source)} to {self.type(target)}", target)
        return target

    def text(self, name):
        rng, palette = self.rng, self.palette
        integers, floats = palette.integers, palette.floats
        elements = rng.choices(rng.choice([integers, floats, integers + floats]), k=3)
        element, casting = elements[0], rng.choice([0, 0.2, 0.9])
        families = [rng.choices(each, k=2) for each in (ON_INTEGERS, ON_FLOATS)]
        for _ in range(rng.randint(2, 8)):
            if rng.random() < casting:
                element = self.cast(element, rng.choice(elements))
            elif rng.random() < 0.3:
                rng.choice([self.compare, self.compare, self.select, self.extended])(element)
            else:
                self.arithmetic(element, rng.choice(families[element in FORMATS]))
        used = [(value, self.type(key)) for key, values in self.values.items() for value in values]
        names, types = (", ".join(each[at] for each in used) for at in (0, 1))
        body = "\n  ".join([*self.lines, f'"test.use"({names}) : ({types}) -> ()', "return"])
        return f"func.func @{name}({', '.join(self.arguments)}) {{\n  {body}\n}}\n"


def functions(seed, count, palette):
    rng = random.Random(seed)
    return [_Function(rng, palette).text(f"f{number}") for number in range(count)]
