// A branch passes a tensor on, and LLVM has no type for one.
// RUN: rewritedbg %s --convert-cf-to-llvm
func.func @pass_on(%count: i32, %pixels: tensor<16xi8>) -> (i32, tensor<16xi8>) {
  cf.br ^done(%count, %pixels : i32, tensor<16xi8>)
^done(%n: i32, %image: tensor<16xi8>):
  return %n, %image : i32, tensor<16xi8>
}
