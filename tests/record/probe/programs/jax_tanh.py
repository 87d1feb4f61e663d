import jax
import jax.numpy as jnp

print(jax.jit(lambda x: jnp.tanh(x * 2 + 1).sum())(jnp.ones((64, 64))))
