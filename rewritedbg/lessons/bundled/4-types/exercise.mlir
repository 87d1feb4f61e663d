func.func @double(%fare: !toy.money) -> !toy.money {
  %both = "toy.add"(%fare, %fare) : (!toy.money, !toy.money) -> !toy.money
  return %both : !toy.money
}
