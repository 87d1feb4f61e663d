func.func @total(%x: i32, %y: i32) {
  %sum = "toy.add"(%x, %y) : (i32, i32) -> i32
  "toy.print"(%sum) : (i32) -> ()
  return
}
