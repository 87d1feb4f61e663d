"""Compilers from their makers' wheels."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.inputs import MLIR_OPT, PIPELINE, Inputs
from benchmarks.processes import cost, in_turns, ours
from benchmarks.real_runs import FOR_CPU, compiler, transformer

RUNS = 5
LOG_SECONDS = 30
_TIMED_OUT = 124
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
    yield "Run", "Plain", "With `--log-actions-to`", "Recorded", "Ratio", "Goal"
    layer, trace, log = (inputs.folder / each for each in ("l.mlir", "t", "log"))
    layer.write_text(LAYER)
    iree, heir, model = compiler("iree-compile"), compiler("heir-opt"), transformer(inputs)
    large = inputs.file("many", 100_000), "--canonicalize", "--cse", *PIPELINE
    small = inputs.file("many", 20_000), "--canonicalize", *PIPELINE[:2]
    for what, command, baseline, goal in [
        ("IREE, 8 transformer layers", (iree, model, *FOR_CPU), "plain", 1.25),
        ("`mlir-opt`, canonicalize, CSE and lower 100k ops", (MLIR_OPT, *large), "plain", 1.5),
        ("HEIR, which is stripped, 20k ops", (heir, *small), "log", 1),
        ("HEIR, a whole pipeline on 5 ops", (heir, layer, *TO_OPENFHE), "log", 1),
    ]:
        alone = (*command, "--mlir-disable-threading")
        logging = (*alone, f"--log-actions-to={log}")
        measures = {
            "plain": partial(cost, *alone),
            "recorded": partial(ours, "record", "-o", trace, "--", *alone),
        }
        if logs_in_time := baseline == "log" or _ends_in_time(logging):
            measures["log"] = partial(cost, *logging)
        best = dict(zip(measures, in_turns(RUNS, *measures.values()), strict=True))
        shown = {name: f"{each.seconds:.2f} s" for name, each in best.items()}
        logged = shown["log"] if logs_in_time else f"over {LOG_SECONDS} s"
        ratio = best["recorded"].seconds / best[baseline].seconds
        verdict = f"within {goal}×: {'met' if ratio <= goal else 'missed'}"
        yield what, shown["plain"], logged, shown["recorded"], f"{ratio:.2f}× {baseline}", verdict


def _ends_in_time(command: tuple[str | Path, ...]) -> bool:
    limited = ("timeout", str(LOG_SECONDS), *command)
    done = subprocess.run(limited, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return done.returncode != _TIMED_OUT
