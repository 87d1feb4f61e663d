"""LLVM IR, as far as call lowering looks at it."""
