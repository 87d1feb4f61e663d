"""FIR's array ops with their shapes and slices spelled out, as `cg-rewrite` leaves them."""

from rewritedbg.ir.constraints import TypeRule
from rewritedbg.ir.definition import OpDefinition
from rewritedbg.ir.dialects.fir.arrays import DECLARED_OPERANDS, DECLARED_PROPERTIES
from rewritedbg.ir.dialects.fir.declaring import (
    ADDRESS,
    ADDRESS_OR_BOX,
    BOX,
    COORDINATE,
    DECLARED,
    INTEGER,
    OPTIONAL_INTEGER,
    SHAPED,
    SIGNATURE,
    TYPE_PARAMETERS,
)
from rewritedbg.ir.dialects.fir.types import Box
from rewritedbg.ir.graph import Op
from rewritedbg.ir.registry import Dialect, declare, groups

_BOUNDS: dict[str, TypeRule] = {"shape*": INTEGER, "shift*": INTEGER}
_SECTION: dict[str, TypeRule] = {**_BOUNDS, "slice*": INTEGER, "path*": COORDINATE}
_BOUNDS_SYNTAX = f"$base {SHAPED} (? origin $shift^ ?)"
_SECTION_SYNTAX = f"{_BOUNDS_SYNTAX} (? [ $slice^ ] ?) (? path $path^ ?)"
_SUBSTRING = "(? substr $substring^ ?)"


def _verify_section(op: Op) -> str | None:
    count = {name: len(values) for name, values in groups(op, op.operands).items()}
    base = op.operands[0].type
    rank = (base.rank or 0) if isinstance(base, Box) else count["shape"]
    wanted = {"slice": 3 * rank, "indices": rank, "substring": 2, "shift": rank}
    if op.name == "fircg.ext_rebox" and count["shape"] and not count["slice"] + count["path"]:
        wanted["shift"] = count["shape"]
    for name, each in wanted.items():
        if count.get(name, each) not in ((each,) if name == "indices" else (0, each)):
            return f"has {count[name]} '{name}' operands where a rank of {rank} needs {each}"
    return None


declare(
    Dialect("fircg", complete=True),
    OpDefinition(
        "fircg.ext_embox",
        f"{_SECTION_SYNTAX} {_SUBSTRING} {TYPE_PARAMETERS} (? source_box $source_box^ ?) "
        + SIGNATURE,
        operands={
            "base": ADDRESS,
            **_SECTION,
            "substring*": INTEGER,
            "typeparams*": INTEGER,
            "source_box?": BOX,
        },
        results={"result": BOX},
        properties={"allocator_idx": OPTIONAL_INTEGER},
        verify=_verify_section,
    ),
    OpDefinition(
        "fircg.ext_rebox",
        f"{_SECTION_SYNTAX} {_SUBSTRING} {SIGNATURE}",
        operands={"base": BOX, **_SECTION, "substring*": INTEGER},
        results={"result": BOX},
        verify=_verify_section,
    ),
    OpDefinition(
        "fircg.ext_array_coor",
        f"{_SECTION_SYNTAX} < $indices > {TYPE_PARAMETERS} {SIGNATURE}",
        operands={
            "base": ADDRESS_OR_BOX,
            **_SECTION,
            "indices*": COORDINATE,
            "typeparams*": INTEGER,
        },
        results={"result": ADDRESS},
        verify=_verify_section,
    ),
    OpDefinition(
        "fircg.ext_declare",
        f"{_BOUNDS_SYNTAX} {TYPE_PARAMETERS} {DECLARED} {SIGNATURE}",
        operands={"base": ADDRESS_OR_BOX, **_BOUNDS, **DECLARED_OPERANDS},
        results={"result": ADDRESS_OR_BOX},
        properties=DECLARED_PROPERTIES,
    ),
)
