"""`convert-math-to-funcs`: integer powers become calls of functions that square and multiply."""

from string import Template

from rewritedbg.conversion import ConversionTarget, Declined, Pattern, Rewriter
from rewritedbg.ir import Op, Value
from rewritedbg.ir.attributes import SymbolRefAttr
from rewritedbg.ir.text import parse_module
from rewritedbg.ir.types import IntegerType, element_type

_WIDEST_INTRINSIC_EXPONENT = 32
_POWERS = ("math.ipowi", "math.fpowi")

_HEAD = """
func.func private @$name(%base: $number, %power: $integer) -> $number
    attributes {llvm.linkage = #llvm.linkage<linkonce_odr>} {
"""
# One bit of the exponent in each round. MLIR orders the last two blocks differently in each use.
_ROUND = """
^round(%product: $number, %factor: $number, %bits: $integer):
  %bit = arith.andi %bits, %one : $integer
  %is_set = arith.cmpi ne, %bit, %zero : $integer
  cf.cond_br %is_set, ^multiply, ^shift(%product : $number)
^multiply:
  %multiplied = arith.$multiply %product, %factor : $number
  cf.br ^shift(%multiplied : $number)
^shift(%so_far: $number):
  %rest = arith.shrui %bits, %one : $integer
  %is_done = arith.cmpi eq, %rest, %zero : $integer
"""
_SQUARE = """
^square:
  %squared = arith.$multiply %factor, %factor : $number
  cf.br ^round(%so_far, %squared, %rest : $number, $number, $integer)
"""
_OF_INTEGER = f"""{_HEAD}
  %zero = arith.constant 0 : $integer
  %one = arith.constant 1 : $integer
  %minus_one = arith.constant -1 : $integer
  %is_zeroth = arith.cmpi eq, %power, %zero : $integer
  cf.cond_br %is_zeroth, ^zeroth, ^signed
^zeroth:
  return %one : $integer
^signed:
  %is_negative = arith.cmpi sle, %power, %zero : $integer
  cf.cond_br %is_negative, ^negative, ^round(%one, %base, %power : $integer, $integer, $integer)
^negative:
  %of_zero = arith.cmpi eq, %base, %zero : $integer
  cf.cond_br %of_zero, ^divide_by_zero, ^nonzero
^divide_by_zero:
  %trap = arith.divsi %one, %zero : $integer
  return %trap : $integer
^nonzero:
  %of_one = arith.cmpi eq, %base, %one : $integer
  cf.cond_br %of_one, ^one, ^not_one
^one:
  return %one : $integer
^not_one:
  %of_minus_one = arith.cmpi eq, %base, %minus_one : $integer
  cf.cond_br %of_minus_one, ^minus_one, ^fraction
^minus_one:
  %parity = arith.andi %power, %one : $integer
  %is_odd = arith.cmpi ne, %parity, %zero : $integer
  cf.cond_br %is_odd, ^odd, ^even
^odd:
  return %minus_one : $integer
^even:
  return %one : $integer
^fraction:
  return %zero : $integer
{_ROUND}
  cf.cond_br %is_done, ^done, ^square
^done:
  return %so_far : $integer
{_SQUARE}
}}"""
_OF_FLOAT = f"""{_HEAD}
  %unit = arith.constant 1.0 : $number
  %zero = arith.constant 0 : $integer
  %one = arith.constant 1 : $integer
  %least = arith.constant -$half : $integer
  %greatest = arith.constant $greatest : $integer
  %is_zeroth = arith.cmpi eq, %power, %zero : $integer
  cf.cond_br %is_zeroth, ^zeroth, ^signed
^zeroth:
  return %unit : $number
^signed:
  %is_negative = arith.cmpi sle, %power, %zero : $integer
  %is_least = arith.cmpi eq, %power, %least : $integer
  %negated = arith.subi %zero, %power : $integer
  %size = arith.select %is_negative, %negated, %power : $integer
  %clamped = arith.select %is_least, %greatest, %size : $integer
  cf.br ^round(%unit, %base, %clamped : $number, $number, $integer)
{_ROUND}
  cf.cond_br %is_done, ^done(%so_far : $number), ^square
{_SQUARE}
^done(%raised: $number):
  cf.cond_br %is_least, ^once_more, ^unclamped(%raised : $number)
^once_more:
  %mended = arith.mulf %raised, %base : $number
  cf.br ^unclamped(%mended : $number)
^unclamped(%whole: $number):
  cf.cond_br %is_negative, ^invert, ^exit(%whole : $number)
^invert:
  %inverse = arith.divf %unit, %whole : $number
  cf.br ^exit(%inverse : $number)
^exit(%result: $number):
  return %result : $number
}}"""


def _needs_function(op: Op) -> bool:
    if op.name not in _POWERS:
        return False
    exponent = element_type(op.operands[1].type)
    return isinstance(exponent, IntegerType) and (
        op.name == "math.ipowi" or exponent.width > _WIDEST_INTRINSIC_EXPONENT
    )


def _function_name(op: Op) -> str:
    types = dict.fromkeys(element_type(each).text for each in op.operand_types)
    return "_".join(["__mlir", op.name.replace(".", "_"), *types])


def add_functions(module: Op, rewriter: Rewriter) -> None:
    """Define, at the module's end, a function for each kind of power in it."""
    users = {_function_name(op): op for op in module.walk() if _needs_function(op)}
    rewriter.insert_at_end(module.regions[0].entry)
    for name, op in users.items():
        number, integer = map(element_type, op.operand_types)
        assert isinstance(integer, IntegerType)
        is_integer, half = number is integer, 1 << integer.width - 1
        text = Template(_OF_INTEGER if is_integer else _OF_FLOAT).substitute(
            name=name,
            number=number,
            integer=integer,
            multiply="muli" if is_integer else "mulf",
            half=half,
            greatest=half - 1,
        )
        function = parse_module(text).op.regions[0].entry.terminator
        for each in function.walk():
            each.location = op.location
        rewriter.clone(function)


def has_powers(module: Op) -> bool:
    return any(map(_needs_function, module.walk()))


def _call_function(op: Op, operands: list[Value], rewriter: Rewriter) -> Declined | None:
    if not isinstance(operands[1].type, IntegerType):
        return Declined("the power is not of scalars")
    callee = {"callee": SymbolRefAttr(_function_name(op))}
    rewriter.replace_with_new(op, "func.call", operands, op.result_types, callee)
    return None


def patterns() -> list[Pattern]:
    return [Pattern(name, _call_function, f"{name[5:]}_to_call") for name in _POWERS]


def target() -> ConversionTarget:
    found = ConversionTarget().legal("arith", "cf", "func", "scf", "vector")
    for name in _POWERS:
        found.dynamic(name, lambda op: not _needs_function(op), "LLVM has an intrinsic for it")
    return found
