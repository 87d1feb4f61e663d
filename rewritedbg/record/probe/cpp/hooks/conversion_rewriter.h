// Hooks on the conversion rewriter: replacements, signatures and remapping.
#pragma once

#include "listener.h"

namespace rewritedbg {

/// Lasts for one call of the rewriter by a pattern; calls that the rewriter makes itself are
/// part of it. With rollback off, uses are redirected by the time it ends.
class Request {
public:
  /// The driver too may convert a block's signature, once a pattern has moved the block.
  explicit Request(bool mayBeDrivers = false) : run(heardIn(session)) {
    if (run && !run->inRequest && (mayBeDrivers ? run->legalizer.inAttempt() : run->inPattern()))
      run->inRequest = true;
    else
      run = nullptr;
  }

  ~Request() {
    (*this)([&](Rewrites &rewrites) {
      rewrites.delayed ? rewrites.dropped(firstMade) : rewrites.redirected(firstMade);
      run->inRequest = false;
    });
  }

  /// The first call must come before the rewriter does anything.
  template <typename Work>
  void operator()(const Work &work) {
    watch(run ? session : nullptr, [&] {
      if (!std::exchange(hasBegun, true))
        session->edits.settle(), firstMade = session->mirror.made.size();
      work(run->rewrites);
    });
  }

  size_t firstMade = 0;

private:
  Session *const session = rewritedbg::session();
  Conversion *run;
  bool hasBegun = false;
};

REPLACE(void, replaceOp, void *rewriter, Op *op, SmallVector<ValueList> *lists) {
  Request request;
  request([&](Rewrites &rewrites) {
    Groups<Value *> groups;
    for (ValueList &list : lists->items())
      groups.items.addAll(list.items()), groups.endGroup();
    rewrites.replace(op, groups);
  });
  original(rewriter, op, lists);
}

REPLACE(void, replaceOpIn20, void *rewriter, Op *op, Span<ValueRange> ranges) {
  Request request;
  request([&](Rewrites &rewrites) {
    rewrites.replace(op, ConversionPattern::remapped(ranges.data, ranges.size()));
  });
  original(rewriter, op, ranges);
}

REPLACE(void, replaceOpIn19, void *rewriter, Op *op, ValueRange values) {
  Request request;
  request([&](Rewrites &rewrites) { rewrites.replace(op, values.listed()); });
  original(rewriter, op, values);
}

REPLACE(void, dropBlock, void *rewriter, Block *block) {
  Request request;
  request([&](Rewrites &rewrites) {
    for (Op *op : block->ops())
      rewrites.replace(op, Values());
  });
  original(rewriter, block);
}

/// Not every version has the last parameter.
REPLACE(void, replaceUses, void *rewriter, Value *old, ValueRange values, void *converter,
        Callback<bool(void *)> which) {
  Request request;
  request([&](Rewrites &rewrites) { rewrites.replace(old, values.listed()); });
  original(rewriter, old, values, converter, which);
}

REPLACE(void, replaceUsesUntil20, void *rewriter, Value *old, Value *value) {
  Request request;
  request([&](Rewrites &rewrites) { rewrites.replace(old, {&value, 1}); });
  original(rewriter, old, value);
}

PRECEDE(modify, void *, Op *op) {
  Session *session = rewritedbg::session();
  if (Conversion *run = heardIn(session); run && run->inPattern())
    watch(session, [&] {
      run->rewrites.note(Rewrites::Entry::Modified, op, session->sites.here());
      run->modified(op);
    });
  return goOn;
}

template <typename Function>
Block *convertingSignature(Block *block, SignatureConversion *signature, const Function &convert) {
  Request request(true);
  Rewrites::OldBlock old;
  request([&](Rewrites &rewrites) { old = rewrites.beforeSignature(block, *signature); });
  Block *converted = convert();
  request([&](Rewrites &rewrites) { rewrites.afterSignature(old, converted, request.firstMade); });
  return converted;
}

REPLACE(Block *, convertSignature, void *self, Block *block, void *converter,
        SignatureConversion *signature) {
  return convertingSignature(block, signature,
                             [&] { return original(self, block, converter, signature); });
}

REPLACE(Block *, convertSignatureUntil21, void *self, void *rewriter, Block *block, void *converter,
        SignatureConversion *signature) {
  return convertingSignature(block, signature,
                             [&] { return original(self, rewriter, block, converter, signature); });
}

REPLACE(Value *, remapValue, void *rewriter, Value *value) {
  Request request;
  request([](Rewrites &) {});
  Value *remapped = original(rewriter, value);
  request([&](Rewrites &rewrites) {
    rewrites.remapped({&value, 1}, Groups<Value *>::oneEach({&remapped, 1}), request.firstMade);
  });
  return remapped;
}

REPLACE(bool, remapValues, void *rewriter, ValueRange values, SmallVector<Value *const> *remapped) {
  Request request;
  size_t first = 0;
  request([&](Rewrites &) { first = remapped->size; });
  bool succeeded = original(rewriter, values, remapped);
  request([&](Rewrites &rewrites) {
    rewrites.remapped(values.listed(), Groups<Value *>::oneEach(remapped->items().from(first)),
                      request.firstMade);
  });
  return succeeded;
}

} // namespace rewritedbg
