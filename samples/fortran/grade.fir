// A SELECT CASE becomes a ladder of comparisons, and an integer power a call of a new function.
// RUN: rewritedbg %s --fir-to-llvm-ir
func.func @grade(%score: !fir.ref<i32>, %bonus: !fir.ref<i32>) -> i32 {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %low = arith.constant 50 : i32
  %high = arith.constant 89 : i32
  %value = fir.load %score : !fir.ref<i32>
  fir.select_case %value : i32 [#fir.interval, %low, %high, ^done(%two : i32), #fir.lower, %high, ^top, unit, ^done(%zero : i32)]
^top:
  %has_bonus = fir.is_present %bonus : (!fir.ref<i32>) -> i1
  cf.cond_br %has_bonus, ^raise, ^done(%two : i32)
^raise:
  %power = fir.load %bonus : !fir.ref<i32>
  %raised = math.ipowi %two, %power : i32
  cf.br ^done(%raised : i32)
^done(%points: i32):
  return %points : i32
}
