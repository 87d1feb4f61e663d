// REPORT: https://github.com/google/heir/issues/3386
// COMMAND: heir-opt %s --mlir-to-ckks
// CAUSE: The operands of arith.addi differ in multiplicative depth, so the scale of one is adjusted. populate-scale-ckks does that with arith.mulf although the tensor holds integers, and the verifier rejects it.
// MENTIONS: arith.mulf ; that of arith.addi
// AT: %sum = arith.addi
func.func @poly(%x: tensor<8xi16> {secret.secret}, %y: tensor<8xi16> {secret.secret}) -> tensor<8xi16> {
  %xy = arith.muli %x, %y : tensor<8xi16>
  %sq = arith.muli %xy, %xy : tensor<8xi16>
  %sum = arith.addi %sq, %xy : tensor<8xi16>
  return %sum : tensor<8xi16>
}
