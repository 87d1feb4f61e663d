// A while loop around an if: regions are flattened into branches.
// RUN: rewritedbg %s --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @collatz_steps(%start: i64) -> index {
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last, %steps = scf.while (%n = %start, %count = %c0) : (i64, index) -> (i64, index) {
    %more = arith.cmpi ne, %n, %one : i64
    scf.condition(%more) %n, %count : i64, index
  } do {
  ^body(%value: i64, %so_far: index):
    %odd = arith.trunci %value : i64 to i1
    %next = scf.if %odd -> i64 {
      %tripled = arith.muli %value, %three : i64
      %up = arith.addi %tripled, %one : i64
      scf.yield %up : i64
    } else {
      %down = arith.shrui %value, %one : i64
      scf.yield %down : i64
    }
    %counted = arith.addi %so_far, %c1 : index
    scf.yield %next, %counted : i64, index
  }
  return %steps : index
}
