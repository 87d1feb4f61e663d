"""The extended instruction sets of GLSL and OpenCL."""

from rewritedbg.ir.constraints import element_of, same_as
from rewritedbg.ir.dialects.spirv import rules
from rewritedbg.ir.dialects.spirv.arithmetic import unary, uniform
from rewritedbg.ir.dialects.spirv.family import family
from rewritedbg.ir.dialects.spirv.rules import ANY, FLOATS, INTEGER, INTEGERS, POINTER

_SHORT_FLOATS = rules.or_vector(rules.SHORT_FLOAT)


def _gl(names: str) -> str:
    return " ".join(f"GL.{name}" for name in names.split())


def _cl(names: str) -> str:
    return " ".join(f"CL.{name}" for name in names.split())


unary(_gl("Ceil FAbs FSign Floor Fract InverseSqrt Normalize Round RoundEven Sqrt"), FLOATS)
unary(_gl("Acos Acosh Asin Asinh Atan Atanh Cos Cosh Sin Sinh Tan Tanh"), _SHORT_FLOATS)
unary(_gl("Exp Exp2 Log Log2"), _SHORT_FLOATS)
unary(_gl("FindILsb FindSMsb FindUMsb SAbs SSign"), INTEGERS)
uniform(_gl("Cross FMax FMin Reflect"), 2, FLOATS)
uniform(_gl("Pow"), 2, _SHORT_FLOATS)
uniform(_gl("SMax SMin UMax UMin"), 2, INTEGERS)
uniform(_gl("FClamp Fma"), 3, FLOATS)
uniform(_gl("SClamp UClamp"), 3, INTEGERS)
family(
    _gl("Distance"),
    "$p0 , $p1 attr-dict : type($p0) , type($p1) -> type($result)",
    operands={"p0": FLOATS, "p1": same_as("p0")},
    results={"result": element_of("p0")},
)
family(
    _gl("Length"),
    "$operand attr-dict : type($operand) -> type($result)",
    operands={"operand": FLOATS},
    results={"result": element_of("operand")},
)
family(
    _gl("FMix"),
    "attr-dict $x : type($x) , $y : type($y) , $a : type($a) -> type($result)",
    operands={"x": FLOATS, "y": same_as("x"), "a": same_as("x")},
    results={"result": same_as("x")},
)
family(
    _gl("Ldexp"),
    "attr-dict $x : type($x) , $exp : type($exp) -> type($result)",
    operands={"x": FLOATS, "exp": INTEGERS},
    results={"result": same_as("x")},
)
for _names, _operand, _result in (
    ("FrexpStruct", FLOATS, ANY),
    ("PackHalf2x16 PackSnorm4x8", FLOATS, INTEGER),
    ("UnpackHalf2x16 UnpackSnorm4x8", INTEGER, FLOATS),
):
    family(
        _gl(_names),
        "attr-dict $operand : type($operand) -> type($result)",
        operands={"operand": _operand},
        results={"result": _result},
    )

unary(_cl("acos acosh asin asinh atan atanh cos cosh sin sinh tan tanh"), FLOATS)
unary(_cl("ceil erf exp fabs floor log rint round rsqrt sqrt"), FLOATS)
unary(_cl("s_abs"), INTEGERS)
uniform(_cl("atan2 fmax fmin pow"), 2, FLOATS)
uniform(_cl("s_max s_min u_max u_min"), 2, INTEGERS)
uniform(_cl("fma mix"), 3, FLOATS)
family(
    _cl("printf"),
    "$format (? $arguments^ ?) attr-dict : type($format) (? , type($arguments)^ ?)"
    " -> type($result)",
    operands={"format": POINTER, "arguments*": ANY},
    results={"result": INTEGER},
)
