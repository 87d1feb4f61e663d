func.func @show(%point: tuple<i32, i32>) {
  "toy.print"(%point) : (tuple<i32, i32>) -> ()
  return
}
