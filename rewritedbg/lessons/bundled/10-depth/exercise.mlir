func.func @twice(%x: i32) -> i32 {
  %y = "toy.double"(%x) : (i32) -> i32
  return %y : i32
}
