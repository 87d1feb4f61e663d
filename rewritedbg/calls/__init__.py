"""A model of how LLVM's SPIR-V backend lowers functions' interfaces and calls.

`llvm` reads the input. `prepare`, `pointees` and `translator` stand for three of llc's passes, and
write what they decide in a journal. `spirv.assembly` prints that, and `tracing` makes it a trace.
"""
