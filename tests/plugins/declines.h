// A helper of declines.cpp in a file of its own. It is called through the linker's table.
#pragma once

#include "mlir/IR/Operation.h"

inline mlir::LogicalResult checkParent(mlir::Operation *op) {
  if (op->getParentOp()->getNumRegions() < 2)
    return mlir::failure(); // returns: header
  return mlir::success();
}
