func.func @bill() {
  %tea = "toy.price"() {cents = 250} : () -> !toy.money
  %both = "toy.add"(%tea, %tea) : (!toy.money, !toy.money) -> !toy.money
  "toy.print"(%both) : (!toy.money) -> ()
  return
}
