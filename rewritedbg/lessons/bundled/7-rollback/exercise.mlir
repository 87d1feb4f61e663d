func.func @gap(%x: i32, %y: i32) -> i32 {
  %gap = "toy.distance"(%x, %y) : (i32, i32) -> i32
  return %gap : i32
}
