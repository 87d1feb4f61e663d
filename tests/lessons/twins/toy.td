// The dialect that the lessons' C++ twins are written against. No op has a fold or a verifier.
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def ToyDialect : Dialect {
  let name = "toy";
  let useDefaultTypePrinterParser = 1;
}

def MoneyType : TypeDef<ToyDialect, "Money"> { let mnemonic = "money"; }

class Sink<string mnemonic, dag inputs> : Op<ToyDialect, mnemonic> { let arguments = inputs; }
class Valued<string mnemonic, dag inputs> : Sink<mnemonic, inputs> {
  let results = (outs AnyType:$result);
}
class Unary<string mnemonic> : Valued<mnemonic, (ins AnyType:$input)>;
class Binary<string mnemonic> : Valued<mnemonic, (ins AnyType:$lhs, AnyType:$rhs)>;

def AddOp : Binary<"add">;
def BeepOp : Sink<"beep", (ins I64Attr:$times)>;
def DistanceOp : Binary<"distance">;
def DoubleOp : Unary<"double">;
def FirstOp : Unary<"first">;
def MulOp : Binary<"mul">;
def NegateOp : Unary<"negate">;
def PackOp : Valued<"pack", (ins Variadic<AnyType>:$parts)>;
def PairOp : Binary<"pair">;
def PriceOp : Valued<"price", (ins I64Attr:$cents)>;
def PrintOp : Sink<"print", (ins AnyType:$input)>;
def ProductOp : Unary<"product">;
def ScaleOp : Valued<"scale", (ins AnyType:$input, I64Attr:$by)>;
def SquareOp : Unary<"square">;
def SwapOp : Unary<"swap">;
def ToCentsOp : Unary<"to_cents">;
def ToMoneyOp : Unary<"to_money">;
def TwoOp : Valued<"two", (ins)>;
