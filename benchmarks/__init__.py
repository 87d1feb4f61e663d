"""Times rewritedbg beside its baselines. Run it with `python -m benchmarks`."""
