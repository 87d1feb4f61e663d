// An OpenCL kernel that finds each row's share of a total, with nested loops and a barrier.
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Kernel, Addresses, Int64, Groups, GroupNonUniformArithmetic], []>,
    #spirv.resource_limits<>>
} {
  gpu.module @kernels {
    gpu.func @normalize(%rows: memref<4x4x8xf32>, %totals: memref<32xf32>, %scale: f32) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
      %block = gpu.block_id x
      %lane = gpu.thread_id x
      %first = arith.constant 0 : index
      %step = arith.constant 1 : index
      %height = arith.constant 4 : index
      %width = arith.constant 8 : index
      %zero = arith.constant 0.0 : f32
      scf.for %y = %first to %height step %step {
        %sum = scf.for %x = %first to %width step %step iter_args(%partial = %zero) -> f32 {
          %value = memref.load %rows[%block, %y, %x] : memref<4x4x8xf32>
          %negative = arith.cmpf olt, %value, %zero : f32
          %negated = arith.negf %value : f32
          %magnitude = arith.select %negative, %negated, %value : f32
          %next = arith.addf %partial, %magnitude : f32
          scf.yield %next : f32
        }
        %total = gpu.subgroup_reduce add %sum : (f32) -> f32
        %share = arith.divf %sum, %total : f32
        %scaled = arith.mulf %scale, %share : f32
        memref.store %scaled, %totals[%lane] : memref<32xf32>
        gpu.barrier
      }
      gpu.return
    }
  }
}
