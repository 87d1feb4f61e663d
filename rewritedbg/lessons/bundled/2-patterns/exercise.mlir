func.func @scale(%x: i32) -> i32 {
  %a = "toy.scale"(%x) {by = 16} : (i32) -> i32
  %b = "toy.scale"(%a) {by = 10} : (i32) -> i32
  return %b : i32
}
