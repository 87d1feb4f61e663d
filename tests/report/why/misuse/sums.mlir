func.func @scale(%x: f64, %y: f64) -> f64 {
  %twice = arith.addf %x, %x : f64
  %ratio = arith.divf %twice, %y : f64
  %total = arith.addf %ratio, %twice : f64
  return %total : f64
}
func.func @repeat(%x: f64, %y: f64, %from: index, %to: index, %step: index) -> f64 {
  %last = scf.for %i = %from to %to step %step iter_args(%now = %x) -> f64 {
    %next = func.call @scale(%now, %y) : (f64, f64) -> f64
    scf.yield %next : f64
  }
  return %last : f64
}
