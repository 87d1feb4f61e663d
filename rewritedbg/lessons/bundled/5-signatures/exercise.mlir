func.func @pay(%bill: !toy.money) {
  cf.br ^till(%bill : !toy.money)
^till(%due: !toy.money):
  "toy.print"(%due) : (!toy.money) -> ()
  return
}
