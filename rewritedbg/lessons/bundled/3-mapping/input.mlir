func.func @chain(%x: i32) {
  %a = "toy.square"(%x) : (i32) -> i32
  %b = "toy.double"(%a) : (i32) -> i32
  "toy.print"(%b) : (i32) -> ()
  return
}
