"""MLIR's text: reading and printing, in the generic form and in custom syntax."""
