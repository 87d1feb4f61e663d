func.func @f(%a: i32, %n: index) -> i32 {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %same = arith.addi %a, %zero : i32
  %swapped = arith.muli %two, %same : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %a) -> i32 {
    %next = arith.xori %s, %swapped : i32
    scf.yield %next : i32
  }
  return %sum : i32
}
