"""The built-in passes, and pipelines of them."""
