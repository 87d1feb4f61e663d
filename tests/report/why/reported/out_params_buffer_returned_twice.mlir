// REPORT: https://github.com/llvm/llvm-project/issues/219492
// COMMAND: mlir-opt %s --buffer-results-to-out-params=hoist-static-allocs
// CAUSE: With hoist-static-allocs, buffer-results-to-out-params erases the memref.alloc when it handles the first returned value, then reads the erased value again because the same buffer is also the second result.
// MENTIONS: had erased memref.alloc
// AT: %buf = memref.alloc
func.func private @state(%v: i32) -> (memref<2x3xi32>, memref<2x3xi32>) {
  %buf = memref.alloc() : memref<2x3xi32>
  linalg.fill ins(%v : i32) outs(%buf : memref<2x3xi32>)
  return %buf, %buf : memref<2x3xi32>, memref<2x3xi32>
}
