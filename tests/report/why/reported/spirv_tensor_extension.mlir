// REPORT: https://github.com/llvm/llvm-project/issues/205233
// COMMAND: mlir-opt %s --convert-arith-to-spirv
// CAUSE: The pattern takes the converted tensor for a scalar or a vector, and crashes.
// MENTIONS: arith.extui ; tensor<4xi8> ; crashed
// AT: arith.extui
func.func @widen(%small: tensor<4xi8>) {
  %wide = arith.extui %small : tensor<4xi8> to tensor<4xi32>
  return
}
