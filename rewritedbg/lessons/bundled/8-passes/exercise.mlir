func.func @bill() {
  %tea = "toy.price"() {cents = 250} : () -> !toy.money
  "toy.print"(%tea) : (!toy.money) -> ()
  return
}
