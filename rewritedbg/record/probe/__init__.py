"""The probe: a C++ library that runs inside an MLIR tool, and what builds it and reads it."""
