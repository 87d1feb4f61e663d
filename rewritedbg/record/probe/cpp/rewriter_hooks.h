// Hooks on the conversion rewriter: replacements, signatures and remapping.
#pragma once

#include "ir_hooks.h"
#include "type_hooks.h"

namespace rewritedbg {

#define REWRITER "_ZN4mlir25ConversionPatternRewriter"
using Rewriter = ConversionPatternRewriter;
using Signature = TypeConverter::SignatureConversion;

/// Lasts for one call of the rewriter by a pattern; calls that the rewriter makes itself are
/// part of it. With rollback off, uses are redirected by the time it ends.
class Request {
public:
  Request() : run(inRequest ? nullptr : inPattern()) {
    if (run) {
      inRequest = true;
      session->edits.settle();
      firstMade = session->mirror.made.size();
    }
  }

  ~Request() {
    if (run) {
      run->rewrites.delayed ? run->rewrites.dropped(firstMade)
                            : run->rewrites.redirected(firstMade);
      inRequest = false;
    }
  }

  explicit operator bool() const { return run; }
  Rewrites *operator->() const { return &run->rewrites; }

  size_t firstMade = 0;

private:
  Conversion *run;
};

HOOK(void, replaceByValues, REWRITER "9replaceOpEPNS_9OperationENS_10ValueRangeE",
     Rewriter *rewriter, Operation *op, ValueRange values) {
  Request request;
  if (request)
    request->replace(op, values);
  original(rewriter, op, values);
}

HOOK(void, replaceByOp, REWRITER "9replaceOpEPNS_9OperationES2_", Rewriter *rewriter, Operation *op,
     Operation *other) {
  Request request;
  if (request)
    request->replace(op, ValueRange(other->getResults()));
  original(rewriter, op, other);
}

HOOK(void, replaceByGroups,
     REWRITER
     "21replaceOpWithMultipleEPNS_9OperationEON4llvm11SmallVectorINS4_INS_5ValueELj6EEELj1EEE",
     Rewriter *rewriter, Operation *op, SmallVector<SmallVector<Value>> &&groups) {
  Request request;
  if (request)
    request->replace(op, groups);
  original(rewriter, op, std::move(groups));
}

HOOK(void, replaceByNothing, REWRITER "7eraseOpEPNS_9OperationE", Rewriter *rewriter,
     Operation *op) {
  Request request;
  if (request)
    request->replace(op, ValueRange());
  original(rewriter, op);
}

HOOK(void, dropBlock, REWRITER "10eraseBlockEPNS_5BlockE", Rewriter *rewriter, Block *block) {
  Request request;
  if (request)
    for (Operation &op : *block)
      request->replace(&op, ValueRange());
  original(rewriter, block);
}

HOOK(void, replaceUses,
#if LLVM_VERSION_MAJOR >= 22
     REWRITER "18replaceAllUsesWithENS_5ValueENS_10ValueRangeE",
#else
     REWRITER "26replaceUsesOfBlockArgumentENS_13BlockArgumentENS_10ValueRangeE",
#endif
     Rewriter *rewriter, Value old, ValueRange values) {
  Request request;
  if (request)
    request->replace(old, values);
  original(rewriter, old, values);
}

#if LLVM_VERSION_MAJOR >= 22
HOOK(void, replaceSomeUses,
     REWRITER
     "17replaceUsesWithIfENS_5ValueENS_10ValueRangeEN4llvm12function_refIFbRNS_9OpOperandEEEEPb",
     Rewriter *rewriter, Value old, ValueRange values, function_ref<bool(OpOperand &)> which,
     bool *all) {
  Request request;
  if (request)
    request->replace(old, values);
  original(rewriter, old, values, which, all);
}
#endif

HOOK(void, inlineBlock,
     REWRITER "17inlineBlockBeforeEPNS_5BlockES2_N4llvm14ilist_iteratorINS3_" LIST_OF(
         "NS_9OperationE") "NS_10ValueRangeE",
     Rewriter *rewriter, Block *source, Block *destination, Block::iterator place,
     ValueRange values) {
  Request request;
  if (request)
    for (auto [argument, value] : llvm::zip(source->getArguments(), values))
      request->replace(argument, value);
  original(rewriter, source, destination, place, values);
}

HOOK(void, modify, REWRITER "22finalizeOpModificationEPNS_9OperationE", Rewriter *rewriter,
     Operation *op) {
  if (Conversion *run = inPattern())
    run->rewrites.note(Rewrites::Entry::Modified, op);
  original(rewriter, op);
}

HOOK(Block *, convertSignature,
     REWRITER
     "24applySignatureConversionEPNS_5BlockERNS_13TypeConverter19SignatureConversionEPKS3_",
     Rewriter *rewriter, Block *block, Signature &signature, Converter *converter) {
  Request request;
  if (!request)
    return original(rewriter, block, signature, converter);
  auto old = request->beforeSignature(block, signature);
  Block *converted = original(rewriter, block, signature, converter);
  request->afterSignature(old, converted, request.firstMade);
  return converted;
}

HOOK(FailureOr<Block *>, convertRegion,
     REWRITER "18convertRegionTypesEPNS_6RegionERKNS_13TypeConverterEPNS3_19SignatureConversionE",
     Rewriter *rewriter, Region *region, Converter &converter, Signature *entry) {
  Request request;
  if (!request)
    return original(rewriter, region, converter, entry);
  std::vector<std::optional<Rewrites::OldBlock>> blocks;
  for (Block &block : *region) {
    auto signature =
        entry && block.isEntryBlock() ? *entry : blockSignature::hook(&converter, &block);
    blocks.push_back(signature ? std::optional(request->beforeSignature(&block, *signature))
                               : std::nullopt);
  }
  FailureOr<Block *> result = original(rewriter, region, converter, entry);
  for (auto [old, block] : llvm::zip(blocks, *region))
    if (old)
      request->afterSignature(*old, &block, request.firstMade);
  return result;
}

HOOK(Value, remapValue, REWRITER "16getRemappedValueENS_5ValueE", Rewriter *rewriter, Value value) {
  Request request;
  Value remapped = original(rewriter, value);
  if (request)
    request->remapped(value, ArrayRef(remapped), request.firstMade);
  return remapped;
}

HOOK(LogicalResult, remapValues,
     REWRITER "17getRemappedValuesENS_10ValueRangeERN4llvm15SmallVectorImplINS_5ValueEEE",
     Rewriter *rewriter, ValueRange values, SmallVectorImpl<Value> &remapped) {
  Request request;
  size_t before = remapped.size();
  LogicalResult result = original(rewriter, values, remapped);
  if (request)
    request->remapped(values, ArrayRef(remapped).drop_front(before), request.firstMade);
  return result;
}

/// Depending on the compiler and the linker, the rewriter's table of virtual functions leads
/// straight to the originals. So the rewriter is given a copy that has the hooks.
inline void hookVirtualCalls(RewriterBase &rewriter) {
  constexpr size_t header = 2, entries = 24; // More than it has.
  static void *copy[header + entries];
  void **&table = reinterpret_cast<void **&>(rewriter);
  std::copy_n(table - header, header + entries, copy);
  auto swap = [](auto *original, auto *hook) {
    std::replace(std::begin(copy), std::end(copy), (void *)original, (void *)hook);
  };
  swap(replaceByValues::original, replaceByValues::hook);
  swap(replaceByOp::original, replaceByOp::hook);
  swap(replaceByNothing::original, replaceByNothing::hook);
  swap(dropBlock::original, dropBlock::hook);
  swap(inlineBlock::original, inlineBlock::hook);
  swap(modify::original, modify::hook);
  table = copy + header;
}

} // namespace rewritedbg
