# REPORT: https://github.com/triton-lang/triton/pull/10003
# COMMAND: python %s
# CAUSE: The lowering puts two cache hints on one store, and ptxas rejects the pair.
# MENTIONS: '.evict_first' cannot be combined ; tt.store
# AT: cache_modifier=
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(a, out):
    lane = tl.arange(0, 128)
    doubled = tl.load(a + lane) * 2
    tl.store(out + lane, doubled, cache_modifier=".cs", eviction_policy="evict_first")


source = triton.compiler.ASTSource(kernel, {"a": "*fp32", "out": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 80, 32))
