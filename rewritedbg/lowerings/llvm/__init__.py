"""What all lowerings to the LLVM dialect share."""
