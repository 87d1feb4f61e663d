// Counts the Collatz steps of each number: a while loop with a branch in it, behind a bounds check.
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @kernels {
    gpu.func @collatz(%numbers: memref<100xi32>, %steps: memref<100xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.global_id x
      %size = arith.constant 100 : index
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %three = arith.constant 3 : i32
      %inside = arith.cmpi ult, %i, %size : index
      scf.if %inside {
        %start = memref.load %numbers[%i] : memref<100xi32>
        %end:2 = scf.while (%n = %start, %count = %zero) : (i32, i32) -> (i32, i32) {
          %more = arith.cmpi sgt, %n, %one : i32
          scf.condition(%more) %n, %count : i32, i32
        } do {
        ^body(%n: i32, %count: i32):
          %bit = arith.andi %one, %n : i32
          %even = arith.cmpi eq, %bit, %zero : i32
          %next = scf.if %even -> i32 {
            %half = arith.shrui %n, %one : i32
            scf.yield %half : i32
          } else {
            %triple = arith.muli %three, %n : i32
            %odd = arith.addi %triple, %one : i32
            scf.yield %odd : i32
          }
          %counted = arith.addi %count, %one : i32
          scf.yield %next, %counted : i32, i32
        }
        memref.store %end#1, %steps[%i] : memref<100xi32>
      }
      gpu.return
    }
  }
}
