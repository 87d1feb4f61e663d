func.func @twice(%i: index) -> index {
  %j = arith.addi %i, %i : index
  "log.note"() : () -> ()
  return %j : index
}
