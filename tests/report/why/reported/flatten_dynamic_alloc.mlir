// REPORT: https://github.com/llvm/llvm-project/pull/188980
// COMMAND: mlir-opt %s --flatten-memref
// CAUSE: The pattern drops the dynamic size.
// MENTIONS: MemRefRewritePattern<AllocOp> built
// AT: memref.alloc
func.func @scratch(%rows: index, %at: index) -> f32 {
  %m = memref.alloc(%rows) : memref<?x6xf32>
  %v = memref.load %m[%at, %at] : memref<?x6xf32>
  return %v : f32
}
