// REPORT: https://github.com/llvm/llvm-project/issues/60105
// COMMAND: mlir-opt %s --convert-spirv-to-llvm
// CAUSE: The pattern takes only scalars and vectors.
// MENTIONS: spirv.Constant ; !spirv.array<2 x vector<4xf32>>
// AT: spirv.Constant
func.func @table() {
  %rows = spirv.Constant [dense<1.5> : vector<4xf32>, dense<2.5> : vector<4xf32>] : !spirv.array<2 x vector<4xf32>>
  return
}
