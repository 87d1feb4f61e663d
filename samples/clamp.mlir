// Branches with index operands: block signatures change under them.
// RUN: rewritedbg %s --convert-cf-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func @clamp(%i: index, %size: index) -> index {
  %inside = arith.cmpi ult, %i, %size : index
  cf.cond_br %inside, ^done(%i : index), ^outside
^outside:
  %c1 = arith.constant 1 : index
  %last = arith.subi %size, %c1 : index
  cf.br ^done(%last : index)
^done(%clamped: index):
  return %clamped : index
}
