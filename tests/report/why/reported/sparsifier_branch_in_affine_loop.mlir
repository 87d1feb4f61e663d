// REPORT: https://github.com/llvm/llvm-project/issues/217895
// COMMAND: mlir-opt %s --sparsifier -o /dev/null
// CAUSE: The sparsifier pipeline runs convert-scf-to-cf before affine loops are lowered. The scf.if turns into several blocks inside an affine.for, whose body may have only one.
// MENTIONS: convert-scf-to-cf ; rewriting scf.if (line
// AT: affine.for %i
func.func @relu_in_place(%buf: memref<16xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 16 {
    %v = affine.load %buf[%i] : memref<16xf32>
    %negative = arith.cmpf olt, %v, %zero : f32
    scf.if %negative {
      memref.store %zero, %buf[%i] : memref<16xf32>
    }
  }
  return
}
