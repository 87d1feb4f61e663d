func.func @grow(%x: i32) -> i32 {
  %a = "toy.double"(%x) : (i32) -> i32
  %b = "toy.square"(%a) : (i32) -> i32
  return %b : i32
}
