func.func @move(%from: tuple<i32, i32>, %to: tuple<i32, i32>) -> i32 {
  %x = "toy.first"(%from) : (tuple<i32, i32>) -> i32
  "toy.print"(%to) : (tuple<i32, i32>) -> ()
  return %x : i32
}
