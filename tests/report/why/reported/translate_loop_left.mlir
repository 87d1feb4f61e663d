// REPORT: https://github.com/llvm/llvm-project/issues/60921
// COMMAND: sh -c 'mlir-opt %s --convert-vector-to-llvm --convert-arith-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm | mlir-translate --mlir-to-llvmir'
// CAUSE: No pass lowers the loop.
// MENTIONS: scf.for ; a pattern for the scf dialect
// AT: scf.for
func.func @copy(%from: memref<?xf32>, %to: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %n step %c4 {
    %v = vector.load %from[%i] : memref<?xf32>, vector<4xf32>
    vector.store %v, %to[%i] : memref<?xf32>, vector<4xf32>
  }
  return
}
