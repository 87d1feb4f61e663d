func.func @second(%x: i32, %y: i32) -> i32 {
  %pair = "toy.pair"(%x, %y) : (i32, i32) -> tuple<i32, i32>
  %swapped = "toy.swap"(%pair) : (tuple<i32, i32>) -> tuple<i32, i32>
  %first = "toy.first"(%swapped) : (tuple<i32, i32>) -> i32
  return %first : i32
}
