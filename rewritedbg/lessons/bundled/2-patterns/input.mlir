func.func @scale(%x: i32) -> i32 {
  %a = "toy.scale"(%x) {by = 8} : (i32) -> i32
  %b = "toy.scale"(%a) {by = 3} : (i32) -> i32
  %zero = arith.constant 0 : i32
  %c = arith.addi %b, %zero : i32
  return %c : i32
}
