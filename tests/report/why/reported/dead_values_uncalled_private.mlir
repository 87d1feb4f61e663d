// REPORT: https://github.com/llvm/llvm-project/issues/206094
// COMMAND: mlir-opt %s --remove-dead-values -o /dev/null
// CAUSE: @release is private and never called, so the liveness analysis skips it and all its values count as dead. remove-dead-values drops them but keeps the scf.if that uses them, and crashes on it; a caller or public visibility avoids the crash.
// MENTIONS: scf.if ; remove-dead-values
// AT: %chosen = scf.if
func.func private @release(%buf: memref<4xi32>, %keep: i1) {
  %yes = arith.constant true
  %chosen = scf.if %keep -> (memref<4xi32>) {
    scf.yield %buf : memref<4xi32>
  } else {
    %copy = bufferization.clone %buf : memref<4xi32> to memref<4xi32>
    scf.yield %copy : memref<4xi32>
  }
  bufferization.dealloc (%chosen : memref<4xi32>) if (%yes)
  return
}
