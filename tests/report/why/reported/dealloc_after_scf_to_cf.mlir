// REPORT: https://github.com/llvm/llvm-project/pull/66657
// COMMAND: mlir-opt %s --convert-scf-to-cf --ownership-based-buffer-deallocation
// CAUSE: The loop became branches before the deallocation ran.
// MENTIONS: structured ; convert-scf-to-cf ; scf.for (line 9)
// AT: @scratch
func.func @scratch(%n: index, %v: f32, %out: memref<1xf32>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %n step %one {
    %m = memref.alloc() : memref<1xf32>
    memref.store %v, %m[%zero] : memref<1xf32>
    memref.copy %m, %out : memref<1xf32> to memref<1xf32>
  }
  return
}
