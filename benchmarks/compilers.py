"""Compilers from their makers' wheels."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import Inputs
from benchmarks.processes import cost, ours, output

COMPILERS_BIN = Path(os.environ.get("COMPILERS_BIN", "/opt/compilers/bin"))
RUNS = 3
FOR_CPU = (
    *("--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"),
    "--iree-llvmcpu-target-cpu=generic",
)
TO_OPENFHE = "--annotate-module=backend=openfhe", "--mlir-to-ckks", "--scheme-to-openfhe"
LAYER = """func.func @layer(%v: tensor<16xf32> {secret.secret}) -> tensor<16xf32> {
  %m = arith.constant dense<2.5> : tensor<16x16xf32>
  %z = arith.constant dense<0.0> : tensor<16xf32>
  %r = linalg.matvec ins(%m, %v : tensor<16x16xf32>, tensor<16xf32>)
      outs(%z : tensor<16xf32>) -> tensor<16xf32>
  %s = math.tanh %r : tensor<16xf32>
  return %s : tensor<16xf32>
}"""


def compilers(inputs: Inputs) -> Iterator[tuple[str, ...]]:
    """Real compilers, on one thread"""
    if not (COMPILERS_BIN / "iree-compile").exists():
        sys.exit("set COMPILERS_BIN to the bin folder of an environment with IREE, JAX and HEIR")
    yield "Run", "Recorded", "Baseline", "Ratio", "Goal"
    model, layer, trace, log = (inputs.folder / each for each in ("m.mlir", "l.mlir", "t", "log"))
    script = Path(__file__).with_name("transformer.py")
    model.write_text(output(COMPILERS_BIN / "python", script, "8"))
    layer.write_text(LAYER)
    iree, heir = COMPILERS_BIN / "iree-compile", COMPILERS_BIN / "heir-opt"
    lowering = "--canonicalize", "--convert-scf-to-cf", "--convert-to-llvm"
    logging = [f"--log-actions-to={log}"]
    for what, command, flags, goal in [
        ("IREE, 8 transformer layers; its plain run", (iree, model, *FOR_CPU), [], 1.25),
        ("HEIR, 20k ops; its log flag", (heir, inputs.file("many", 20_000), *lowering), logging, 1),
        ("HEIR, 5 ops, a whole pipeline; its log flag", (heir, layer, *TO_OPENFHE), logging, 1),
    ]:
        alone = (*command, "--mlir-disable-threading")
        rounds = [
            (ours("record", "-o", trace, "--", *alone).seconds, cost(*alone, *flags).seconds)
            for _ in range(RUNS)
        ]
        recorded, baseline = map(min, zip(*rounds, strict=True))
        verdict = f"within {goal}×: {'met' if recorded <= goal * baseline else 'missed'}"
        yield what, f"{recorded:.2f} s", f"{baseline:.2f} s", f"{recorded / baseline:.2f}×", verdict
