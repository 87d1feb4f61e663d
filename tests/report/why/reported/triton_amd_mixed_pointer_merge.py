# REPORT: https://github.com/triton-lang/triton/issues/9859
# COMMAND: python %s
# CAUSE: Only one branch has its pointer split into a base and an offset, so they yield unlike.
# MENTIONS: ConvertSCFYieldOp changed the types that end region #0 of that scf.if
# AT: if which > 0
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def pick(small, large, dst, which):
    lane = tl.arange(0, 64)
    if which > 0:  # noqa: SIM108
        src = small + tl.load(dst).to(tl.int32)
    else:
        src = large
    tl.store(dst + lane, tl.load(src + lane))


source = ASTSource(
    pick,
    {"small": "*fp32", "large": "*fp32", "dst": "*fp32", "which": "i32"},
    attrs={(0,): [["tt.pointer_range", 32]]},
)
triton.compile(source, target=GPUTarget("hip", "gfx942", 64))
