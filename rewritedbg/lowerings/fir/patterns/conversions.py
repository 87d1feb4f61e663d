"""`fir.convert`, which stands for every kind of cast."""

from rewritedbg.conversion import Declined
from rewritedbg.ir import Op, Type, Value
from rewritedbg.ir.attributes import StringAttr, i32_array
from rewritedbg.ir.definition import SEGMENTS
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.llvm.types import PointerType, StructType
from rewritedbg.ir.types import I1, ComplexType, FloatType, IntegerType
from rewritedbg.lowerings.fir.emitter import Emitter, known_integer, lowering
from rewritedbg.lowerings.llvm import build

_BETWEEN_KINDS: dict[tuple[type, type], str] = {
    (IntegerType, FloatType): "llvm.sitofp",  # As in flang 22, of unsigned integers too.
    (IntegerType, PointerType): "llvm.inttoptr",
    (PointerType, IntegerType): "llvm.ptrtoint",
    (PointerType, PointerType): "llvm.bitcast",
}


def _is_unsigned(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.sign == "u"


def _record(emit: Emitter, value: Value, wanted: Type) -> Value:
    given, rewriter = value.type, emit.rewriter
    if not (isinstance(given, StructType) and isinstance(wanted, StructType)):
        raise Declined("only a record can become a record")
    if given.fields != wanted.fields:
        raise Declined("the two records have different fields")
    result = build.undef(rewriter, wanted)
    for number in range(len(wanted.fields)):
        result = build.insert(rewriter, result, build.extract(rewriter, value, number), number)
    return result


def _logical(emit: Emitter, value: Value, wanted: Type) -> Value:
    """Any value but 0 is true, and becomes 1."""
    if not (isinstance(value.type, IntegerType) and isinstance(wanted, IntegerType)):
        raise Declined(f"unsupported types for logical conversion: '{value.type}' -> '{wanted}'")
    if (known := known_integer(value)) is not None:
        return emit.i64(int(known != 0), wanted)
    if value.type is not I1:
        value = build.icmp(emit.rewriter, "ne", value, emit.i64(0, value.type))
    return value if wanted is I1 else emit.rewriter.value("llvm.zext", [value], wanted)


def _complex(emit: Emitter, value: Value, wanted: Type) -> Value:
    assert isinstance(wanted, StructType)
    rewriter = emit.rewriter
    parts = [build.extract(rewriter, value, each) for each in (0, 1)]
    real, imaginary = (_scalar(emit, each, wanted.fields[0]) for each in parts)
    result = build.insert(rewriter, build.undef(rewriter, wanted), real, 0)
    return build.insert(rewriter, result, imaginary, 1)


def _scalar(emit: Emitter, value: Value, wanted: Type) -> Value:
    given, rewriter = value.type, emit.rewriter
    name = _BETWEEN_KINDS.get((type(given), type(wanted)))
    match given, wanted:
        case FloatType(), IntegerType():
            sign = "ui" if _is_unsigned(emit.op.result.type) else "si"
            properties = {"intrin": StringAttr(f"llvm.fpto{sign}.sat"), SEGMENTS: i32_array((1, 0))}
            return rewriter.value("llvm.call_intrinsic", [value], wanted, properties)
        case FloatType(width=old), FloatType(width=new) if old != new:
            name = "llvm.fptrunc" if old > new else "llvm.fpext"
        case IntegerType(width=old), IntegerType(width=new):
            source = emit.op.operands[0].type
            extension = "llvm.zext" if source is I1 or _is_unsigned(source) else "llvm.sext"
            name = "llvm.trunc" if old > new else extension
    if name is None:
        raise Declined(f"cannot convert '{given}' to '{wanted}'")
    return rewriter.value(name, [value], wanted)


@lowering("fir.convert")
def lower_convert(op: Op, emit: Emitter) -> None:
    source, result = op.operands[0].type, op.result.type
    (value,), wanted = emit.operands, emit.result_type()
    if isinstance(result, fir.RecordType):
        value = _record(emit, value, wanted)
    elif isinstance(source, fir.LogicalType) or isinstance(result, fir.LogicalType):
        value = _logical(emit, value, wanted)
    elif value.type is not wanted:
        are_complex = isinstance(source, ComplexType) and isinstance(result, ComplexType)
        value = (_complex if are_complex else _scalar)(emit, value, wanted)
    emit.replace(value)


PATTERNS = [lower_convert]
