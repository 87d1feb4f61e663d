// REPORT: https://github.com/llvm/llvm-project/issues/159485
// COMMAND: mlir-opt %s --convert-spirv-to-llvm
// CAUSE: No pattern lowers a specialization constant.
// MENTIONS: no pattern for spirv.SpecConstant
// AT: spirv.SpecConstant
spirv.module Logical GLSL450 {
  spirv.SpecConstant @width = 16 : i32
  spirv.func @get() -> i32 "None" {
    %w = spirv.mlir.referenceof @width : i32
    spirv.ReturnValue %w : i32
  }
}
