func.func @square(%x: i32) -> i32 {
  %y = "toy.square"(%x) : (i32) -> i32
  return %y : i32
}
