"""Small failing inputs for real compilers, and a way to run the file that is made of one."""

import os
import shlex
import subprocess
from pathlib import Path

from tests.tools import LLVM_BIN

LIT_CONFIG = f"""
import os, lit.formats
config.name, config.suffixes, config.test_format = "own", [".mlir"], lit.formats.ShTest()
config.environment["PATH"] = {str(LLVM_BIN)!r} + os.pathsep + os.environ["PATH"]
"""
TRITON_ADD = Path(__file__).parents[1] / "record" / "probe" / "programs" / "triton_add.py"
REPORTED = Path(__file__).parents[1] / "report" / "why" / "reported"
TO_LINALG = "--torch-backend-to-linalg-on-tensors-backend-pipeline"
TORCH_AXIS = """
func.func @total(%x: !torch.vtensor<[4,4],f32>, %axis: !torch.int) -> !torch.vtensor<[4],f32> {
  %no = torch.constant.bool false
  %none = torch.constant.none
  %y = torch.aten.tanh %x : !torch.vtensor<[4,4],f32> -> !torch.vtensor<[4,4],f32>
  %axes = torch.prim.ListConstruct %axis : (!torch.int) -> !torch.list<int>
  %sum = torch.aten.sum.dim_IntList %y, %axes, %no, %none : !torch.vtensor<[4,4],f32>,
      !torch.list<int>, !torch.bool, !torch.none -> !torch.vtensor<[4],f32>
  return %sum : !torch.vtensor<[4],f32>
}"""
VMVX = ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=vmvx"]
IREE_F16 = """
func.func @twice(%x: tensor<6xf16>) -> tensor<6xf16> {
  %y = arith.addf %x, %x : tensor<6xf16>
  return %y : tensor<6xf16>
}"""
TO_BGV = "--annotate-module=backend=openfhe", "--mlir-to-bgv"
HEIR_XOR = """
func.func @mix(%a: i16 {secret.secret}, %b: i16 {secret.secret}) -> i16 {
  %sum = arith.addi %a, %b : i16
  %mixed = arith.xori %sum, %b : i16
  return %mixed : i16
}"""
FORTRAN_TASKLOOP = """
subroutine count_up(n, total)
  integer :: n, total, i
  total = 7 * n
  !$omp taskloop reduction(+:total)
  do i = 1, n
    total = total + i
  end do
end subroutine
"""


def run_line_of(test):
    return shlex.split(test.partition("\n")[0].removeprefix("// RUN: "))


def run_test(test, tool=None):
    """Does as its RUN line says, in the current folder."""
    Path("test.mlir").write_text(test)
    words = [each.replace("%s", os.path.abspath("test.mlir")) for each in run_line_of(test)]
    return subprocess.run([tool or words[0], *words[1:]], capture_output=True, text=True)
