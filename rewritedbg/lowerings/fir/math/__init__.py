"""What `fir-to-llvm-ir` does about the math and complex dialects."""
