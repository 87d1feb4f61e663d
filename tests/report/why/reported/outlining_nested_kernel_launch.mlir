// REPORT: https://github.com/llvm/llvm-project/issues/187942
// COMMAND: mlir-opt %s --gpu-lower-to-nvvm-pipeline=cubin-format=llvm
// CAUSE: The launch body holds a gpu.launch_func with a nested symbol reference. gpu-kernel-outlining looks up only the last name in the top module, finds nothing, and crashes cloning the null op.
// MENTIONS: had in hand gpu.launch ; holds gpu.launch_func
// AT: gpu.launch blocks
module attributes {gpu.container_module} {
  gpu.module @library {
    gpu.func @child() kernel {
      gpu.return
    }
  }
  func.func @parent(%n: index) {
    %c1 = arith.constant 1 : index
    gpu.launch blocks(%a, %b, %c) in (%ga = %n, %gb = %c1, %gc = %c1) threads(%x, %y, %z) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      gpu.launch_func @library::@child blocks in (%c1, %c1, %c1) threads in (%n, %c1, %c1)
      gpu.terminator
    }
    return
  }
}
