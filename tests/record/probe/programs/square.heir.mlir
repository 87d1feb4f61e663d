func.func @square(%a: tensor<8xi16> {secret.secret}, %b: tensor<8xi16> {secret.secret}) -> tensor<8xi16> {
  %sum = arith.addi %a, %b : tensor<8xi16>
  %square = arith.muli %sum, %sum : tensor<8xi16>
  return %square : tensor<8xi16>
}
