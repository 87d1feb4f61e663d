"""The SPIR-V dialect. Importing a module of ops declares them."""

from rewritedbg.ir.dialects.spirv import (  # noqa: F401
    arithmetic,
    composites,
    constants,
    control_flow,
    extended,
    graphics,
    groups,
    memory,
    structure,
)
from rewritedbg.ir.dialects.spirv.type_syntax import read_type
from rewritedbg.ir.registry import Dialect, declare

declare(Dialect("spirv", complete=True, read_type=read_type, make_constant=constants.make_constant))
