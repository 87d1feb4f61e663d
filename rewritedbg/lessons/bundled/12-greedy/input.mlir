func.func @f(%x: i32, %y: i32) -> i32 {
  %unused = arith.muli %x, %y : i32
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  %two = arith.constant 2 : i32
  %a = arith.addi %same, %two : i32
  %three = arith.constant 3 : i32
  %b = arith.addi %a, %three : i32
  %c = arith.subi %b, %y : i32
  return %c : i32
}
