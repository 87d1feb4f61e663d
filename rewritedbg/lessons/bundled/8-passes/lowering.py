from rewritedbg.api import define_pass


# The three passes before this one are LLVM's own:
#   --convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
@define_pass("only-llvm", mode="full")
def only_llvm(lowering):
    lowering.target.legal("llvm", "builtin.module")
