// REPORT: https://github.com/iree-org/iree/issues/24775
// COMMAND: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// CAUSE: An scf.forall with a shared tensor output stays outside any dispatch. The affinity analysis in iree-stream-clone-to-consumers crashes as it looks for the op that defines the loop result.
// MENTIONS: scf.forall ; iree-stream-clone-to-consumers
// AT: %all =
func.func @double_rows(%x: tensor<6x8xf32>, %dest: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %all = scf.forall (%row) in (6) shared_outs(%shared = %dest) -> (tensor<6x8xf32>) {
    %line = tensor.extract_slice %x[%row, 0] [1, 8] [1, 1] : tensor<6x8xf32> to tensor<1x8xf32>
    %twice = arith.addf %line, %line : tensor<1x8xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %twice into %shared[%row, 0] [1, 8] [1, 1] : tensor<1x8xf32> into tensor<6x8xf32>
    }
  }
  return %all : tensor<6x8xf32>
}
