// A value is converted while one of its users is not, and nothing can cast it back.
// RUN: rewritedbg %s --convert-toy-to-arith
func.func @show_price() {
  %price = "toy.price"() {cents = 250} : () -> !toy.money
  "toy.print"(%price) : (!toy.money) -> ()
  return
}
