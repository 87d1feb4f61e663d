"""`--convert-complex-to-llvm`: a complex number becomes a struct of its two parts."""

from collections.abc import Callable, Sequence
from functools import partial

from rewritedbg.conversion import Conversion, Pattern, Rewriter, with_converter
from rewritedbg.ir import Attributes, Op, Type, Value
from rewritedbg.lowerings.core.complex.division import Emit, Parts, algebraic, range_reduced
from rewritedbg.lowerings.llvm import build
from rewritedbg.lowerings.llvm.converter import LLVMTypeConverter
from rewritedbg.lowerings.llvm.elementwise import carried, one_to_one
from rewritedbg.lowerings.llvm.target import llvm_target
from rewritedbg.lowerings.passes import Option, Options, Pass

_Formula = Callable[[Emit, Parts, Parts], Parts]
_DIVISIONS: dict[str, _Formula] = {"improved": range_reduced, "basic": algebraic, "none": algebraic}
_WITH_FLAGS = {
    "add": "llvm.fadd",
    "sub": "llvm.fsub",
    "mul": "llvm.fmul",
    "div": "llvm.fdiv",
    "abs": "llvm.intr.fabs",
}
_WITHOUT_FLAGS = {
    "and": "llvm.and",
    "or": "llvm.or",
    "select": "llvm.select",
    "copysign": "llvm.intr.copysign",
}


def _emit(
    rewriter: Rewriter, part: Type, fastmath: Attributes, kind: str | float, /, *operands: Value
) -> Value:
    if not isinstance(kind, str):
        return build.constant(rewriter, kind, part)
    if kind in _WITH_FLAGS:
        return rewriter.value(_WITH_FLAGS[kind], operands, part, fastmath)
    if kind in _WITHOUT_FLAGS:
        return rewriter.value(_WITHOUT_FLAGS[kind], operands, operands[-1].type)
    return build.fcmp(rewriter, kind, operands[0], operands[1])


def _emitter(op: Op, rewriter: Rewriter, part: Type) -> Emit:
    return partial(_emit, rewriter, part, carried(op, "llvm.fadd")[0])


def _unpack(rewriter: Rewriter, number: Value) -> Parts:
    return build.extract(rewriter, number, 0), build.extract(rewriter, number, 1)


def _by_parts(kind: str, emit: Emit, lhs: Parts, rhs: Parts) -> Parts:
    return emit(kind, lhs[0], rhs[0]), emit(kind, lhs[1], rhs[1])


def _product(emit: Emit, lhs: Parts, rhs: Parts) -> Parts:
    (a, b), (c, d) = lhs, rhs
    real = emit("sub", emit("mul", c, a), emit("mul", d, b))
    return real, emit("add", emit("mul", b, c), emit("mul", a, d))


def _lower_binary(formula: _Formula, op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    lhs, rhs = (_unpack(rewriter, each) for each in operands)
    result = build.poison(rewriter, operands[0].type)
    for position, part in enumerate(formula(_emitter(op, rewriter, lhs[0].type), lhs, rhs)):
        result = build.insert(rewriter, result, part, position)
    rewriter.replace(op, result)


def _lower_abs(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    a, b = _unpack(rewriter, operands[0])
    emit = _emitter(op, rewriter, a.type)
    norm = emit("add", emit("mul", a, a), emit("mul", b, b))
    rewriter.replace_with_new(op, "llvm.intr.sqrt", [norm], [a.type])


def _lower_create(op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    rewriter.replace(op, build.pack(rewriter, rewriter.require_type(op.result.type), operands))


def _lower_part(position: int, op: Op, operands: Sequence[Value], rewriter: Rewriter) -> None:
    rewriter.replace(op, build.extract(rewriter, operands[0], position))


def patterns(converter: LLVMTypeConverter, complex_range: str = "basic") -> list[Pattern]:
    formulas: dict[str, _Formula] = {
        "Add": partial(_by_parts, "add"),
        "Sub": partial(_by_parts, "sub"),
        "Mul": _product,
        "Div": _DIVISIONS[complex_range],
    }
    found = [
        Pattern(f"complex.{name.lower()}", partial(_lower_binary, formula), f"{name}OpConversion")
        for name, formula in formulas.items()
    ]
    found += [
        one_to_one("complex.constant", "llvm.mlir.constant", "ComplexConstantOpLowering"),
        Pattern("complex.create", _lower_create, "CreateOpConversion"),
        Pattern("complex.re", partial(_lower_part, 0), "ReOpConversion"),
        Pattern("complex.im", partial(_lower_part, 1), "ImOpConversion"),
        Pattern("complex.abs", _lower_abs, "AbsOpConversion"),
    ]
    return with_converter(converter, found)


def _stages(_: Op, options: Options) -> list[Conversion]:
    target = llvm_target().illegal("complex")
    return [Conversion(target, patterns(LLVMTypeConverter(), options["complex-range"]))]


PASS = Pass("convert-complex-to-llvm", _stages, {"complex-range": Option("basic", [*_DIVISIONS])})
