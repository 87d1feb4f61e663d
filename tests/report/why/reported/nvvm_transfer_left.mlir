// REPORT: https://github.com/llvm/llvm-project/issues/214404
// COMMAND: mlir-opt %s --gpu-lower-to-nvvm-pipeline=cubin-format=isa
// CAUSE: No pass lowers the read in the kernel, so its casts stay, and the translation meets one.
// MENTIONS: vector.transfer_read
// AT: vector.transfer_read
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @head(%from: memref<?x?xf32>, %to: memref<?xf32>, %at: index) kernel {
      %fill = arith.constant 1.0 : f32
      %row = vector.transfer_read %from[%at, %at], %fill : memref<?x?xf32>, vector<8xf32>
      %x = vector.extract %row[3] : f32 from vector<8xf32>
      memref.store %x, %to[%at] : memref<?xf32>
      gpu.return
    }
  }
}
