// One invocation computes one element of a matrix product, with a loop that carries the sum.
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @kernels {
    gpu.func @matmul(%a: memref<8x16xf32>, %b: memref<16x4xf32>, %c: memref<8x4xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 4, 1]>} {
      %row = gpu.thread_id x
      %column = gpu.thread_id y
      %first = arith.constant 0 : index
      %step = arith.constant 1 : index
      %depth = arith.constant 16 : index
      %zero = arith.constant 0.0 : f32
      %sum = scf.for %k = %first to %depth step %step iter_args(%partial = %zero) -> f32 {
        %left = memref.load %a[%row, %k] : memref<8x16xf32>
        %right = memref.load %b[%k, %column] : memref<16x4xf32>
        %product = arith.mulf %left, %right : f32
        %next = arith.addf %partial, %product : f32
        scf.yield %next : f32
      }
      memref.store %sum, %c[%row, %column] : memref<8x4xf32>
      gpu.return
    }
  }
}
