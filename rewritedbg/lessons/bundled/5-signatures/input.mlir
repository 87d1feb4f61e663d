func.func @pay(%bill: !toy.money, %times: i32) {
  cf.br ^till(%bill : !toy.money)
^till(%due: !toy.money):
  "toy.print"(%due) : (!toy.money) -> ()
  return
}
