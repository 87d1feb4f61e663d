// REPORT: https://github.com/llvm/llvm-project/issues/61042
// COMMAND: mlir-opt %s --convert-scf-to-spirv
// CAUSE: An affine op still needs the loop's index.
// MENTIONS: ForOpConversion ; no pattern for affine.apply
// AT: affine.apply
func.func @clear(%m: memref<8xf32>, %v: f32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %n = arith.constant 8 : index
  scf.for %i = %zero to %n step %one {
    affine.store %v, %m[0] : memref<8xf32>
    %k = affine.apply affine_map<(d) -> (d + 1)>(%i)
  }
  return
}
