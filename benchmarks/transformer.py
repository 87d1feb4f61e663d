"""Prints the StableHLO of a small transformer: transformer.py LAYERS"""

import sys

import jax
import jax.numpy as jnp


def norm(x):
    return (x - x.mean(-1, keepdims=True)) * jax.lax.rsqrt(x.var(-1, keepdims=True) + 1e-5)


def model(x, layers):
    for qkv, out, up, down in layers:
        q, k, v = (
            each.reshape(64, 4, -1).transpose(1, 0, 2) for each in jnp.split(norm(x) @ qkv, 3, -1)
        )
        attended = jax.nn.softmax(q @ k.transpose(0, 2, 1) / 8) @ v
        x = x + attended.transpose(1, 0, 2).reshape(64, -1) @ out
        x = x + jax.nn.gelu(norm(x) @ up) @ down
    return x


def matrix(*shape):
    return jax.ShapeDtypeStruct(shape, jnp.float32)


# Each layer has its own widths, so that a compiler cannot share their code.
layers = [
    (matrix(128, 3 * w), matrix(w, 128), matrix(128, 4 * w), matrix(4 * w, 128))
    for w in range(128, 128 + 32 * int(sys.argv[1]), 32)
]
print(jax.jit(model).lower(matrix(64, 128), layers).as_text())
