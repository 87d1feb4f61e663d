"""Ops on images, those of geometry and mesh shaders, and ARM's graphs."""

from rewritedbg.ir.constraints import Derived
from rewritedbg.ir.dialects.spirv.enums import IMAGE_OPERANDS, Case
from rewritedbg.ir.dialects.spirv.family import family
from rewritedbg.ir.dialects.spirv.rules import ANY, INTEGER, INTEGERS, POINTER
from rewritedbg.ir.interning import Type
from rewritedbg.ir.types import OpaqueType

_SAMPLED = "!spirv.sampled_image<"


def _image_in(sampled: Type) -> Type | None:
    text = sampled.text
    return OpaqueType(text[len(_SAMPLED) : -1].strip()) if text.startswith(_SAMPLED) else None


def _image_accesses(names: str, operands: str, has_result: bool = True) -> None:
    fixed = operands.split()
    family(
        names,
        f"${' , $'.join(fixed)} (? _ [ $image_operands^ ] ?) (? , $arguments^ ?) attr-dict :"
        f" {' , '.join(f'type(${each})' for each in fixed)} (? , type($arguments)^ ?)"
        + " -> type($result)"
        * has_result,
        operands=dict.fromkeys([*fixed, "arguments*"], ANY),
        results={"result": ANY} if has_result else {},
        properties={"image_operands": Case(IMAGE_OPERANDS, '""', optional=True)},
    )


_image_accesses(
    "ImageRead ImageFetch ImageSampleExplicitLod ImageSampleImplicitLod", "image coordinate"
)
_image_accesses("ImageDrefGather ImageSampleProjDrefImplicitLod", "image coordinate depth")
_image_accesses("ImageWrite", "image coordinate texel", has_result=False)
family(
    "Image",
    "$sampled attr-dict : type($sampled)",
    operands={"sampled": ANY},
    results={"result": Derived("sampled", _image_in)},
)
family(
    "ImageQuerySize",
    "$image attr-dict : type($image) -> type($result)",
    operands={"image": ANY},
    results={"result": INTEGERS},
)

family("EmitVertex EndPrimitive", "attr-dict")
family(
    "EXT.EmitMeshTasks",
    "$x , $y , $z (? , $payload^ ?) attr-dict : type($x) , type($y) , type($z)"
    " (? , type($payload)^ ?)",
    operands={"x": INTEGER, "y": INTEGER, "z": INTEGER, "payload?": POINTER},
    terminator=True,
)
family(
    "EXT.SetMeshOutputs",
    "$vertices , $primitives attr-dict : type($vertices) , type($primitives)",
    operands={"vertices": INTEGER, "primitives": INTEGER},
)

# Graphs are read in the generic form only.
family("ARM.Graph", None, regions=["body"], isolated=True)
family("ARM.GraphEntryPoint", None)
family("ARM.GraphConstant", None, results={"output": ANY})
family("ARM.GraphOutputs", None, operands={"values*": ANY}, terminator=True)
