func.func @area(%size: tuple<i32, i32>, %none: tuple<>) -> i32 {
  %area = "toy.product"(%size) : (tuple<i32, i32>) -> i32
  "toy.print"(%size) : (tuple<i32, i32>) -> ()
  return %area : i32
}
