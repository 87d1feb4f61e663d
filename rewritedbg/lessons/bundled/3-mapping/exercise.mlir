func.func @twice(%x: i32) -> i32 {
  %a = "toy.negate"(%x) : (i32) -> i32
  %b = "toy.negate"(%a) : (i32) -> i32
  return %b : i32
}
