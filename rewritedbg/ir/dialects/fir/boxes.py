"""Ops that make and take apart descriptors."""

from rewritedbg.ir.constraints import Constraint, TypeRule, instance
from rewritedbg.ir.definition import Folded, OpDefinition
from rewritedbg.ir.dialects.fir import types as fir
from rewritedbg.ir.dialects.fir.declaring import (
    ADDRESS,
    ADDRESS_OR_BOX,
    ANY_BOX,
    BOX,
    BOXCHAR,
    INTEGER,
    OPTIONAL,
    OPTIONAL_INTEGER,
    SHAPE,
    SHAPED,
    SIGNATURE,
    SLICE,
    SLICED,
    TYPE_PARAMETERS,
    either,
)
from rewritedbg.ir.graph import Op
from rewritedbg.ir.properties import Choice, Flag, numbered
from rewritedbg.ir.registry import groups
from rewritedbg.ir.types import I1, I32, INDEX, FunctionType

BOX_FIELDS = numbered("base_addr derived_type", I32)

_BOXPROC = instance("a boxproc", fir.BoxProcType)
_BOX_OR_ITS_ADDRESS = Constraint(
    "a box, or a reference to one", lambda type: isinstance(fir.pointee(type), fir.Box)
)
_ADDRESS_OF_BOX = Constraint(
    "a reference to a box or a boxchar",
    lambda type: ADDRESS.accepts(type) and isinstance(fir.pointee(type), fir.Box | fir.BoxCharType),
)
_MAY_BE_ABSENT = Constraint(
    "a reference, a box or a function",
    lambda type: ANY_BOX.accepts(type) or isinstance(type, fir.Address | FunctionType),
)

# The operand and the result of each op that asks one thing of a box.
_INQUIRIES: dict[str, tuple[TypeRule, TypeRule]] = {
    "box_addr": (ANY_BOX, None),
    "boxchar_len": (BOXCHAR, INTEGER),
    "box_elesize": (BOX, INTEGER),
    "box_typecode": (BOX, INTEGER),
    "box_isalloc": (BOX, I1),
    "box_isarray": (BOX, I1),
    "box_isptr": (BOX, I1),
    "box_rank": (_BOX_OR_ITS_ADDRESS, INTEGER),
    "box_tdesc": (BOX, instance("a type descriptor", fir.TypeDescType)),
    "box_total_elements": (ANY_BOX, INTEGER),
    "boxproc_host": (_BOXPROC, ADDRESS),
    "is_assumed_size": (BOX, I1),
    "is_assumed_size_extent": (INTEGER, I1),
    "is_present": (_MAY_BE_ABSENT, I1),
}


def _fold_address(op: Op) -> Folded:
    made = op.operands[0].defined_by("fir.embox", "fir.emboxchar")
    if made is None or groups(made, made.operands).get("slice"):
        return None
    return made.operands[0] if made.operands[0].type is op.result.type else None


def _fold_length(op: Op) -> Folded:
    made = op.operands[0].defined_by("fir.emboxchar")
    return made.operands[1] if made and made.operands[1].type is op.result.type else None


_FOLDERS = {"box_addr": _fold_address, "boxchar_len": _fold_length}


def definitions() -> list[OpDefinition]:
    inquiries = [
        OpDefinition(
            f"fir.{name}",
            f"$val {SIGNATURE}",
            operands={"val": operand},
            results={"result": result},
            fold=_FOLDERS.get(name),
        )
        for name, (operand, result) in _INQUIRIES.items()
    ]
    return [
        *inquiries,
        OpDefinition(
            "fir.embox",
            f"$memref {SHAPED} {SLICED} {TYPE_PARAMETERS} (? source_box $source_box^ ?) "
            f"(? map $accessMap^ ?) {SIGNATURE}",
            operands={
                "memref": ADDRESS,
                "shape?": SHAPE,
                "slice?": SLICE,
                "typeparams*": INTEGER,
                "source_box?": BOX,
            },
            results={"result": BOX},
            properties={"accessMap": OPTIONAL, "allocator_idx": OPTIONAL_INTEGER},
        ),
        OpDefinition(
            "fir.rebox",
            f"$box {SHAPED} {SLICED} {SIGNATURE}",
            operands={"box": BOX, "shape?": SHAPE, "slice?": SLICE},
            results={"result": BOX},
        ),
        OpDefinition(
            "fir.rebox_assumed_rank",
            f"$box lbs $lbs_modifier {SIGNATURE}",
            operands={"box": ADDRESS_OR_BOX},
            results={"result": BOX},
            properties={"lbs_modifier": Choice(numbered("preserve ones zeroes", I32))},
        ),
        OpDefinition(
            "fir.emboxchar",
            f"$memref , $len {SIGNATURE}",
            operands={"memref": ADDRESS, "len": INTEGER},
            results={"result": BOXCHAR},
        ),
        OpDefinition(
            "fir.unboxchar",
            f"$boxchar {SIGNATURE}",
            operands={"boxchar": BOXCHAR},
            results={"address": ADDRESS, "len": INTEGER},
        ),
        OpDefinition(
            "fir.emboxproc",
            f"$func (? , $host^ ?) {SIGNATURE}",
            operands={"func": instance("a function", FunctionType), "host?": ADDRESS},
            results={"result": _BOXPROC},
        ),
        OpDefinition(
            "fir.unboxproc",
            f"$boxproc {SIGNATURE}",
            operands={"boxproc": _BOXPROC},
            results={"func": None, "host": ADDRESS},
        ),
        OpDefinition(
            "fir.box_dims",
            f"$val , $dim {SIGNATURE}",
            operands={"val": BOX, "dim": INTEGER},
            results={"lower": INDEX, "extent": INDEX, "stride": INDEX},
        ),
        OpDefinition(
            "fir.box_offset",
            f"$box_ref $field {SIGNATURE}",
            operands={"box_ref": _ADDRESS_OF_BOX},
            results={"result": ADDRESS},
            properties={"field": Choice(BOX_FIELDS)},
        ),
        OpDefinition(
            "fir.is_contiguous_box",
            f"$box @extent {SIGNATURE}",
            operands={"box": ANY_BOX},
            results={"result": I1},
            properties={"innermost": Flag()},
            directives={"extent": either("innermost", "innermost", "whole")},
            hidden=["innermost"],
        ),
        OpDefinition(
            "fir.assumed_size_extent", "attr-dict : type($result)", results={"result": INDEX}
        ),
        OpDefinition("fir.absent", "type($result) attr-dict", results={"result": _MAY_BE_ABSENT}),
    ]
