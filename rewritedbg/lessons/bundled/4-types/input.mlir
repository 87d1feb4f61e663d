func.func @bill(%tip: !toy.money) {
  %tea = "toy.price"() {cents = 250} : () -> !toy.money
  %sum = "toy.add"(%tea, %tip) : (!toy.money, !toy.money) -> !toy.money
  "toy.print"(%sum) : (!toy.money) -> ()
  return
}
