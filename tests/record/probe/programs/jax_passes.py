"""Prints a function after some of JAX's MLIR passes, or else the file that is named."""

import sys
from pathlib import Path

import jax
import jax.numpy as jnp
from jax.extend.mlir import ir, passmanager
from jax.interpreters.mlir import make_ir_context

with make_ir_context():
    if len(sys.argv) > 1:
        module = ir.Module.parse(Path(sys.argv[1]).read_text())
    else:
        lowered = jax.jit(lambda x: (x * 1).var()).lower(jnp.ones((4, 4)))
        module = ir.Module.parse(lowered.as_text())
        passes = "builtin.module(inline,canonicalize,cse)"
        passmanager.PassManager.parse(passes).run(module.operation)
    print(module)
