// REPORT: https://github.com/llvm/llvm-project/issues/58409
// COMMAND: sh -c 'mlir-opt %s --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts | mlir-translate --mlir-to-llvmir'
// CAUSE: The lowerings of vector.contract in convert-vector-to-llvm accept only the add kind. This one combines with maxsi, so it silently stays and mlir-translate cannot parse it.
// MENTIONS: cannot cancel it. Earlier, pattern ContractionOpLowering
// AT: %r = vector.contract
func.func @best(%a: vector<2x4xi32>, %x: vector<4xi32>, %acc: vector<2xi32>) -> vector<2xi32> {
  %r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxsi>} %a, %x, %acc : vector<2x4xi32>, vector<4xi32> into vector<2xi32>
  %twice = arith.addi %r, %r : vector<2xi32>
  return %twice : vector<2xi32>
}
