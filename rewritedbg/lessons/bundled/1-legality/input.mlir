func.func @report(%x: i32) {
  %two = arith.constant 2 : i32
  %sum = "toy.add"(%x, %two) : (i32, i32) -> i32
  "log.note"(%sum) : (i32) -> ()
  "toy.print"(%sum) : (i32) -> ()
  "toy.beep"() {times = 1} : () -> ()
  "toy.beep"() {times = 2} : () -> ()
  return
}
