"""The engine's side of `--patterns` files: loading them, and recording what their code does."""
