"""A small world for testing the driver: `old.*` ops are lowered to `new.*` ones."""

from rewritedbg.conversion import (
    KEEP_CAST,
    Conversion,
    ConversionTarget,
    Declined,
    Hook,
    Pattern,
    TypeConverter,
    apply_conversion,
    with_converter,
)
from rewritedbg.ir.text import parse_module, parse_type, print_op


def converter(keep_casts=True, **rules):
    """Types stay as they are, but for rules such as `i64="i32 i32"`."""
    types = TypeConverter()
    table = {parse_type(old): [*map(parse_type, new.split())] for old, new in rules.items()}
    types.rule()(lambda type: table.get(type, type))
    if keep_casts:
        types.source_materialization(lambda builder, cast: KEEP_CAST)
        types.target_materialization(lambda builder, cast: KEEP_CAST)
    return types


def rename(root, to, name="", **options):
    """A pattern that makes one op of another name, with converted operands and results."""

    def rewrite(op, operands, rewriter):
        types = [rewriter.converter.answer(each) for each in op.result_types]
        flat = [value for each in operands for value in each]
        new = rewriter.create(to, flat, [type for each in types for type in each])
        results = iter(new.results)
        rewriter.replace(op, [[next(results) for _ in each] for each in types])

    return Pattern(root, rewrite, name or f"{root}->{to}", one_to_n=True, **options)


def declining(root, name, **options):
    return Pattern(root, lambda *_: Declined("never"), name, **options)


def target():
    return ConversionTarget().legal("new", "builtin", "func").illegal("old")


class Steps(Hook):
    def __init__(self):
        self.all = []

    def step_began(self, step):
        self.all.append(step)

    def of(self, kind):
        return [step for step in self.all if step.kind == kind]

    @property
    def attempts(self):
        return [(step.pattern.name, step.outcome) for step in self.of("pattern")]


class Run:
    def __init__(self, text):
        self.module, self.steps = parse_module(text).op, Steps()
        self.before = self.text

    def convert(self, patterns, types=None, rules=None, mode="partial", **options):
        bound = with_converter(types or converter(), patterns)
        conversion = Conversion(rules or target(), bound, mode, **options)
        self.reported = apply_conversion(self.module, conversion, self.steps)
        return self

    @property
    def text(self):
        return print_op(self.module)

    @property
    def names(self):
        return [op.name.replace("builtin.unrealized_conversion_", "") for op in self.module.walk()][
            1:
        ]

    def find(self, name):
        return [op for op in self.module.walk() if op.name.endswith(name)]
