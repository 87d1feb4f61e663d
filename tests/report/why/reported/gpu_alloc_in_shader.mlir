// REPORT: https://github.com/iree-org/iree/issues/5206
// COMMAND: mlir-opt %s --convert-gpu-to-spirv
// CAUSE: A shader can allocate only workgroup memory.
// MENTIONS: memref.alloc ; allocation type
// AT: memref.alloc
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @scratch(%n: index) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
      %one = arith.constant 1.0 : f32
      %m = memref.alloc() : memref<8xf32>
      memref.store %one, %m[%n] : memref<8xf32>
      gpu.return
    }
  }
}
