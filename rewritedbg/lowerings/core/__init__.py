"""From builtin, func, arith, math, cf, scf and memref to the LLVM dialect."""
