// REPORT: https://github.com/llvm/llvm-project/issues/136418
// COMMAND: sh -c 'mlir-opt %s --convert-to-llvm | mlir-translate --mlir-to-llvmir'
// CAUSE: No pass lowers the global, so mlir-translate cannot even parse the module.
// MENTIONS: ml_program.global ; a pattern for the ml_program dialect
// AT: ml_program.global
ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
func.func @same(%x: f32) -> f32 {
  return %x : f32
}
