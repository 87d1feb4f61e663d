// What the exercise on passes lowers printing to.
include "mlir/IR/OpBase.td"

def IODialect : Dialect { let name = "io"; }

def WriteOp : Op<IODialect, "write"> { let arguments = (ins AnyType:$input); }
