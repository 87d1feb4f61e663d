// An array section becomes a descriptor, and the callee finds an element by that descriptor's stride.
// RUN: rewritedbg %s --fir-to-llvm-ir

// real function second(values); real :: values(:); second = values(2)
func.func @second(%values: !fir.box<!fir.array<?xf32>>) -> f32 {
  %two = arith.constant 2 : index
  %at = fircg.ext_array_coor %values<%two> : (!fir.box<!fir.array<?xf32>>, index) -> !fir.ref<f32>
  %element = fir.load %at : !fir.ref<f32>
  return %element : f32
}

// real :: readings(6); third = second(readings(1:6:2))
func.func @third(%readings: !fir.ref<!fir.array<6xf32>>) -> f32 {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %six = arith.constant 6 : index
  %odd = fircg.ext_embox %readings(%six)[%one, %six, %two] : (!fir.ref<!fir.array<6xf32>>, index, index, index, index) -> !fir.box<!fir.array<3xf32>>
  %any = fir.convert %odd : (!fir.box<!fir.array<3xf32>>) -> !fir.box<!fir.array<?xf32>>
  %result = fir.call @second(%any) : (!fir.box<!fir.array<?xf32>>) -> f32
  return %result : f32
}
