# REPORT: https://github.com/openxla/xla/pull/24114
# COMMAND: python %s
# CAUSE: A cast between fp8 types has no rounding mode, and the lowering asserts that it has.
# MENTIONS: tt.fp_to_fp ; : Assertion
# AT: wide_range.to(
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def recode(src, dst):
    lane = tl.arange(0, 128)
    wide_range = tl.load(src + lane)
    tl.store(dst + lane, wide_range.to(tl.float8e4nv))


triton.compile(
    ASTSource(recode, {"src": "*fp8e5", "dst": "*fp8e4nv"}), target=GPUTarget("cuda", 90, 32)
)
